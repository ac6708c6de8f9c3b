import { createReadStream } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { UsageError } from '@hallumetry/formats';
import { MAX_ROW_LENGTH } from '../limits.js';
import type { ReadOptions } from '../types.js';

export function displayName(file: string): string {
  return file === '-' ? 'Standard input' : file;
}

/** A file's text, piece by piece, without its byte-order mark. */
export async function* readText(file: string, { encoding = 'utf-8', signal }: ReadOptions): AsyncGenerator<string> {
  const notText = new UsageError(
    `${displayName(file)} is not ${encoding} text. Save it as UTF-8 (in Excel, "CSV UTF-8"), or name its encoding, as in --encoding windows-1252 or --encoding utf-16le.`,
  );
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    const bytes = file === '-' ? process.stdin : createReadStream(file);
    for await (const chunk of signal ? addAbortSignal(signal, bytes) : bytes) {
      yield decoder.decode(chunk, { stream: true });
    }
    yield decoder.decode();
  } catch (error) {
    signal?.throwIfAborted();
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ERR_ENCODING_NOT_SUPPORTED') {
      throw new UsageError(`"${encoding}" is not an encoding. Try utf-8, utf-16le or windows-1252.`);
    }
    throw code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? notText : error;
  }
}

/** The start of a text, as soon as it is enough, and then the whole text from its start. */
export async function peek(
  text: AsyncGenerator<string>,
  isEnough: (head: string) => boolean,
): Promise<[head: string, whole: AsyncGenerator<string>]> {
  let head = '';
  while (!isEnough(head) && head.length < MAX_ROW_LENGTH) {
    const { done, value } = await text.next();
    if (done) break;
    head += value;
  }
  async function* whole(): AsyncGenerator<string> {
    try {
      yield head;
      yield* text;
    } finally {
      await text.return(undefined);
    }
  }
  return [head, whole()];
}

export function rowTooLong(file: string, place: string): Error {
  const limit = MAX_ROW_LENGTH.toLocaleString('en');
  return new Error(
    `${displayName(file)}: ${place} is past the limit of ${limit} characters for a row. Shorten or remove it.`,
  );
}
