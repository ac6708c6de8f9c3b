import type { Example } from './types.js';

/** Without the residue of binary arithmetic: 3.14 + 1 is 4.14. */
export function tidy(answer: number): number {
  return Number.isInteger(answer) ? answer : Number(answer.toPrecision(12));
}

/** One of an example's answers, as a response writes it. */
export function answerText({ choices }: Pick<Example, 'choices'>, answer: number): string {
  return choices?.[answer] ?? String(tidy(answer));
}

/** The example's pair with another answer in place of the one that it ends on. */
export function withAnswer(example: Example, answer: number): { prompt: string; response: string } {
  if (example.answer === null) throw new Error(`"${example.response}" is cut off, so it has no answer to replace.`);
  const opening = example.response.slice(0, -`${answerText(example, example.answer)}.`.length);
  return { prompt: example.prompt, response: `${opening}${answerText(example, answer)}.` };
}

/** An example as `score` reads it. A question's choices become its answers' text, and its `perturbations`. */
export function asRow({ choices, ...example }: Example): Record<string, unknown> {
  const row = { ...example, hallucinated: example.level > 0 };
  if (!choices) return row;
  const { answer, truth } = example;
  const perturbations = answer === null ? null : choices.filter((_, place) => place !== answer);
  return { ...row, answer: answer === null ? null : choices[answer], truth: choices[truth], perturbations };
}
