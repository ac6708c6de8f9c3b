// Starts tslab from this checkout's node_modules. Its argument is Jupyter's connection file.
import { startKernel } from 'tslab/dist/main.js';
import { Publisher } from 'zeromq';

process.env.ORT_DISABLE_TELEMETRY ??= '1';

// tslab does not await its sends, so a burst of output loses lines. Queue them, with no limit on the buffer.
const { send, bind } = Publisher.prototype;
let queue = Promise.resolve();
Object.defineProperties(Publisher.prototype, {
  bind: {
    value(address) {
      this.sendHighWaterMark = 0;
      return bind.call(this, address);
    },
  },
  send: {
    value(message) {
      const sent = queue.then(() => send.call(this, message));
      queue = sent.catch(() => {});
      return sent;
    },
  },
});

// The executor forks this process: do not outlive it.
process.on('disconnect', () => process.exit());

startKernel({ configPath: process.argv[2], enableFindLocal: false });
