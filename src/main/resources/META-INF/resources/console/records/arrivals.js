import { recordOf } from "./record.js";

const RATE_SPAN_MILLIS = 2000;

/** What a tail has received. It counts every record, but keeps and parses only the newest. */
export class Arrivals {
  static KEPT = 100;

  #events = [];
  #count = 0;
  #missed = 0;
  #samples = [];

  add(event) {
    if (event.name === "missed") {
      this.#missed += JSON.parse(event.data).missed;
      return;
    }
    this.#events[this.#count++ % Arrivals.KEPT] = event;
  }

  newest() {
    const oldest = this.#count % Arrivals.KEPT;
    const inOrder = [...this.#events.slice(oldest), ...this.#events.slice(0, oldest)];
    return inOrder.reverse().map((event) => (event.record ??= recordOf(event.data)));
  }

  /** The rate is taken between this call and a recent one. */
  figures() {
    const now = { time: performance.now(), count: this.#count };
    this.#samples = [...this.#samples.filter(({ time }) => now.time - time < RATE_SPAN_MILLIS), now];
    const [then] = this.#samples;
    const rate = Math.round(((now.count - then.count) * 1000) / (now.time - then.time || 1));
    return { count: this.#count, missed: this.#missed, rate };
  }
}
