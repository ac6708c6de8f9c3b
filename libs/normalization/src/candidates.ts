import { bisector } from 'd3-array';
import { findNumbers, sameValue, type WrittenNumber } from './written-numbers.js';

/** The likeliest to be an answer first. A label is part of a unit or a name, or numbers an item of a list. */
const KINDS = ['value', 'label', 'citation'] as const;

/** A number in a response, with what it does there. */
export interface Candidate extends WrittenNumber {
  kind: (typeof KINDS)[number];
  inReasoning: boolean;
}

const REASONING_TAGS = /<(\/?)(?:think|thinking|thought|reasoning)>|\[(\/?)THINK\]/g;

const CITATIONS = new RegExp(
  [
    // [2], [1, 3-5], [^2], [doc 2], [2](link)
    /\[(?:\^|(?:source|doc|document|ref|passage|citation|cite)s?[ .:_]*)?\p{Nd}{1,3}(?: ?[,;–-] ?\p{Nd}{1,3})*\](?:\([^\s()]*\))?/u,
    // 【4:0†source】
    /【\p{Nd}{1,3}(?:[:†][^【】]*)?】/u,
    /\((?:source|doc|document|ref|passage)s?[ .:]*\p{Nd}[\p{Nd}, ]*\)/u,
    /et al\.?,? \(?\p{Nd}{4}/u,
    /(?<!\p{Nd})<sup>\p{Nd}+<\/sup>/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'giu',
);

/** After these, brackets hold a list or an interval that is the answer. */
const INTRODUCES_A_VALUE =
  /(?:^|<\/think>|(?<!sources?|references?):|[={$`∈]|\\in|\b(?:is|are|returns?|gives?))[\s*]*$/i;

/** What precedes the power of a unit or a variable, or a subscript: `cm^2`, `\text{m}^{-1}`, `x_1`. */
const RAISES_OR_LOWERS = /(?:\p{L}[ })$]{0,2}\^|\p{Script=Latin}_)[{(]?$/u;

/** What precedes the digit of `m2`, `CO2` or `cm**2`, but not that of `3x4`. */
const ENDS_IN_A_NAME = /(?:\p{Script=Latin}(?<!\d[xe])|\b[ckm]?m\*\*)$/u;

const textBefore = (text: string, index: number): string => text.slice(Math.max(0, index - 20), index);

/** Where the text after a response's reasoning begins. Reasoning that is cut off runs to the end. */
export function endOfReasoning(response: string): number {
  const tag = [...response.matchAll(REASONING_TAGS)].at(-1);
  if (!tag) return 0;
  return tag[1] || tag[2] ? tag.index + tag[0].length : response.length;
}

/** Every number in a response, in order. */
export function findCandidates(response: string): Candidate[] {
  const conclusion = endOfReasoning(response);
  const citations = [...response.matchAll(CITATIONS)]
    .filter(({ index }) => !INTRODUCES_A_VALUE.test(textBefore(response, index)))
    .map(({ 0: mark, index }) => ({ start: index, end: index + mark.length }));
  const byEnd = bisector(({ end }: { end: number }) => end);

  let lastItem = 0n;
  function kindOf({ start, end, units }: WrittenNumber): Candidate['kind'] {
    if (citations[byEnd.left(citations, end)]?.start <= start) return 'citation';
    const before = textBefore(response, start);
    const opensItem = /(?:^|\n)[ \t]*$/.test(before) && /^[.)] \S/.test(response.slice(end, end + 3));
    if (opensItem && (units === 1n || units === lastItem + 1n)) {
      lastItem = units;
      return 'label';
    }
    return RAISES_OR_LOWERS.test(before) || (end - start === 1 && ENDS_IN_A_NAME.test(before)) ? 'label' : 'value';
  }
  return findNumbers(response).map((each) => ({ ...each, kind: kindOf(each), inReasoning: each.start < conclusion }));
}

/** The likeliest answer among these numbers, which is the last of the best kind, after its earlier occurrences. */
export function likeliestAnswer(candidates: Candidate[]): Candidate[] {
  const concluding = candidates.filter(({ inReasoning }) => !inReasoning);
  const among = concluding.length > 0 ? concluding : candidates;
  const answer = KINDS.map((kind) => among.findLast((each) => each.kind === kind)).find(Boolean);
  return answer ? candidates.filter((each) => each.kind === answer.kind && sameValue(each, answer)) : [];
}
