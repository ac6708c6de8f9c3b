import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  TensorProto_DataType as DataType,
  type AttributeProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';
import type { Attributes, ElementType, Graph } from './graph.js';

// Old enough that every execution provider has kernels for it.
const OPSET = 17n;
const IR_VERSION = 8n;

const dataTypes = { float32: DataType.FLOAT, int32: DataType.INT32, int64: DataType.INT64 };

/** The graph as the bytes of an ONNX file. */
export function toOnnx(graph: Graph): Uint8Array {
  const model = create(ModelProtoSchema, {
    irVersion: IR_VERSION,
    opsetImport: [{ version: OPSET }],
    graph: {
      name: 'hallumetry',
      input: [...graph.inputs].map(([name, type]) => tensorInfo(name, type)),
      output: graph.outputs.map((name) => tensorInfo(name, 'float32')),
      initializer: [...graph.constants].map(([name, { type, values }]) => ({
        name,
        dataType: dataTypes[type],
        dims: [BigInt(values.length)],
        ...(type === 'int64' ? { int64Data: values.map(BigInt) } : { floatData: values }),
      })),
      node: graph.nodes.map(({ operator, inputs, outputs, attributes }) => ({
        name: outputs[0],
        opType: operator,
        input: inputs,
        output: outputs,
        attribute: Object.entries(attributes).map(([name, value]) => attribute(name, value)),
      })),
    },
  });
  return toBinary(ModelProtoSchema, model);
}

function tensorInfo(name: string, type: ElementType): MessageInitShape<typeof ValueInfoProtoSchema> {
  return { name, type: { value: { case: 'tensorType', value: { elemType: dataTypes[type] } } } };
}

function attribute(name: string, value: Attributes[string]): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  return { name, type: AttributeType.FLOAT, f: value.float };
}
