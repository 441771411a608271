// One query on the server: sending it, watching its report, and stopping it.

import { Problem, json, request } from './api.js';

const POLL_MILLIS = 250;
const LAST_POLLS = 12;
const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));

export class Query {
  cancelled = false;
  // crypto.randomUUID is missing on plain HTTP, off loopback.
  #id = `console-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
  #abort = new AbortController();
  #watching = false;
  #body;

  constructor(sql, options) {
    this.#body = JSON.stringify({ sql, options });
  }

  /** Posts to `path`, and resolves to what `consume` makes of the response. */
  async send(path, consume, onReport) {
    this.#watch(onReport);
    try {
      return await consume(await request(path, {
        method: 'POST',
        headers: { 'Content-Type': 'application/json', 'Query-Id': this.#id },
        body: this.#body,
        signal: this.#abort.signal,
      }));
    } catch (error) {
      throw Problem.of(error);
    } finally {
      this.#watching = false;
    }
  }

  cancel() {
    this.cancelled = true;
    this.#abort.abort();
    // A proxy may keep its own connection open. The query may also have ended already.
    request(`queries/${this.#id}`, { method: 'DELETE' }).catch(() => {});
  }

  /** The report once the query has ended, or null if the server has none. */
  async lastReport() {
    let report = await this.#report();
    for (let poll = 0; poll < LAST_POLLS && ['QUEUED', 'RUNNING'].includes(report?.state); poll++) {
      await pause();
      report = await this.#report();
    }
    return report;
  }

  async #watch(onReport) {
    this.#watching = true;
    for (await pause(); this.#watching; await pause()) {
      const report = await this.#report();
      if (report && this.#watching) onReport(report);
    }
  }

  #report() {
    return json(`queries/${this.#id}`, { signal: AbortSignal.timeout(10_000) }).catch(() => null);
  }
}
