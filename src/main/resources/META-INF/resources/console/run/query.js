// One query on the server: sending it, watching its report, and stopping it.

import { Problem, json, pause, request } from '../api.js';

const POLL_MILLIS = 250;
const LAST_POLLS = 12;
const CANCEL_MILLIS = 1000;

export const isUnderWay = (report) => report?.state === 'QUEUED' || report?.state === 'RUNNING';

export class Query {
  /** Whether this page stopped it. */
  cancelled = false;
  // crypto.randomUUID is missing on plain HTTP, off loopback.
  #id = `console-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
  #abort = new AbortController();
  #watching = false;
  #body;

  constructor(sql, options) {
    this.#body = JSON.stringify({ sql, options });
  }

  /** Posts to `path`, and resolves to what `consume` makes of a response of the type `accept`. */
  async send({ path, accept, consume, onReport }) {
    this.#watch(onReport);
    try {
      return await consume(await request(path, {
        method: 'POST',
        accept,
        headers: { 'Content-Type': 'application/json', 'Query-Id': this.#id },
        body: this.#body,
        signal: this.#abort.signal,
      }));
    } catch (error) {
      this.#abort.abort();
      throw Problem.of(error);
    } finally {
      this.#watching = false;
    }
  }

  /** Asks before it hangs up, so that the report says who stopped it. A proxy may also keep its own connection open. */
  async cancel() {
    this.cancelled = true;
    // The query may have ended already.
    await request(`queries/${this.#id}`, { method: 'DELETE', signal: AbortSignal.timeout(CANCEL_MILLIS) }).catch(() => {});
    this.#abort.abort();
  }

  /** The report once the query has ended or a few seconds have passed, or null if the server gives none. */
  async lastReport() {
    let report = await this.#report();
    for (let poll = 0; poll < LAST_POLLS && isUnderWay(report); poll++) {
      await pause(POLL_MILLIS);
      report = await this.#report();
    }
    return report;
  }

  /**
   * Why `send` rejected with `thrown`: a Problem, or for a query that someone stopped `{cancelledBy}`.
   * After the headers, only the report knows why the connection broke.
   */
  async failure(thrown) {
    const report = await this.lastReport();
    const error = report?.error;
    if (this.cancelled && report?.state !== 'FAILED') return { report, cancelledBy: 'you' };
    if (error?.cancelledBy) return { report, cancelledBy: error.cancelledBy };
    if (error?.code === 'CANCELLED') {
      // The server calls a lost connection cancelled too.
      return { report, problem: new Problem({ code: thrown.code, detail: `${thrown.message}\nThe server stopped the query: ${error.detail}` }) };
    }
    return { report, problem: error ? new Problem(error) : Problem.of(thrown) };
  }

  async #watch(onReport) {
    this.#watching = true;
    for (await pause(POLL_MILLIS); this.#watching; await pause(POLL_MILLIS)) {
      const report = await this.#report();
      if (isUnderWay(report) && this.#watching) onReport(report);
    }
  }

  #report() {
    return json(`queries/${this.#id}`, { signal: AbortSignal.timeout(10_000) }).catch(() => null);
  }
}
