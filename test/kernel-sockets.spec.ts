import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { Dealer, Router } from 'zeromq';
import '../.jupyter/kernels/tslab/sockets.mjs';

it.skipIf(process.platform === 'win32')(
  'lets the kernel reply on a socket before it has awaited the bind',
  async () => {
    const folder = mkdtempSync(join(tmpdir(), 'sockets-'));
    const [client, kernel] = [new Dealer({ linger: 0 }), new Router({ linger: 0 })];
    onTestFinished(() => {
      for (const socket of [client, kernel]) socket.close();
      rmSync(folder, { recursive: true });
    });
    client.connect(`ipc://${folder}/shell`);
    await client.send('ping');

    const bound = kernel.bind(`ipc://${folder}/shell`);
    await kernel.send(await kernel.receive());
    await bound;
    expect(String(await client.receive())).toBe('ping');
  },
);
