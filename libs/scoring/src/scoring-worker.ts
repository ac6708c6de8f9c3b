// A worker owns its sessions and takes a chunk from tokens to scores. Workers never wait for each other, and the
// main thread stays free for progress and Ctrl-C.
import { parentPort, workerData } from 'node:worker_threads';
import { createEngine } from '@hallumetry/internals/engine';
import type { TaskContext } from './worker/context.js';
import { tasks, type Reply, type Request, type WorkerSetup } from './worker/tasks.js';

const { model, engine: setup }: WorkerSetup = workerData;
const port = parentPort!;
const reply = (message: Reply, transfer?: ArrayBuffer[]): void => port.postMessage(message, transfer);

const engine = setup && createEngine(model, setup.weights, setup.placement, setup.residency);

port.on('message', async (request: Request) => {
  if (request.task === 'close') {
    await engine?.release();
    return port.close();
  }
  const context: TaskContext = {
    model,
    engine: engine!,
    checkStop() {
      if (Atomics.load(request.stop, 0)) throw new Error('Stopped.');
    },
    report: (fraction) => reply({ fraction }),
    handOver: (layer) => reply({ layer }, [layer.kept.states.buffer as ArrayBuffer]),
  };
  try {
    if (request.keepWeights) await context.engine.keepWeights(context.checkStop);
    reply({ result: await tasks[request.task](request.input as never, context) });
  } catch (error) {
    reply({ error: error as Error });
  }
});
