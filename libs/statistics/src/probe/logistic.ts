import { sum } from 'd3-array';
import { dot } from './products.js';

/** A logistic regression whose weights are `Σ dual[i] · row[i]` over its training rows. */
export interface DualFit {
  dual: Float64Array;
  bias: number;
}

/** A fit, or a change to one. `image` is the Gram matrix times `dual`, kept so that inner products are cheap. */
interface Vector extends DualFit {
  image: Float64Array;
}

/** Of the objective's predicted decrease, for each row. */
const TOLERANCE = 1e-5;
const NEWTON_STEPS = 100;
/** The share of the gradient's norm that a Newton direction may leave unexplained. */
const FORCING = 0.1;

/**
 * Minimizes `Σ weight · logLoss + penalty · |w|² / 2`, with the classes weighted equally and the bias free:
 * scikit-learn's `LogisticRegression(C=1/penalty, class_weight='balanced')`. It needs only products with the rows'
 * Gram matrix. Newton's method, with conjugate gradients for each step.
 */
export function fitLogistic(
  timesGram: (dual: Float64Array) => Float64Array,
  labels: readonly boolean[],
  penalty: number,
  { start, importance }: { start?: DualFit; importance?: readonly number[] } = {},
): DualFit {
  const weights = classWeights(labels, importance);
  const vector = (dual: Float64Array, bias: number): Vector => ({ dual, bias, image: timesGram(dual) });
  const objective = ({ dual, image, bias }: Vector): number =>
    sum(weights, (weight, i) => weight * logLoss(image[i] + bias, labels[i])) + (penalty * dot(dual, image)) / 2;
  /** Carries a derivative by the rows' logits back to the fit, and adds the penalty's. */
  const pullBack = (byLogit: Float64Array, { dual }: Vector): Vector =>
    vector(plus(byLogit, penalty, dual), sum(byLogit));

  let fit = vector(start?.dual ?? new Float64Array(labels.length), start?.bias ?? 0);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const chances = fit.image.map((logit) => sigmoid(logit + fit.bias));
    const residuals = chances.map((chance, i) => weights[i] * (chance - Number(labels[i])));
    const curvatures = chances.map((chance, i) => weights[i] * chance * (1 - chance));
    const hessian = (along: Vector): Vector =>
      pullBack(
        curvatures.map((curvature, i) => curvature * (along.image[i] + along.bias)),
        along,
      );
    const gradient = pullBack(residuals, fit);
    const direction = solve(hessian, gradient);
    const decrease = inner(gradient, direction);
    if (decrease < TOLERANCE * labels.length) return move(fit, -1, direction);

    const before = objective(fit);
    let length = 1;
    while (objective(move(fit, -length, direction)) > before - (length * decrease) / 100) length /= 2;
    fit = move(fit, -length, direction);
  }
  throw new RangeError('Logistic regression did not converge. Check that every feature is a finite number.');
}

/** Conjugate gradients. */
function solve(operator: (along: Vector) => Vector, target: Vector): Vector {
  let solution = move(target, -1, target);
  let [residual, direction] = [target, target];
  let norm = inner(target, target);
  const enough = FORCING ** 2 * norm;
  for (let step = 0; step <= target.dual.length && norm > Math.max(enough, 1e-20); step++) {
    const applied = operator(direction);
    const length = norm / inner(direction, applied);
    solution = move(solution, length, direction);
    residual = move(residual, -length, applied);
    const next = inner(residual, residual);
    direction = move(residual, next / norm, direction);
    norm = next;
  }
  return solution;
}

/** Each row's weight, such that the two classes weigh the same and the mean is 1. Within a class it follows `importance`. */
export function classWeights(
  labels: readonly boolean[],
  importance: readonly number[] = labels.map(() => 1),
): number[] {
  const totals = [false, true].map((label) => sum(importance, (each, i) => (labels[i] === label ? each : 0)));
  return labels.map((label, i) => (importance[i] * labels.length) / (2 * totals[Number(label)]));
}

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

export function logLoss(logit: number, label: boolean): number {
  const against = label ? -logit : logit;
  return Math.max(against, 0) + Math.log1p(Math.exp(-Math.abs(against)));
}

function inner(a: Vector, b: Vector): number {
  return dot(a.dual, b.image) + a.bias * b.bias;
}

function move(from: Vector, length: number, along: Vector): Vector {
  return {
    dual: plus(from.dual, length, along.dual),
    image: plus(from.image, length, along.image),
    bias: from.bias + length * along.bias,
  };
}

function plus(a: Float64Array, factor: number, b: Float64Array): Float64Array {
  const total = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) total[i] = a[i] + factor * b[i];
  return total;
}
