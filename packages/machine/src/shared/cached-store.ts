import { existsSync } from "node:fs";
import { posix } from "node:path";
import { CoppiceError, type DiskUse, messageOf } from "@coppice/protocol";
import type { Wanted } from "../checkpoints/between-servers.ts";
import { FileCheckpointStore, type InputOf, type Name, type OutputOf } from "../checkpoints/checkpoint-store.ts";
import { ObjectStore } from "../checkpoints/objects.ts";
import type { OpenFile } from "../folder.ts";
import { type Catalog, EMPTY_STATE, EMPTY_TREE } from "./catalog.ts";
import { NEEDS } from "./needs.ts";

const MOST_TAKEN = 10_000;

/** The store of a server among several. Its folder is only a cache: what a task lacks is fetched first. */
export class CachedCheckpointStore extends FileCheckpointStore {
  readonly #cache: ObjectStore;
  readonly #taken = new Set<unknown>();

  constructor(
    folder: string,
    private readonly catalog: Catalog,
  ) {
    super(folder);
    this.#cache = new ObjectStore(folder);
  }

  override async run<N extends Name>(
    name: N,
    input: InputOf<N>,
    onDone?: (output: OutputOf<N>) => void,
  ): Promise<OutputOf<N>> {
    if (name === "snapshot") {
      const output = await super.run(name, input, onDone);
      if (this.#taken.size >= MOST_TAKEN) this.#taken.clear();
      this.#taken.add((output as OutputOf<"snapshot">).state);
      return output;
    }
    const wanted = NEEDS[name]?.(input);
    if (!wanted) return super.run(name, input, onDone);
    return this.#with(wanted, async (held) => {
      // Which of the earlier versions a restore brings back is known only from its plan.
      if ("depth" in input && input.depth !== "list") {
        const { target } = await super.run("plan", input, (plan) => held.add(plan.target));
        await this.#fetch({ whole: [target] }, held);
      }
      return super.run(name, input, onDone);
    });
  }

  /** Whether the state comes from a recent snapshot on this server, and is not merely named by an imported log. */
  wasTakenHere(state: string): boolean {
    return this.#taken.has(state);
  }

  /** Throws if the lookup fails, since treating a state as lost would give its session different files. */
  override async has(state: string): Promise<boolean> {
    return state === EMPTY_STATE || this.#cache.has(state) || this.catalog.has(state);
  }

  override openFile(state: string, path: string): Promise<OpenFile> {
    return this.#with({ trees: [state] }, async (held) => {
      const node = await super.run("nodeAt", { state, path: posix.normalize(path) });
      if (node?.kind === "file") await this.#fetch({ files: [node.hash] }, held);
      return super.openFile(state, path);
    });
  }

  override async *readObject(hash: string): AsyncGenerator<Buffer> {
    const held = this.hold().add(hash);
    try {
      if (!existsSync(this.#cache.pathOf(hash))) await this.#fetch({ files: [hash] }, held);
      yield* super.readObject(hash);
    } finally {
      this.release(held);
    }
  }

  override diskUse(): Promise<DiskUse> {
    return this.catalog.diskUse();
  }

  /** Reports what was freed in the shared store. Other servers' caches shrink when they are next trimmed. */
  override async collectGarbage(findReferences: () => Promise<Iterable<string>>): Promise<DiskUse> {
    const freed = await this.catalog.collect();
    await super.collectGarbage(findReferences);
    return freed;
  }

  /** Drops what no log refers to. If the rest is over `maxBytes`, drops all that is not in use. */
  async trim(maxBytes: number, findReferences?: () => Promise<Iterable<string>>): Promise<void> {
    if (!existsSync(this.#cache.root)) return;
    // Keep the states of the write log, since no other server has them.
    const ofWrites = (): Promise<string[]> => this.writes.prune(() => true);
    if (findReferences) await super.collectGarbage(async () => [...(await ofWrites()), ...(await findReferences())]);
    if ((await super.diskUse()).bytes > maxBytes) await super.collectGarbage(ofWrites);
  }

  async #with<Result>(wanted: Wanted, work: (held: Set<string>) => Promise<Result>): Promise<Result> {
    const held = this.hold();
    try {
      await this.#fetch(wanted, held);
      return await work(held);
    } finally {
      this.release(held);
    }
  }

  /** Fetches one level of trees at a time. What no server has stays missing, and the task then reports it. */
  async #fetch(wanted: Wanted, held: Set<string>): Promise<void> {
    for (const hash of Object.values(wanted).flat()) if (hash) held.add(hash);
    for (const asked = new Set<string>(); ; ) {
      const hashes = (await super.run("lackingFor", wanted)).filter((hash) => !asked.has(hash));
      if (!hashes.length) return;
      for (const hash of hashes) for (const set of [asked, held]) set.add(hash);
      if (asked.has(EMPTY_STATE)) await this.writeObject({ hash: EMPTY_STATE, size: EMPTY_TREE.length }, [EMPTY_TREE]);
      const stored = hashes.filter((hash) => hash !== EMPTY_STATE);
      if (stored.length) await this.catalog.fetch(stored, this.writeObject.bind(this)).catch(refuse);
    }
  }
}

function refuse(cause: unknown): never {
  if (cause instanceof CoppiceError) throw cause;
  throw new CoppiceError("storage_failed", `A checkpoint could not be fetched. ${messageOf(cause)}.`, { cause });
}
