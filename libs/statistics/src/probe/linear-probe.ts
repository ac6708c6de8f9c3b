import { sum } from 'd3-array';
import { fitLogistic, sigmoid } from './logistic.js';
import { combine, dot, gramProduct } from './products.js';
import { scalingOf, standardize } from './standardize.js';

/** A logistic regression on a hidden state as it comes from the model. */
export interface LinearProbe {
  weights: number[];
  bias: number;
}

/** Fits to standardized channels, and folds the standardization into the weights. */
export function trainProbe(
  states: readonly ArrayLike<number>[],
  labels: readonly boolean[],
  penalty: number,
  importance?: readonly number[],
): LinearProbe {
  const scaling = scalingOf(states);
  const rows = states.map((state) => standardize(state, scaling));
  const { dual, bias } = fitLogistic(gramProduct(rows), labels, penalty, { importance });
  const weights = combine(rows, dual).map((weight, i) => weight / scaling.deviations[i]);
  return { weights: [...weights], bias: bias - dot(weights, scaling.means) };
}

/** The log odds of a positive label, were the two classes equally common. */
export function logitOf({ weights, bias }: LinearProbe, state: ArrayLike<number>): number {
  return bias + sum(weights, (weight, i) => weight * state[i]);
}

/** The same, as a probability. */
export function applyProbe(probe: LinearProbe, state: ArrayLike<number>): number {
  return sigmoid(logitOf(probe, state));
}
