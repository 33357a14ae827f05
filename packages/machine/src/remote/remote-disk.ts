import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { FileCheckpointStore } from "../checkpoints/checkpoint-store.ts";
import { Hash } from "../checkpoints/objects.ts";
import type { Plan, RestoreInput } from "../checkpoints/restore/plan.ts";
import { MAX_FILE_BYTES, MAX_TOTAL_BYTES } from "../checkpoints/size-limits.ts";
import { MAX_STATE_BYTES, type StoredObject } from "../checkpoints/transfer.ts";
import type { Disk, Hold } from "../disk.ts";
import { AbsolutePath, KeptFile, Name, Nothing, Offer, Restored, Snapshot } from "./answers.ts";
import type { Calls } from "./calls.ts";
import type { WorkspaceRef } from "./program/host.ts";
import { ChannelBroken } from "./wire/channel.ts";
import { receiveObjects, sendObjects } from "./wire/objects.ts";

/** A garbage collection may free fetched objects before their state is held, so fetching may have to be repeated. */
const MOST_TRIES = 3;
const Layout = z.object({ hidden: z.array(AbsolutePath).max(100), names: z.array(z.array(Name)) });

type Where = Pick<RestoreInput, "root" | "hidden" | "listings">;

/** Gives another machine a state, sending only what it lacks. It keeps that until `holder` is released. */
export async function sendState(
  link: Calls,
  store: FileCheckpointStore,
  holder: string,
  state: string,
  except?: string,
): Promise<void> {
  const objects = await store.run("objectsOf", { state, except });
  await link.talk("take", { holder, state, objects }, async (channel) => {
    const offered = new Set(objects.map(({ hash }) => hash));
    const wanted = await channel.receive(z.array(Hash).max(objects.length));
    // The machine gets only what was offered, since the store has other sessions' files too.
    if (!wanted.every((hash) => offered.has(hash))) throw new ChannelBroken("it asked for what it was not offered");
    await sendObjects(channel, store, wanted);
    await channel.receive(Nothing);
  });
}

interface RemoteDiskOptions {
  link: Calls;
  store: FileCheckpointStore;
  ref: WorkspaceRef;
  root: string;
  hold: Hold;
  /** The last state that came from this workspace. It may have been collected since. */
  last: { state?: string };
}

/** Files are read and changed on the other machine, and each state is brought here. Restores are planned here. */
export class RemoteDisk implements Disk {
  readonly #holder = randomUUID();
  readonly #link: Calls;
  readonly #store: FileCheckpointStore;
  /** A state that is held, and has been found whole. */
  #checked?: string;

  constructor(private readonly options: RemoteDiskOptions) {
    [this.#link, this.#store] = [options.link, options.store];
  }

  get #ref(): { holder: string; ref: WorkspaceRef } {
    return { holder: this.#holder, ref: this.options.ref };
  }

  async snapshot(...[exempt]: Parameters<Disk["snapshot"]>): ReturnType<Disk["snapshot"]> {
    const { last, ref } = this.options;
    const { offer, ...rest } = await this.#link.call("snapshot", { ...this.#ref, exempt, known: last.state }, Snapshot);
    if (!offer) return { problem: "The machine gave no reason.", ...rest };
    last.state = await this.#bring(offer, ref.copy ? MAX_STATE_BYTES : exempt ? MAX_TOTAL_BYTES : MAX_FILE_BYTES);
    return { ...rest, problem: undefined, state: last.state };
  }

  async lookInside(...[inside]: Parameters<Disk["lookInside"]>): Promise<string> {
    if (inside.from && !inside.paths.length) return inside.from;
    return this.#bring(await this.#link.call("lookInside", { ...this.#ref, inside }, Offer), MAX_TOTAL_BYTES);
  }

  plan(...[input]: Parameters<Disk["plan"]>): ReturnType<Disk["plan"]> {
    return this.#planning((where) =>
      this.#store.run("plan", { ...input, ...where }, (it) => this.options.hold(it.target)),
    );
  }

  preview(...[input]: Parameters<Disk["preview"]>): ReturnType<Disk["preview"]> {
    return this.#planning((where) =>
      this.#store.run("preview", { ...input, ...where }, (it) => this.options.hold(it.target)),
    );
  }

  async restore(from: string, to: string): ReturnType<Disk["restore"]> {
    if (from === to) return { files: [], skipped: [] };
    await this.#store.run("syncReplaced", { from, to });
    await sendState(this.#link, this.#store, this.#holder, to, from);
    return this.#link.call("restore", { ...this.#ref, from, to }, Restored);
  }

  async tidy(): Promise<void> {
    await this.#link.call("tidy", this.#ref, Nothing);
  }

  async secureFile(path: string): Promise<string> {
    const state = await this.#bring(
      await this.#link.call("secureFile", { ...this.#ref, path }, Offer),
      MAX_TOTAL_BYTES,
    );
    await this.#store.run("syncReplaced", { from: state });
    return state;
  }

  async keepFile(path: string): ReturnType<Disk["keepFile"]> {
    const kept = await this.#link.call("keepFile", { ...this.#ref, path }, KeptFile);
    if (!kept) return undefined;
    this.options.hold(kept.hash);
    await this.#fetch([kept], MAX_FILE_BYTES);
    return kept;
  }

  close(): void {
    this.#link.tell("release", { holder: this.#holder });
  }

  /** Most plans remove no folder, and so need no listing. */
  async #planning<Made extends Plan>(plan: (where: Where) => Promise<Made>): Promise<Made> {
    const { ref, root } = this.options;
    const listings = new Map<string, string[]>();
    for (let folders: string[] = []; ; ) {
      const { hidden, names } = await this.#link.call("layout", { ref, folders }, Layout);
      for (const [index, folder] of folders.entries()) listings.set(folder, names[index] ?? []);
      const made = await plan({ root, hidden, listings });
      if (!made.unlisted.length) return made;
      folders = made.unlisted;
    }
  }

  /** Gives the state once it is whole here, and held. */
  async #bring({ state, objects: first }: Offer, maxBytes: number): Promise<string> {
    if (state === this.#checked) return state;
    for (let [tries, objects] = [1, first]; ; tries++) {
      await this.#fetch(objects, maxBytes);
      const query = { state, except: this.#checked };
      const missing = await this.#store.run("missingOf", query, (it) => it.length || this.options.hold(state));
      if (!missing.length) break;
      if (tries === MOST_TRIES) throw new Error(`The machine "${this.#link.name}" did not send all of a checkpoint.`);
      ({ objects } = await this.#link.call("offer", { state }, Offer));
    }
    this.#checked = state;
    return state;
  }

  async #fetch(offered: StoredObject[], maxBytes: number): Promise<void> {
    const objects = offered.length ? await this.#store.run("lacking", { objects: offered }) : [];
    if (
      objects.some(({ size }) => size > maxBytes) ||
      objects.reduce((sum, { size }) => sum + size, 0) > MAX_STATE_BYTES
    )
      throw new Error(`The machine "${this.#link.name}" offered more than a checkpoint may hold.`);
    const hashes = objects.map(({ hash }) => hash);
    if (hashes.length)
      await this.#link.talk("fetch", { hashes }, (channel) => receiveObjects(channel, this.#store, objects));
  }
}
