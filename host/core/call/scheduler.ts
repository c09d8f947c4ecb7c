import { canonicalJson, member } from "../common/json.ts";
import { Queue } from "../common/queue.ts";
import { type Call, LOCAL_USER } from "../model/call.ts";
import type { State } from "../model/state.ts";

/** A call keeps its place while it waits for its rate limit, so some places are kept from any one of many users. */
const SHARE_KEPT_FOR_OTHERS = 1 / 64;

type Work<T> = () => Promise<T>;

/** Says when an approved call may start. */
export class Scheduler {
  readonly #all: Queue;
  readonly #placesPerUser: number;
  readonly #queuedCalls: number;
  readonly #withLock: State["withLock"];
  readonly #lines = new Map<string, { readonly queue: Queue; calls: number }>();

  constructor(concurrentCalls: number, queuedCalls: number, withLock: State["withLock"]) {
    this.#withLock = withLock;
    this.#all = new Queue(concurrentCalls, queuedCalls);
    this.#placesPerUser = Math.ceil(concurrentCalls * (1 - SHARE_KEPT_FOR_OTHERS));
    this.#queuedCalls = queuedCalls;
  }

  /** Calls that would overwrite each other, as their package declares, run one at a time, across hosts too. */
  run<T>(call: Call, work: Work<T>): Promise<T> {
    const { exclusive } = call.tool;
    const value = exclusive === undefined ? undefined : member(call.args, exclusive);
    if (value === undefined) return this.#inPlace(call, work);
    const key = canonicalJson([call.package.definition.id, value]);
    return this.#inLine(key, 1, call, () => this.#locked(`exclusive ${key}`, call, () => this.#inPlace(call, work)));
  }

  /** A call that ends while it waits stops waiting. One that holds the lock keeps it until it has cleaned up. */
  #locked<T>(name: string, { deadline }: Call, work: Work<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const stopWatching = deadline.onEnd(reject);
      this.#withLock(name, () => {
        stopWatching();
        deadline.throwIfEnded();
        return work();
      }).then(resolve, reject);
    });
  }

  #inPlace<T>(call: Call, work: Work<T>): Promise<T> {
    const { user, deadline } = call;
    if (user === LOCAL_USER) return this.#all.run(deadline, work);
    return this.#inLine(`user ${user}`, this.#placesPerUser, call, () => this.#all.run(deadline, work));
  }

  async #inLine<T>(key: string, places: number, { deadline }: Call, work: Work<T>): Promise<T> {
    const line = this.#lines.get(key) ?? { queue: new Queue(places, this.#queuedCalls), calls: 0 };
    this.#lines.set(key, line);
    line.calls++;
    try {
      return await line.queue.run(deadline, work);
    } finally {
      if (--line.calls === 0) this.#lines.delete(key);
    }
  }
}
