import { on } from 'node:events';
import { SHARE_ENV, Worker } from 'node:worker_threads';
import type { LayerToMeasure } from './worker/measure-layer.js';
import type { Reply, Request, TaskInput, TaskName, TaskResult, WorkerSetup } from './worker/tasks.js';

export interface TaskOptions {
  onFraction?: (fraction: number) => void;
  /** Gets each layer that the task hands over before its end. */
  onLayer?: (layer: LayerToMeasure) => void;
  signal?: AbortSignal;
}

export interface Pool {
  /** Runs a task on the next free worker. An aborted task rejects only once its worker has stopped. */
  run<Name extends TaskName>(
    task: Name,
    input: TaskInput<Name>,
    options?: TaskOptions & { transfer?: ArrayBuffer[] },
  ): Promise<TaskResult<Name>>;
  close(): Promise<void>;
}

export const CLOSED = 'The model has been closed. Open it again.';

// The same address holds from the source, from the compiled library and from the package's bundle.
const WORKER_FILE = new URL('../dist/scoring-worker.js', import.meta.url);

// A worker's garbage is small and short-lived, yet V8 would let the space for it grow to 48 MB.
const resourceLimits = { maxYoungGenerationSizeMb: 3 };

/** `keepsWeights` is asked as each task begins. */
export function createPool(size: number, setup: WorkerSetup, keepsWeights = (): boolean => false): Pool {
  const ended = new AbortController();
  const exits: Promise<unknown>[] = [];
  const waiting: ((worker: Worker) => void)[] = [];
  const idle = Array.from({ length: size }, () => {
    // ONNX Runtime reads the process's real environment. The caller's Node flags, such as --eval, are not for us.
    const worker = new Worker(WORKER_FILE, { workerData: setup, env: SHARE_ENV, execArgv: [], resourceLimits });
    worker.on('error', (error) => ended.abort(error));
    exits.push(new Promise((resolve) => worker.once('exit', resolve)));
    // A scorer that is never closed does not keep its program alive.
    worker.unref();
    return worker;
  });

  const take = async (): Promise<Worker> => idle.shift() ?? new Promise((resolve) => waiting.push(resolve));
  function giveBack(worker: Worker): void {
    const next = waiting.shift();
    if (next) return next(worker);
    worker.unref();
    idle.push(worker);
  }

  async function perform(
    worker: Worker,
    task: TaskName,
    input: unknown,
    options: TaskOptions & { transfer?: ArrayBuffer[] },
  ): Promise<unknown> {
    const stop = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const signals = options.signal ? [options.signal, ended.signal] : [ended.signal];
    const requestStop = (): void => void Atomics.store(stop, 0, 1);
    for (const signal of signals) signal.throwIfAborted();
    for (const signal of signals) signal.addEventListener('abort', requestStop);
    try {
      worker.ref();
      worker.postMessage({ task, input, stop, keepWeights: keepsWeights() } satisfies Request, options.transfer);
      for await (const [reply] of on(worker, 'message') as AsyncIterable<[Reply]>) {
        if ('result' in reply) return reply.result;
        if ('error' in reply) throw signals.find(({ aborted }) => aborted)?.reason ?? reply.error;
        if ('layer' in reply) options.onLayer?.(reply.layer);
        else options.onFraction?.(reply.fraction);
      }
    } finally {
      for (const signal of signals) signal.removeEventListener('abort', requestStop);
    }
  }

  async function close(): Promise<void> {
    ended.abort(new Error(CLOSED));
    const workers = await Promise.all(exits.map(take));
    for (const worker of workers) {
      worker.ref();
      worker.postMessage({ task: 'close' } satisfies Request);
    }
    await Promise.all(exits);
    workers.forEach(giveBack);
  }

  let closing: Promise<void> | undefined;
  return {
    async run(task, input, options = {}) {
      const worker = await take();
      try {
        return (await perform(worker, task, input, options)) as TaskResult<typeof task>;
      } finally {
        giveBack(worker);
      }
    },
    close: () => (closing ??= close()),
  };
}
