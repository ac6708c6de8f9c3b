import { createRequire } from 'node:module';

const { Publisher } = createRequire(import.meta.url)('zeromq');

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
