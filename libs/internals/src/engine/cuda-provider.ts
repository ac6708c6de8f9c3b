// ONNX Runtime's CUDA provider is a separate download that must lie inside its package, and `npm ci` deletes it with
// the package. So a copy is kept among the user's files, and put back when it is missing.
import { constants, copyFileSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';

// The provider itself is last, so that its presence means that the copy is whole.
const FILES = ['libonnxruntime_providers_shared.so', 'libonnxruntime_providers_cuda.so'];

export interface ProviderPlaces {
  /** Where ONNX Runtime looks for it. */
  installed: string;
  kept: string;
  /** The script that downloads it. */
  installer: string;
}

export function providerPlaces(): ProviderPlaces {
  const require = createRequire(import.meta.url);
  const manifest = require.resolve('onnxruntime-node/package.json');
  return {
    installed: join(dirname(manifest), 'bin', 'napi-v6', process.platform, process.arch),
    kept: join(envPaths('hallumetry', { suffix: '' }).data, `cuda-provider-${require(manifest).version}`),
    installer: join(dirname(manifest), 'script', 'install.js'),
  };
}

/** Copies the provider from the place that has it to the one that lacks it. Returns whether either had it. */
export function restoreProvider({ installed, kept }: ProviderPlaces): boolean {
  const has = (folder: string): boolean => FILES.every((file) => existsSync(join(folder, file)));
  if (has(installed) === has(kept)) return has(installed);
  const [from, to] = has(installed) ? [installed, kept] : [kept, installed];
  try {
    mkdirSync(to, { recursive: true });
    for (const file of FILES) {
      const partial = join(to, `${file}.${process.pid}`);
      copyFileSync(join(from, file), partial, constants.COPYFILE_FICLONE);
      renameSync(partial, join(to, file));
    }
  } catch (error) {
    // An installed provider works without its spare copy, as it must where the home folder is read-only.
    if (to === installed) throw error;
  }
  return true;
}
