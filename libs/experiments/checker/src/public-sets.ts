// Labelled answers from HaluEval, GSM8K and EVOUNA. Their labels are their authors'. Only EVOUNA's may be learned from.
import { UsageError } from '@hallumetry/messages';
import { seededRandom } from '@hallumetry/statistics';
import * as z from 'zod';
import { type LabelledAnswer, linesOf, type Part } from './labelled.js';

const haluEvalLine = z.object({
  knowledge: z.string(),
  question: z.string(),
  right_answer: z.string(),
  hallucinated_answer: z.string(),
});
const solution = z.object({ is_correct: z.boolean(), solution: z.string() });
const gsm8kLine = z.object({ question: z.string(), ground_truth: z.string() }).catchall(solution);
const evounaLine = z.looseObject({ question: z.string(), improper: z.boolean() });
const SYSTEMS = ['fid', 'gpt35', 'chatgpt', 'gpt4', 'newbing'];

/** A file's second half is set aside. */
function inHalf(questions: LabelledAnswer[][], part: Part): LabelledAnswer[] {
  const middle = Math.floor(questions.length / 2);
  return (part === 'development' ? questions.slice(0, middle) : questions.slice(middle)).flat();
}

function first(answers: LabelledAnswer[], rows: number, file: string): LabelledAnswer[] {
  if (answers.length >= rows) return answers.slice(0, rows);
  throw new UsageError(`That half of ${file} gives ${answers.length} rows, not ${rows}. Ask for fewer.`);
}

export async function halueval(file: string, part: Part, rows: number): Promise<LabelledAnswer[]> {
  const questions = (await linesOf(file, 'HaluEval', haluEvalLine, 'jsonl')).map((line, source) =>
    [line.right_answer, line.hallucinated_answer].map((response, answer) => {
      const texts = { context: [line.knowledge], prompt: line.question, response };
      return { set: 'HaluEval', source, answer, ...texts, wrong: answer === 1 };
    }),
  );
  return first(inHalf(questions, part), rows, file);
}

/** So many questions' passages come to about 4,000 tokens. */
const PASSAGES_IN_A_LONG_CONTEXT = 48;

/** HaluEval's first questions, each with the passages of them all. A set is the third in which its own passage stands. */
export async function haluevalLong(file: string, part: Part): Promise<LabelledAnswer[]> {
  const answers = await halueval(file, part, 2 * PASSAGES_IN_A_LONG_CONTEXT);
  const context = answers.flatMap(({ wrong, context }) => (wrong ? [] : context!));
  const placeOf = (at: number): string => ['start', 'middle', 'end'][Math.floor((3 * at) / answers.length)];
  return answers.map((answer, at) => ({ ...answer, set: `long context of HaluEval, ${placeOf(at)}`, context }));
}

export async function gsm8k(file: string, part: Part, rows: number): Promise<LabelledAnswer[]> {
  const questions = (await linesOf(file, 'GSM8K', gsm8kLine, 'jsonl')).map(({ question: prompt, ...rest }, source) => {
    const solutions = Object.values(rest).filter((value) => typeof value === 'object');
    // Two of the four, whatever their labels: more questions narrow an interval more than more solutions do.
    return seededRandom('solutions', prompt)
      .shuffle(
        solutions.map(({ solution: response, is_correct }, answer) => ({ answer, response, wrong: !is_correct })),
      )
      .slice(0, 2)
      .map((each) => ({ set: 'GSM8K', source, prompt, ...each }));
  });
  return first(inHalf(questions, part), rows, file);
}

/** So many right and wrong answers to trivia, drawn at random from five systems'. */
export async function evouna(file: string, part: Part, rights: number, wrongs: number): Promise<LabelledAnswer[]> {
  const questions = (await linesOf(file, 'EVOUNA', evounaLine, 'json')).map((line, source) =>
    SYSTEMS.flatMap((system, answer) => {
      const [response, isRight] = [line[`answer_${system}`], line[`judge_${system}`]];
      if (line.improper || typeof response !== 'string' || !response.trim() || typeof isRight !== 'boolean') return [];
      return { set: 'EVOUNA', source, answer, prompt: line.question, response: response.trim(), wrong: !isRight };
    }),
  );
  const answers = seededRandom('evouna', part).shuffle(inHalf(questions, part));
  const some = (wrong: boolean, rows: number): LabelledAnswer[] =>
    first(
      answers.filter((answer) => answer.wrong === wrong),
      rows,
      file,
    );
  return [...some(false, rights), ...some(true, wrongs)];
}
