import type { RuleName } from '../results.js';
import type { OwnErrors, OwnEvaluation } from './results.js';

export interface OwnErrorRow
  extends RuleName, Pick<OwnEvaluation, 'domain' | 'rule' | 'questions' | 'wrong' | 'shuffled'> {
  model: string;
  held_out: number;
  low: number;
  high: number;
  over_nll: number;
  over_nll_low: number;
  over_nll_high: number;
  over_perplexity: number;
  over_perplexity_low: number;
  over_perplexity_high: number;
}

export function ownErrorTable({ name, evaluations }: OwnErrors): OwnErrorRow[] {
  return evaluations.map(
    ({ domain, score, span, form, rule, questions, wrong, auroc, overNll, overPerplexity, shuffled }) => ({
      ...{ model: name, domain, score: score === 'tokens' ? 'length' : score, span, form, rule, questions, wrong },
      ...{ held_out: auroc.value, low: auroc.low, high: auroc.high },
      ...{ over_nll: overNll.value, over_nll_low: overNll.low, over_nll_high: overNll.high },
      ...{
        over_perplexity: overPerplexity.value,
        over_perplexity_low: overPerplexity.low,
        over_perplexity_high: overPerplexity.high,
      },
      shuffled,
    }),
  );
}

/** Each domain's difficulty, and how often the model was wrong on the separate draw and on the questions that count. */
export function askedTable({ name, pilots, asked }: OwnErrors): Record<string, string | number>[] {
  return asked.map(({ domain, rung, questions, answered, wrong }) => {
    const pilot = pilots.find((each) => each.rung === rung)!;
    return {
      ...{ model: name, domain, difficulty: rung, 'wrong in the pilot': `${pilot.wrong} of ${pilot.answered}` },
      ...{ asked: questions, answered, wrong, 'share wrong': wrong / answered },
    };
  });
}
