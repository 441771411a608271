// Requests to the server. Paths are relative, so the console works under any base path.

const TOKEN = 'isinglass.token';

/** An error in the form of the server's problem+json. */
export class Problem extends Error {
  constructor({ code, detail, line, column }) {
    super(detail);
    Object.assign(this, { code, line, column });
  }

  static of(error) {
    return error instanceof Problem
      ? error
      : new Problem({ code: 'CONNECTION', detail: `No whole answer came from the server: ${error.message}` });
  }
}

export const token = {
  get: () => sessionStorage.getItem(TOKEN) ?? '',
  set: (value) => sessionStorage.setItem(TOKEN, value),
};

/** Resolves to a successful response, or rejects with a Problem. */
export async function request(path, { bearer = token.get(), headers = {}, ...options } = {}) {
  const authorization = bearer ? { Authorization: `Bearer ${bearer}` } : {};
  const response = await fetch(path, { cache: 'no-store', ...options, headers: { ...headers, ...authorization } })
    .catch((error) => Promise.reject(Problem.of(error)));
  if (response.ok) return response;
  // A proxy's error page is not JSON.
  const body = await response.json().catch(() => null);
  throw new Problem(body?.code ? body : { code: `HTTP ${response.status}`, detail: response.statusText });
}

export const json = async (path, options) => (await request(path, options)).json();
