import { hash } from "node:crypto";
import { AUTO_RECORDING, LOCAL_MACHINE, RECORDING_KEY, textOf } from "@coppice/protocol";
import { answerServers, askServers, type RunQueue, type Sessions } from "@coppice/runs";
import type { Store } from "@coppice/store";
import { LRUCache } from "lru-cache";
import type { Name } from "./names.ts";
import { stepsOf } from "./threading/steps.ts";
import type { Call } from "./wire/call.ts";

const MOST_REMEMBERED = 10_000;
/** How long to wait for the server that passed a reply on, since it learns the reply's id a moment later. */
const ASK_MS = 2000;

/** Finds or makes the session that a request is recorded in. */
export class SessionFinder {
  /** The keys of both caches include the owner. */
  readonly #byKey = new LRUCache<string, string>({ max: MOST_REMEMBERED });
  /** Under `auto`, for a request that names its last reply instead of repeating its history. */
  readonly #byReply = new LRUCache<string, { sessionId: string; forget?(): void }>({
    max: MOST_REMEMBERED,
    dispose: ({ forget }) => forget?.(),
  });

  constructor(
    private readonly store: Store,
    private readonly queue: RunQueue,
    private readonly sessions: Sessions,
  ) {}

  /** Undefined if there is no session yet, and the request is not worth creating one for. */
  async find(name: Name, call: Call): Promise<string | undefined> {
    if (name.sessionId) return name.sessionId;
    if (name.name !== AUTO_RECORDING) return this.#withKey(RECORDING_KEY + name.name, name, call);
    if (!call.isWorthRecording) return undefined;
    const parsed = await call.parse();
    const request = "request" in parsed ? parsed.request : undefined;
    const first = request && stepsOf(request.pieces, call.hints.client)[0];
    const conversation = call.hints.sessionId ?? (first ? textOf(first.message) : "");
    const digest = hash("sha256", `${name.workspace}\n${conversation}`).slice(0, 16);
    return (
      (await this.#withReply(request?.previousId, name)) ??
      this.#withKey(`${RECORDING_KEY}${name.name}:${digest}`, name, call)
    );
  }

  noteReply(replyId: string, sessionId: string, { name, owner }: Name): void {
    const key = `reply ${owner} ${replyId}`;
    const forget = name === AUTO_RECORDING ? answerServers(this.queue, key, () => sessionId) : undefined;
    this.#byReply.set(key, { sessionId, forget });
  }

  /** Clears the caches. Call it after sessions were deleted, or a key has moved to another session. */
  forget(): void {
    this.#byKey.clear();
    this.#byReply.clear();
  }

  async #withReply(replyId: string | undefined, { owner }: Name): Promise<string | undefined> {
    const key = `reply ${owner} ${replyId}`;
    if (replyId === undefined || this.#byReply.has(key)) return this.#byReply.get(key)?.sessionId;
    const told = await askServers<string>(this.queue, key, {}, ASK_MS);
    return told && (await this.store.has(told)) ? told : this.#byReply.get(key)?.sessionId;
  }

  async #withKey(
    key: string,
    { name, workspace, owner }: Name,
    { isWorthRecording }: Call,
  ): Promise<string | undefined> {
    return (
      this.#byKey.get(`${owner} ${key}`) ??
      this.queue.exclusively(`recording ${owner} ${key}`, async (_lost, hold) => {
        const [found] = (await this.store.list({ key, owner, limit: 1 })).sessions;
        const title = name === AUTO_RECORDING ? undefined : name;
        const id =
          found?.id ??
          (isWorthRecording
            ? await this.sessions.create({ key, title, workspace, machine: LOCAL_MACHINE }, owner, hold)
            : undefined);
        // Another server may give the key to a new session.
        if (!this.queue.isShared) this.#byKey.set(`${owner} ${key}`, id);
        return id;
      })
    );
  }
}
