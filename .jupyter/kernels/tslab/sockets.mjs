import { createRequire } from 'node:module';

const { Publisher, Reply, Router } = createRequire(import.meta.url)('zeromq');

// tslab reads a socket while it is still being bound. A request that arrives then ends its loop, and the kernel hangs.
for (const { prototype } of [Publisher, Reply, Router]) {
  Object.defineProperty(prototype, 'bind', {
    async value(address) {
      if (this instanceof Publisher) this.sendHighWaterMark = 0;
      this.bindSync(address);
    },
  });
}

// tslab does not await its sends, so a burst of output loses lines. Queue them; the buffer, above, has no limit.
const { send } = Publisher.prototype;
let queue = Promise.resolve();
Object.defineProperty(Publisher.prototype, 'send', {
  value(message) {
    const sent = queue.then(() => send.call(this, message));
    queue = sent.catch(() => {});
    return sent;
  },
});
