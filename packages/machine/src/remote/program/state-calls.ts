import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Inside } from "../../checkpoints/restore/look-inside.ts";
import type { Exempt } from "../../checkpoints/size-limits.ts";
import type { StoredObject } from "../../checkpoints/transfer.ts";
import type { Disk } from "../../disk.ts";
import type { Channel } from "../wire/channel.ts";
import { receiveObjects, sendObjects } from "../wire/objects.ts";
import type { Host, WorkspaceRef } from "./host.ts";

const COLLECT_AFTER_MS = 60_000;

/** What a call stores or is sent is kept until its `holder` is released. */
type Held = { holder: string };
type DiskRef = Held & { ref: WorkspaceRef };

export class StateCalls {
  readonly #held = new Map<string, Set<string>>();
  /** The last state of each workspace, by root. The next state is sent as its difference from this one. */
  readonly #last = new LRUCache<string, string>({ max: 50 });
  #collection?: NodeJS.Timeout;

  constructor(private readonly host: Host) {}

  /** `known`: the last state that the server has taken in. */
  async snapshot({ exempt, known, ...ref }: DiskRef & { exempt?: Exempt; known?: string }): Promise<object> {
    const { state, ...rest } = await (await this.#disk(ref)).snapshot(exempt);
    if (!state) return rest;
    this.#last.set((await this.host.workspace(ref.ref)).root, state);
    return { ...rest, offer: await this.#offer(state, known) };
  }

  async lookInside({ inside, ...ref }: DiskRef & { inside: Inside }): Promise<object> {
    return this.#offer(await (await this.#disk(ref)).lookInside(inside), inside.from);
  }

  async secureFile({ path, ...ref }: DiskRef & { path: string }): Promise<object> {
    return this.#offer(await (await this.#disk(ref)).secureFile(path));
  }

  async keepFile({ path, ...ref }: DiskRef & { path: string }): Promise<unknown> {
    return (await this.#disk(ref)).keepFile(path);
  }

  async restore({ from, to, ...ref }: DiskRef & { from: string; to: string }): Promise<object> {
    return (await this.#disk(ref)).restore(from, to);
  }

  async tidy(ref: DiskRef): Promise<void> {
    await (await this.#disk(ref)).tidy();
  }

  /** What a restore's plan needs to know of the disk. */
  async layout({ ref, folders }: { ref: WorkspaceRef; folders: string[] }): Promise<object> {
    const { root, hidden } = await (await this.host.workspace(ref)).bounds();
    return { hidden, names: await Promise.all(folders.map((path) => readdir(join(root, path)).catch(() => []))) };
  }

  offer({ state }: { state: string }): Promise<object> {
    return this.#offer(state);
  }

  async fetch({ hashes }: { hashes: string[] }, channel: Channel): Promise<void> {
    await sendObjects(channel, this.host.store, hashes);
  }

  /** Tells the server which of a state's objects are missing here, and receives them. */
  async take(
    { holder, state, objects }: Held & { state: string; objects: StoredObject[] },
    channel: Channel,
  ): Promise<void> {
    const { store } = this.host;
    const hold = (): void => {
      for (const hash of [state, ...objects.map((object) => object.hash)]) this.#holdFor(holder, hash);
    };
    const lacking = await store.run("lacking", { objects }, hold);
    channel.send(lacking.map(({ hash }) => hash));
    await receiveObjects(channel, store, lacking);
  }

  release({ holder }: Held): void {
    const { store } = this.host;
    const held = this.#held.get(holder);
    if (held) store.release(held);
    this.#held.delete(holder);
    this.#collection ??= setTimeout(() => this.collect(), COLLECT_AFTER_MS);
  }

  /** Frees all but the present files of the workspaces that are still there. Never rejects. */
  async collect(): Promise<void> {
    clearTimeout(this.#collection);
    this.#collection = undefined;
    for (const root of [...this.#last.keys()]) await stat(root).catch(() => this.#last.delete(root));
    await this.host.store.collectGarbage(async () => this.#last.values()).catch(() => undefined);
  }

  async #offer(state: string, except?: string): Promise<object> {
    return { state, objects: state === except ? [] : await this.host.store.run("objectsOf", { state, except }) };
  }

  async #disk({ holder, ref }: DiskRef): Promise<Disk> {
    return (await this.host.workspace(ref)).disk((hash) => this.#holdFor(holder, hash));
  }

  #holdFor(holder: string, hash: string): void {
    this.#held.set(holder, (this.#held.get(holder) ?? this.host.store.hold()).add(hash));
  }
}
