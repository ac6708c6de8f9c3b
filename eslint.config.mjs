import nx from '@nx/eslint-plugin';
import ts from 'typescript-eslint';

/** Data flows one way: each library, and the libraries that it may import. */
const arrows = {
  formats: [],
  statistics: [],
  internals: ['formats'],
  normalization: ['statistics'],
  bench: ['internals', 'normalization'],
  charts: ['study', 'tool-calls'],
  dataset: ['data', 'statistics'],
  'tool-calls': ['formats', 'statistics'],
  scoring: ['formats', 'internals', 'statistics'],
  study: ['dataset', 'formats', 'normalization', 'statistics'],
  cli: ['charts', 'dataset', 'formats', 'normalization', 'scoring', 'statistics', 'tool-calls'],
  paper: ['charts', 'dataset', 'formats', 'normalization', 'scoring', 'statistics', 'study'],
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
