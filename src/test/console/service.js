// The demo server on a free loopback port, with a base path and tokens, as behind a proxy.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const QUERY_TOKEN = 'query-token-of-the-console-test';
export const ADMIN_TOKEN = 'admin-token-of-the-console-test';

async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

export async function startService() {
  const root = fileURLToPath(new URL('../../..', import.meta.url));
  const state = await mkdtemp(join(tmpdir(), 'isinglass-console-'));
  const server = spawn(process.env.LAUNCHER ?? join(root, 'isinglass'),
    ['serve', '--state', state, '--port', await freePort(), '-Disinglass.base-path=/sql', '-Disinglass.drain=1s'],
    { cwd: root, env: { ...process.env, ISINGLASS_TOKENS_TESTER: QUERY_TOKEN, ISINGLASS_ADMIN_TOKEN: ADMIN_TOKEN } });
  process.on('exit', () => server.kill());
  const exited = once(server, 'exit');
  let log = '';
  const origin = await new Promise((resolve, reject) => {
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (chunk) => {
        log += chunk;
        const ready = log.match(/is ready at (\S+) /);
        if (ready) resolve(ready[1]);
      });
    }
    exited.then(() => reject(new Error(`The server did not start:\n${log}`)), reject);
  });
  /** A request as the admin. */
  const call = (path, options) => fetch(`${origin}/sql/${path}`, { headers: { Authorization: `Bearer ${ADMIN_TOKEN}` }, ...options });
  const query = (body, format = 'json') => call(`query?format=${format}`, { method: 'POST', body });
  return {
    origin,
    state,
    call,
    query,
    lastReport: async () => (await (await call('queries')).json())[0],
    /** Writes a query's result into the data folder. */
    store: async (path, sql) => writeFile(join(state, 'demo', path), Buffer.from(await (await query(sql, 'parquet')).arrayBuffer())),
    async stop() {
      server.kill();
      await exited;
      await rm(state, { recursive: true });
    },
  };
}
