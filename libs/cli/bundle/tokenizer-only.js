import { fileURLToPath } from 'node:url';

/**
 * An esbuild plugin that takes the tokenizer alone from @huggingface/transformers. The package's entry also loads
 * every model class, an image library and its own ONNX backend, which would slow every start.
 */
export const tokenizerOnly = {
  name: 'tokenizer-only',
  setup(build) {
    build.onResolve({ filter: /^@huggingface\/transformers$/ }, ({ path }) => ({
      path: fileURLToPath(new URL('../src/tokenization_utils.js', import.meta.resolve(path))),
    }));
    // The tokenizer imports the backend for operations on tensors, and we ask it only for lists of ids.
    build.onLoad({ filter: /transformers.src.backends.onnx\.js$/ }, () => ({ contents: '', loader: 'empty' }));
  },
};
