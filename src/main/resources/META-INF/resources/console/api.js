// Requests to the server. Paths are relative, so the console works under any base path.

import { stored } from './stored.js';

/** An error in the form of the server's problem+json. */
export class Problem extends Error {
  constructor({ code, detail, line, column, cancelledBy }) {
    super(detail);
    Object.assign(this, { code, line, column, cancelledBy });
  }

  static of(error) {
    return error instanceof Problem
      ? error
      : new Problem({ code: 'CONNECTION', detail: `No whole answer came from the server: ${error.message}` });
  }
}

export const token = stored('sessionStorage', 'token', '');

const reject = (error) => Promise.reject(Problem.of(error));

/** Resolves to a successful response of the media type `accept`, or rejects with a Problem. */
export async function request(path, { accept = 'application/json', bearer = token.get(), headers = {}, ...options } = {}) {
  const authorization = bearer ? { Authorization: `Bearer ${bearer}` } : {};
  const response = await fetch(path, { cache: 'no-store', ...options, headers: { Accept: accept, ...headers, ...authorization } })
    .catch(reject);
  if (!response.ok) {
    // A proxy's error page is not JSON, or is JSON of another form.
    const body = await response.json().catch(() => null);
    throw new Problem(body?.code && body.detail ? body
      : { code: `HTTP ${response.status}`, detail: `Something in front of the server answered: ${response.statusText || response.status}` });
  }
  const type = response.headers.get('Content-Type')?.split(';')[0].trim() ?? 'of no type';
  if (type !== accept && response.status !== 204) {
    throw new Problem({
      code: 'CONNECTION',
      detail: `The answer is ${type}, not ${accept}, so it is not the server's. A proxy may want you to sign in: reload the page.`,
    });
  }
  return response;
}

export const json = async (path, options) => (await request(path, options)).json().catch(reject);

export const pause = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
