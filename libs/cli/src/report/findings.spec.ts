import { expect, it } from 'vitest';
import { suspectSentences } from './findings.js';

it.each([
  ['those likelier wrong than right', true, [0.6, 0.2, 0.9], [0.6, 0.9]],
  ['the riskiest, when none is', true, [0.44, 0.49, 0.29], [0.49]],
  ['none in a row that is not flagged', false, [0.6, 0.9], []],
  ['none in a response of one sentence', true, [0.9], []],
])('points to %s', (_, flag, risks, expected) => {
  const sentences = risks.map((risk) => ({ risk }));
  expect(suspectSentences({ flag, sentences }).map(({ risk }) => risk)).toEqual(expected);
});
