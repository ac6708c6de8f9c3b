import type { ByteType } from '../architecture.js';

/** The name of a tensor in a graph. */
export type Value = string;

export type ElementType = 'float32' | 'int32' | 'int64' | ByteType;

/** Integers, lists of integers and `{ float }`: ONNX tells 1 from 1.0. */
export type Attributes = Record<string, number | number[] | { float: number }>;

export interface GraphNode {
  operator: string;
  inputs: Value[];
  outputs: Value[];
  attributes: Attributes;
}

/** An ONNX graph as plain data. Weights are inputs, unless a session is given their places on disk. */
export interface Graph {
  inputs: Map<Value, ElementType>;
  /** The shape of each input that comes from the checkpoint, by its name there, without any scope. */
  weights: Map<Value, number[]>;
  constants: Map<Value, { type: ElementType; values: number[] }>;
  nodes: GraphNode[];
  outputs: Value[];
}

export interface Builder {
  /** A builder for the same graph, whose inputs' names begin with this. */
  scope(prefix: string): Builder;
  input(name: string, type?: ElementType): Value;
  weight(name: string, shape: number[]): Value;
  scalar(value: number): Value;
  list(values: number[]): Value;
  integers(values: number[]): Value;
  byte(value: number, type: ByteType): Value;
  /** An operator from outside the standard has its domain before its name: `com.microsoft.`. */
  op(operator: string, inputs: Value[], attributes?: Attributes): Value;
  add(a: Value, b: Value): Value;
  mul(a: Value, b: Value): Value;
  /** Multiplies by a constant, unless it is 1. */
  scale(x: Value, factor: number): Value;
  /** One size may be −1. */
  reshape(x: Value, shape: number[]): Value;
  transpose(x: Value, axes: number[]): Value;
  /** Cuts the last axis into parts of these sizes. */
  split(x: Value, sizes: number[]): Value[];
  /** The same, for sizes that are known only when the graph runs. */
  splitAt(x: Value, sizes: Value, parts: number): Value[];
}

/** Records the operators that `define` applies, and names the values that it returns. */
export function buildGraph(define: (builder: Builder) => Record<string, Value>): Graph {
  const graph: Graph = {
    inputs: new Map(),
    weights: new Map(),
    constants: new Map(),
    nodes: [],
    outputs: [],
  };

  function apply(operator: string, inputs: Value[], attributes: Attributes, count: number): Value[] {
    const outputs = Array.from({ length: count }, (_, index) => `${operator}_${graph.nodes.length}_${index}`);
    graph.nodes.push({ operator, inputs, outputs, attributes });
    return outputs;
  }
  function constant(type: ElementType, values: number[]): Value {
    const name = `constant_${graph.constants.size}`;
    graph.constants.set(name, { type, values });
    return name;
  }

  const op: Builder['op'] = (operator, inputs, attributes = {}) => apply(operator, inputs, attributes, 1)[0];
  const scalar: Builder['scalar'] = (value) => constant('float32', [value]);
  const splitAt: Builder['splitAt'] = (x, sizes, parts) => apply('Split', [x, sizes], { axis: -1 }, parts);

  const scope = (prefix: string): Builder => ({
    scope,
    input(name, type = 'float32') {
      graph.inputs.set(prefix + name, type);
      return prefix + name;
    },
    weight(name, shape) {
      graph.weights.set(name, shape);
      return scope(prefix).input(name);
    },
    scalar,
    list: (values) => constant('float32', values),
    integers: (values) => constant('int64', values),
    byte: (value, type) => constant(type, [value]),
    op,
    add: (a, b) => op('Add', [a, b]),
    mul: (a, b) => op('Mul', [a, b]),
    scale: (x, factor) => (factor === 1 ? x : op('Mul', [x, scalar(factor)])),
    reshape: (x, shape) => op('Reshape', [x, constant('int64', shape)]),
    transpose: (x, perm) => op('Transpose', [x], { perm }),
    split: (x, sizes) => splitAt(x, constant('int64', sizes), sizes.length),
    splitAt,
  });

  const named = Object.entries(define(scope('')));
  const names = new Map(named.map(([name, value]) => [value, name]));
  const rename = (values: Value[]): Value[] => values.map((value) => names.get(value) ?? value);
  graph.nodes = graph.nodes.map((node) => ({ ...node, inputs: rename(node.inputs), outputs: rename(node.outputs) }));
  graph.outputs = named.map(([name]) => name);
  return graph;
}
