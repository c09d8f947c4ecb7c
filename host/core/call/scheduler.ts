import { canonicalJson, member } from "../common/json.ts";
import { Queue } from "../common/queue.ts";
import { type Call, LOCAL_USER } from "../model/call.ts";

/** A call keeps its place while it waits for its rate limit, so some places are kept from any one of many users. */
const SHARE_KEPT_FOR_OTHERS = 1 / 64;

type Work<T> = () => Promise<T>;

/** Says when an approved call may start, within this host. */
export class Scheduler {
  readonly #all: Queue;
  readonly #placesPerUser: number;
  readonly #queuedCalls: number;
  readonly #lines = new Map<string, { readonly queue: Queue; calls: number }>();

  constructor(concurrentCalls: number, queuedCalls: number) {
    this.#all = new Queue(concurrentCalls, queuedCalls);
    this.#placesPerUser = Math.ceil(concurrentCalls * (1 - SHARE_KEPT_FOR_OTHERS));
    this.#queuedCalls = queuedCalls;
  }

  /** Calls that would overwrite each other, as their package declares, run one at a time. */
  run<T>(call: Call, work: Work<T>): Promise<T> {
    const { exclusive } = call.tool;
    const value = exclusive === undefined ? undefined : member(call.args, exclusive);
    if (value === undefined) return this.#inPlace(call, work);
    return this.#inLine(canonicalJson([call.package.definition.id, value]), 1, call, () => this.#inPlace(call, work));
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
