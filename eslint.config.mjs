import nx from '@nx/eslint-plugin';
import ts from 'typescript-eslint';

/** Data flows one way: each library, and the libraries that it may import. */
const arrows = {
  statistics: [],
  formats: ['measures'],
  internals: ['formats'],
  measures: ['normalization', 'statistics'],
  normalization: ['statistics'],
  tables: ['formats'],
  bench: ['api', 'internals', 'normalization', 'scoring', 'study'],
  frames: ['normalization', 'study'],
  charts: ['detector', 'signal', 'study', 'tool-calls'],
  dataset: ['data', 'formats', 'statistics', 'tables'],
  detector: ['formats', 'measures', 'statistics', 'tables'],
  scoring: ['formats', 'internals', 'measures', 'statistics'],
  study: ['dataset', 'formats', 'measures', 'normalization', 'statistics'],
  signal: ['dataset', 'formats', 'measures', 'normalization', 'statistics', 'study'],
  api: ['data', 'detector', 'formats', 'measures', 'normalization', 'scoring', 'tables'],
  checker: ['api', 'data', 'dataset', 'detector', 'formats', 'scoring', 'statistics', 'tables'],
  'tool-calls': ['api', 'formats', 'measures', 'scoring', 'statistics', 'tables'],
  paper: ['charts', 'dataset', 'formats', 'measures', 'normalization', 'scoring', 'signal', 'statistics', 'study'],
  cli: ['api', 'charts', 'dataset', 'detector', 'formats', 'measures', 'scoring', 'tables', 'tool-calls'],
};

const depConstraints = Object.entries(arrows).map(([name, imports]) => ({
  sourceTag: `lib:${name}`,
  onlyDependOnLibsWithTags: imports.map((imported) => `lib:${imported}`),
  bannedExternalImports: name === 'internals' ? [] : ['onnxruntime-node', '@huggingface/*'],
}));

// The command line needs this entry's lists for its flags. The `/probe` entry, which runs a model, must stay lazy.
const checkDynamicDependenciesExceptions = ['^@hallumetry/tool-calls$'];

export default [
  { ignores: ['**/dist', '.nx', '.venv'] },
  ...ts.configs.recommended,
  {
    files: ['{libs,paper,bench}/**/*.ts'],
    ignores: ['**/*.spec.ts'],
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': ['error', { depConstraints, checkDynamicDependenciesExceptions }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
];
