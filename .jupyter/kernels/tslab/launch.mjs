// Starts tslab from this checkout's node_modules. Its argument is Jupyter's connection file.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const ts = require('@tslab/typescript-for-tslab');
const { JupyterHandlerImpl } = require('tslab/dist/jupyter.js');
const { startKernel } = require('tslab/dist/main.js');
const { Publisher } = require('zeromq');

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

// tslab throws "Unexpected pending rebuildTimer" if a file changes at the wrong moment. Node would not reload it anyway.
ts.sys.watchFile = ts.sys.watchDirectory = () => ({ close() {} });

/** Writes `{ a }` as `{ a: a }`: in the short form, tslab cannot find a name from an earlier cell. */
function expandShorthands(code) {
  const names = [];
  const visit = (node) => {
    if (ts.isShorthandPropertyAssignment(node)) names.push(node.name);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile('cell.ts', code, ts.ScriptTarget.Latest));
  return names.reduceRight((text, name) => `${text.slice(0, name.end)}: ${name.text}${text.slice(name.end)}`, code);
}

const { handleExecute } = JupyterHandlerImpl.prototype;
JupyterHandlerImpl.prototype.handleExecute = function (request, ...writers) {
  return handleExecute.call(this, { ...request, code: expandShorthands(request.code) }, ...writers);
};

// The executor forks this process: do not outlive it.
if (process.connected === false) process.exit();
process.on('disconnect', () => process.exit());

startKernel({ configPath: process.argv[2], enableFindLocal: false });
