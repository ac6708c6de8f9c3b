import nx from '@nx/eslint-plugin';
import ts from 'typescript-eslint';

/** Data flows one way: each library, and the libraries that it may import. */
const arrows = {
  formats: [],
  statistics: [],
  dataset: ['data', 'statistics'],
  normalization: ['statistics'],
  internals: [],
  scoring: ['internals', 'statistics'],
  study: ['dataset', 'formats', 'normalization', 'statistics'],
  'tool-calls': ['formats', 'statistics'],
  charts: ['dataset', 'normalization', 'statistics', 'study', 'tool-calls'],
  cli: ['charts', 'dataset', 'formats', 'normalization', 'scoring', 'statistics', 'tool-calls'],
  bench: ['internals', 'normalization'],
  paper: ['charts', 'dataset', 'normalization', 'scoring', 'statistics', 'study'],
};

const depConstraints = Object.entries(arrows).map(([name, imports]) => ({
  sourceTag: `lib:${name}`,
  onlyDependOnLibsWithTags: imports.map((imported) => `lib:${imported}`),
  bannedExternalImports: name === 'internals' ? [] : ['onnxruntime-node', '@huggingface/*'],
}));

export default [
  { ignores: ['**/dist', '.nx', '.venv'] },
  ...ts.configs.recommended,
  {
    files: ['{libs,paper,bench}/**/*.ts'],
    ignores: ['**/*.spec.ts'],
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': ['error', { depConstraints }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
];
