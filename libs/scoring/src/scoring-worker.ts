// A worker owns its sessions and takes a chunk all the way from tokens to scores. Workers never wait for each
// other, and the main thread stays free for progress and Ctrl-C.
import { parentPort, workerData } from 'node:worker_threads';
import { createEngine } from '@hallumetry/internals/engine';
import type { TaskContext } from './worker/context.js';
import { tasks, type Reply, type Request, type WorkerSetup } from './worker/tasks.js';

const { model, weights, settings, placement }: WorkerSetup = workerData;
const port = parentPort!;
const reply = (message: Reply): void => port.postMessage(message);

const engine = await createEngine(model, weights, placement);

port.on('message', async (request: Request) => {
  if (request.task === 'close') {
    await engine.release();
    return port.close();
  }
  const context: TaskContext = {
    model,
    settings,
    engine,
    checkStop() {
      if (Atomics.load(request.stop, 0)) throw new Error('Stopped.');
    },
    report: (fraction) => reply({ fraction }),
  };
  try {
    reply({ result: await tasks[request.task](request.input as never, context) });
  } catch (error) {
    reply({ error: error as Error });
  }
});
