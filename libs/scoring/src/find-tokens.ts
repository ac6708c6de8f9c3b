import type { Range, Sequence, Tokenizer } from '@hallumetry/internals';
import { cumsum } from 'd3-array';

// A template may change a response's white space, and a tokenizer its Unicode form.
const bare = (text: string): string => text.normalize('NFKD').replace(/\s/g, '');

/** Makes the function that gives the tokens that overlap some characters; undefined if they do not spell the response. */
export function tokenFinder(
  response: string,
  { ids, responseStart }: Sequence,
  tokenizer: Tokenizer,
): (characters: Range) => Range | undefined {
  const own = ids.subarray(responseStart);
  const pieces = tokenizer.pieces(own).map(bare);
  const opening = pieces.join('').indexOf(bare(response));
  const ends = cumsum(pieces, ({ length }) => length);

  return ({ start, end }) => {
    const [from, to] = [start, end].map((at) => opening + bare(response.slice(0, at)).length);
    if (opening < 0 || from === to) return undefined;
    let first = ends.findIndex((end) => end > from);
    // A character that spans tokens is in the piece of the last of them.
    const startsInCharacter = (): boolean => tokenizer.decode([...own.subarray(0, first)]).endsWith('\ufffd');
    while (first > 0 && ends[first - 1] === from && startsInCharacter()) first--;
    return { start: responseStart + first, end: responseStart + ends.findIndex((end) => end >= to) + 1 };
  };
}
