// A reverse proxy on loopback, which a test can make spoil the answers to POST /query.

import { once } from 'node:events';
import { createServer, request } from 'node:http';

export const FAULTS = {
  /** Breaks both connections after the first bytes. */
  breaks(answer, response) {
    response.writeHead(answer.statusCode, answer.headers);
    answer.once('data', (chunk) => response.write(chunk, () => {
      answer.destroy();
      response.destroy();
    }));
  },
  /** Reads the whole answer, and sends all but its end as if that were all. */
  async cuts(answer, response) {
    const whole = Buffer.concat(await answer.toArray());
    response.writeHead(answer.statusCode, { 'Content-Type': answer.headers['content-type'] }).end(whole.subarray(0, -7));
  },
  refuses(answer, response) {
    answer.resume();
    response.writeHead(502, { 'Content-Type': 'application/json' }).end('{"code": 502, "message": "no upstream"}');
  },
  signsIn(answer, response) {
    answer.resume();
    response.writeHead(200, { 'Content-Type': 'text/html' }).end('<form>Sign in</form>');
  },
};

function passes(answer, response) {
  response.writeHead(answer.statusCode, answer.headers);
  answer.pipe(response);
}

export async function startProxy(origin) {
  const proxy = { fault: null };
  const server = createServer((incoming, response) => {
    const outgoing = request(origin + incoming.url, { method: incoming.method, headers: incoming.headers }, (answer) => {
      answer.on('error', () => response.destroy());
      ((incoming.url.endsWith('/query') && proxy.fault) || passes)(answer, response);
    });
    outgoing.on('error', () => response.destroy());
    response.on('close', () => response.writableFinished || outgoing.destroy());
    incoming.pipe(outgoing);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(proxy, {
    origin: `http://127.0.0.1:${server.address().port}`,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  });
}
