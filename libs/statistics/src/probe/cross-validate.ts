import { cross, groups as grouped, least, range, sum } from 'd3-array';
import type { LabelledRows } from '../candidates.js';
import { dealFolds, FOLDS } from '../folds.js';
import { classWeights, type DualFit, fitLogistic, logLoss, sigmoid } from './logistic.js';
import { innerProducts, multiply } from './products.js';
import { scalingOf, standardize } from './standardize.js';

/** Strongest first, so that each fit starts from the last and ties go to the simpler probe. */
const PENALTIES = [10_000, 1000, 100, 10, 1];

export interface ProbeData extends Pick<LabelledRows, 'groups'> {
  /** [layer][row]: a hidden state. */
  states: readonly (readonly ArrayLike<number>[])[];
  /** [labelling][row]. Labellings of the same rows, such as shuffles, share most of the work. */
  labellings: readonly (readonly boolean[])[];
  /** Default: those of `evaluate`. Both classes must be in three folds or more. */
  folds?: readonly number[];
}

export interface CrossValidation {
  /** [row]: its probability of being positive, by the probe that the other folds chose and trained. */
  risks: number[];
  /** [layer][row]: the same with the layer fixed, and only the penalty chosen. */
  risksByLayer: number[][];
  folds: readonly number[];
  /** [fold]: the layer that the other folds chose for it. */
  foldLayers: number[];
  /** The choice of all folds together, for a probe that is to be trained on every row. */
  layer: number;
  penalty: number;
}

/** One layer and penalty, with one fold held out. */
interface Trial {
  fold: number;
  layer: number;
  penalty: number;
  /** The log loss of cross-validation among the other folds. */
  innerLoss: number;
  /** Of the held-out rows, by row. */
  logits: Map<number, number>;
}

/**
 * Nested cross-validation of a logistic probe, for each labelling. A fold has no part in the scaling, the choice of
 * layer and penalty, or the weights that score it. The choice goes by log loss rather than AUROC, so that the
 * probabilities of different folds are on one scale.
 */
export async function crossValidate(
  { states, labellings, groups, folds = dealFolds({ labels: labellings[0], groups }) }: ProbeData,
  signal?: AbortSignal,
): Promise<CrossValidation[]> {
  const trials: Trial[][] = labellings.map(() => []);
  for (const [fold, layer] of cross(range(FOLDS), range(states.length))) {
    // Gives an abort the chance to arrive.
    await new Promise((resume) => setTimeout(resume));
    signal?.throwIfAborted();
    const scaling = scalingOf(states[layer].filter((_, row) => folds[row] !== fold));
    const gram = innerProducts(states[layer].map((state) => standardize(state, scaling)));
    const outer = split(gram, folds, fold);
    const inner = range(FOLDS).flatMap((other) => (other === fold ? [] : split(gram, folds, other, fold)));

    labellings.forEach((labels, labelling) => {
      const weights = classWeights(labels.filter((_, row) => folds[row] !== fold));
      const weightOf = new Map(outer.training.map((row, i) => [row, weights[i]]));
      const innerPaths = inner.map((each) => predictPath(each, labels));
      predictPath(outer, labels).forEach((logits, p) => {
        const innerLogits = innerPaths.flatMap((path) => [...path[p]]);
        const innerLoss = sum(innerLogits, ([row, logit]) => weightOf.get(row)! * logLoss(logit, labels[row]));
        trials[labelling].push({ fold, layer, penalty: PENALTIES[p], innerLoss, logits });
      });
    });
  }
  return labellings.map((labels, labelling) => choose(trials[labelling], labels, folds, states.length));
}

interface Split {
  training: number[];
  testing: number[];
  /** [training row][training row] and [testing row][training row]. */
  trainingGram: Float64Array[];
  testingGram: Float64Array[];
}

function split(gram: Float64Array[], folds: readonly number[], tested: number, hidden = tested): Split {
  const training = range(folds.length).filter((row) => folds[row] !== tested && folds[row] !== hidden);
  const testing = range(folds.length).filter((row) => folds[row] === tested);
  const against = (row: number): Float64Array =>
    new Float64Array(training.length).map((_, i) => gram[row][training[i]]);
  return { training, testing, trainingGram: training.map(against), testingGram: testing.map(against) };
}

/** [penalty]: the testing rows' logits. */
function predictPath(
  { training, testing, trainingGram, testingGram }: Split,
  labels: readonly boolean[],
): Trial['logits'][] {
  const trainingLabels = training.map((row) => labels[row]);
  let fit: DualFit | undefined;
  return PENALTIES.map((penalty) => {
    const { dual, bias } = (fit = fitLogistic((dual) => multiply(trainingGram, dual), trainingLabels, penalty, {
      start: fit,
    }));
    const products = multiply(testingGram, dual);
    return new Map(testing.map((row, i) => [row, products[i] + bias]));
  });
}

function choose(
  trials: Trial[],
  labels: readonly boolean[],
  folds: readonly number[],
  layers: number,
): CrossValidation {
  const bestByFold = (among: Trial[]): Trial[] =>
    grouped(among, ({ fold }) => fold).map(([, own]) => least(own, ({ innerLoss }) => innerLoss)!);
  const risksOf = (chosen: Trial[]): number[] => folds.map((fold, row) => sigmoid(chosen[fold].logits.get(row)!));

  const weights = classWeights(labels);
  const heldOutLoss = ([layer, penalty]: [number, number]): number => {
    const logits = trials.flatMap((trial) =>
      trial.layer === layer && trial.penalty === penalty ? [...trial.logits] : [],
    );
    return sum(logits, ([row, logit]) => weights[row] * logLoss(logit, labels[row]));
  };
  const [layer, penalty] = least(cross(range(layers), PENALTIES), heldOutLoss)!;
  const chosen = bestByFold(trials);
  return {
    risks: risksOf(chosen),
    risksByLayer: range(layers).map((fixed) => risksOf(bestByFold(trials.filter((trial) => trial.layer === fixed)))),
    folds,
    foldLayers: chosen.map((trial) => trial.layer),
    layer,
    penalty,
  };
}
