// Compiles kernels.ts into a source file, which is committed so that neither a build nor a bundle needs the compiler.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';

export const GENERATED = new URL('../src/kernels.generated.ts', import.meta.url);

export async function compileKernels() {
  const flags = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--importMemory', '--noExportMemory'];
  const baseDir = fileURLToPath(new URL('.', import.meta.url));
  let binary;
  const { error, stderr } = await asc.main(['kernels.ts', '--baseDir', baseDir, '-o', 'kernels.wasm', ...flags], {
    writeFile: (_name, contents) => void (binary = Buffer.from(contents)),
  });
  if (error) throw new Error(stderr.toString());
  return (
    '// Generated from assembly/kernels.ts by `npm run kernels`.\n' +
    `export const KERNELS_BASE64: string =\n  '${binary.toString('base64')}';\n`
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(GENERATED, await compileKernels());
