import { Tokenizer, TokenParser } from '@streamparser/json';
import { parseNumber } from '../json.js';
import { MAX_ROW_LENGTH } from '../limits.js';
import { type Entry, toEntry } from './entry.js';
import { displayName, rowTooLong } from './text.js';

class LosslessTokenizer extends Tokenizer {
  protected override parseNumber(text: string): number {
    return parseNumber(text) as number;
  }
}

/** The items of a JSON array, or else objects that follow each other, indented as `jq` prints them. */
export async function* readJsonValues(
  text: AsyncIterable<string>,
  file: string,
  isArray: boolean,
): AsyncGenerator<Entry> {
  const tokenizer = new LosslessTokenizer();
  const parser = new TokenParser({ paths: [isArray ? '$.*' : '$'], keepStack: false, separator: '' });
  const ready: Entry[] = [];
  let count = 0;
  let length = 0;
  tokenizer.onToken = (token) => parser.write(token);
  parser.onValue = ({ value }) => {
    ready.push(toEntry(value, `item ${++count}`));
    length = 0;
  };
  const feed = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      const cause = (error as Error).message.replace(/( in state | State: ).*/s, '');
      throw new Error(
        `${displayName(file)} is not valid JSON at item ${count + 1} (${cause}). Repair it or save it again.`,
      );
    }
  };

  for await (const piece of text) {
    length += piece.length;
    feed(() => tokenizer.write(piece));
    if (length > MAX_ROW_LENGTH) throw rowTooLong(file, `item ${count + 1}`);
    yield* ready.splice(0);
  }
  feed(() => {
    tokenizer.end();
    parser.end();
  });
  yield* ready;
}
