import { freeNow } from './free-now.js';
import type { Graph } from './graph.js';

export const DEVICES = ['cpu', 'cuda', 'webgpu', 'dml', 'coreml'] as const;
export type Device = (typeof DEVICES)[number];

export interface Placement {
  device: Device;
  /** CPU threads for each operator. */
  threads: number;
}

export interface Tensor {
  data: Float32Array | Int32Array;
  shape: number[];
}

export interface Session {
  /** Blocks this thread until the outputs are ready. They last until this session's next run, which empties them. */
  run(inputs: Record<string, Tensor>): Promise<Record<string, Float32Array>>;
  release(): Promise<void>;
}

/** Rows `start` to `end` of a row-major matrix, without a copy. */
export function rowsOf(data: Tensor['data'], width: number, start = 0, end = data.length / width): Tensor {
  return { data: data.subarray(start * width, end * width), shape: [end - start, width] };
}

export async function createSession(graph: Graph, { device, threads }: Placement): Promise<Session> {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  // TF32 keeps 10 bits of a float32's 23, and the Node binding has no option to switch it off.
  process.env.NVIDIA_TF32_OVERRIDE = '0';
  // Imported late: figures need no model, and Intel Macs have no binary.
  const [ort, { toOnnx }] = await Promise.all([import('onnxruntime-node'), import('./onnx.js')]);
  const session = await ort.InferenceSession.create(toOnnx(graph), {
    executionProviders: [device],
    intraOpNumThreads: threads,
    // A memory pattern is kept for each shape of input, and nearly every pack has its own.
    enableMemPattern: false,
    logSeverityLevel: 4,
    extra: {
      session: {
        // Sessions take turns, and an idle one's spinning threads would slow the next.
        force_spinning_stop: '1',
        // On a GPU, an operator without a kernel is an error, not a quiet trip to the CPU.
        disable_cpu_ep_fallback: device === 'cpu' ? '0' : '1',
      },
    },
  });
  let outputs: Record<string, Float32Array> = {};
  return {
    async run(inputs) {
      freeNow(Object.values(outputs));
      outputs = {};
      const feeds = [...graph.inputs].map(([name, type]) => {
        const { data, shape } = inputs[name];
        return [name, new ort.Tensor(type, data, shape)];
      });
      const tensors = await session.run(Object.fromEntries(feeds));
      outputs = Object.fromEntries(graph.outputs.map((name) => [name, tensors[name].data as Float32Array]));
      return outputs;
    },
    release: () => session.release(),
  };
}
