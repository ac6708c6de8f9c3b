/** The name of a tensor in a graph. */
export type Value = string;

export type ElementType = 'float32' | 'int32' | 'int64';

/** Integers, lists of integers and `{ float }`: ONNX tells 1 from 1.0. */
export type Attributes = Record<string, number | number[] | { float: number }>;

export interface GraphNode {
  operator: string;
  inputs: Value[];
  outputs: Value[];
  attributes: Attributes;
}

/** An ONNX graph as plain data. Weights are inputs, so one session serves every block. */
export interface Graph {
  inputs: Map<Value, ElementType>;
  /** The shape of each input that comes from the checkpoint, by its name there. */
  weights: Map<Value, number[]>;
  constants: Map<Value, { type: ElementType; values: number[] }>;
  nodes: GraphNode[];
  outputs: Value[];
}

export interface Builder {
  input(name: string, type?: ElementType): Value;
  weight(name: string, shape: number[]): Value;
  scalar(value: number): Value;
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

  const builder: Builder = {
    input(name, type = 'float32') {
      graph.inputs.set(name, type);
      return name;
    },
    weight(name, shape) {
      graph.weights.set(name, shape);
      return builder.input(name);
    },
    scalar: (value) => constant('float32', [value]),
    op: (operator, inputs, attributes = {}) => apply(operator, inputs, attributes, 1)[0],
    add: (a, b) => builder.op('Add', [a, b]),
    mul: (a, b) => builder.op('Mul', [a, b]),
    scale: (x, factor) => (factor === 1 ? x : builder.mul(x, builder.scalar(factor))),
    reshape: (x, shape) => builder.op('Reshape', [x, constant('int64', shape)]),
    transpose: (x, perm) => builder.op('Transpose', [x], { perm }),
    split: (x, sizes) => apply('Split', [x, constant('int64', sizes)], { axis: -1 }, sizes.length),
  };

  for (const [name, value] of Object.entries(define(builder))) {
    graph.nodes.push({ operator: 'Identity', inputs: [value], outputs: [name], attributes: {} });
    graph.outputs.push(name);
  }
  return graph;
}
