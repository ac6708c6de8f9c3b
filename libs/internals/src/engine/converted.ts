// A checkpoint's matrices in int8, kept in one safetensors file. A note beside it has its stamp and its SHA-256.
import { createHash, type Hash } from 'node:crypto';
import { mkdir, readFile, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile, safetensorsHeader, type TensorEntry } from '@hallumetry/files';
import type { Architecture, ByteType } from '../architecture.js';
import { hashFiles, stampOf } from '../checkpoint/digests.js';
import { freeNow } from './free-now.js';
import { INT8_FORMAT } from './products.js';
import { keyOf, type Matrix, roundMatrix, sidesOf } from './rounding.js';
import { readHeader } from './safetensors.js';
import type { Placement } from './session.js';
import { matricesOf } from './source.js';
import { countElements, type Weights } from './weights.js';

export interface Conversion {
  model: Architecture;
  weights: Weights;
  /** Of the weights. */
  digest: string;
  folder: string;
  placement: Placement;
}

/** `onFraction` may throw to stop. */
type OnFraction = (fraction: number) => void;

/** Converts the checkpoint, unless a sound file of it is there. Throws the system's error if none can be written. */
export async function convertedMatrices(conversion: Conversion, onFraction: OnFraction): Promise<Weights['converted']> {
  const { model, weights, digest, folder, placement } = conversion;
  const matrices = matricesOf(model, weights);
  const { byteType = 'uint8' } = weights;
  const keys = matrices.map(keyOf);
  const identity = createHash('sha256').update(JSON.stringify([INT8_FORMAT, digest, keys, model.matrices, byteType]));
  const file = join(folder, `${identity.digest('hex').slice(0, 32)}.safetensors`);

  if (!(await isSound(file).catch(() => false))) {
    await mkdir(folder, { recursive: true });
    const { bavail, bsize } = await statfs(folder);
    if (bavail * bsize < countElements(matrices))
      throw Object.assign(new Error('The disk is full.'), { code: 'ENOSPC' });
    const hash = createHash('sha256');
    await replaceFile(file, (scratch) => writeFile(scratch, partsOf(matrices, byteType, placement, hash, onFraction)));
    await writeNote(file, hash.digest('hex'));
  }
  const stored = readHeader(file);
  return new Map(keys.map((key) => [key, { bytes: stored.get(`${key}.bytes`)!, steps: stored.get(`${key}.steps`)! }]));
}

const writeNote = async (file: string, digest: string): Promise<void> =>
  replaceFile(`${file}.note`, `${await stampOf(file)} ${digest}`);

/** Reads the whole file only if it has been touched since the note was written. */
async function isSound(file: string): Promise<boolean> {
  const [stamp, digest] = (await readFile(`${file}.note`, 'utf8')).split(' ');
  if (stamp === (await stampOf(file))) return true;
  if (digest !== (await hashFiles([file]))) return false;
  // On a read-only disk the file is hashed each time.
  await writeNote(file, digest).catch(() => {});
  return true;
}

function entriesOf(matrix: Matrix, type: ByteType): TensorEntry[] {
  const [from, to] = sidesOf(matrix);
  return [
    { name: `${keyOf(matrix)}.steps`, dtype: 'F32', shape: [to] },
    { name: `${keyOf(matrix)}.bytes`, dtype: type === 'int8' ? 'I8' : 'U8', shape: [from, to] },
  ];
}

async function* partsOf(
  matrices: Matrix[],
  type: ByteType,
  placement: Placement,
  hash: Hash,
  onFraction: OnFraction,
): AsyncGenerator<Uint8Array> {
  const hashed = (part: Uint8Array): Uint8Array => (hash.update(part), part);
  yield hashed(safetensorsHeader(matrices.flatMap((matrix) => entriesOf(matrix, type))));
  const total = countElements(matrices);
  let done = 0;
  for (const matrix of matrices) {
    onFraction(done / total);
    const { steps, bytes } = await roundMatrix(matrix, placement, type);
    for (const { data } of [steps, bytes]) yield hashed(new Uint8Array(data.buffer));
    done += bytes.data.length;
    freeNow([bytes.data]);
  }
  onFraction(1);
}
