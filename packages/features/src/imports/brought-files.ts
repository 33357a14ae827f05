import { buffer } from "node:stream/consumers";
import { type BundleReader, damaged, reachOf, throwCause } from "@coppice/formats/bundle";
import { type CheckpointStore, MAX_TREE_BYTES } from "@coppice/machine";
import { parseTree, type Tree } from "@coppice/machine/trees";
import { CoppiceError, messageOf, writing } from "@coppice/protocol";
import type { LogRecord } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";

const FILES_AT_ONCE = 8;

/** The stored objects that a bundle's logs name. Each must be in the bundle, even if this server has it already. */
export class BroughtFiles {
  /** By hash. */
  readonly #sizes = new Map<string, number>();
  readonly #states = new Set<string>();
  /** By tree hash: how many folder levels above the tree its symbolic links reach. */
  readonly #reaches = new Map<string, number>();

  constructor(private readonly bundle: BundleReader) {}

  async check(record: LogRecord): Promise<void> {
    if (record.type === "upload" && record.copy) this.#need(record.copy.hash, record.copy.size);
    const named = record.type === "checkpoint" ? [record.state, record.from, record.base] : [];
    for (const state of record.type === "restore" ? [record.before, record.target] : named) {
      if (!state) continue;
      if (await this.#reachOf(state)) throw damaged("a link leads outside the workspace");
      this.#states.add(state);
    }
  }

  /** `held` protects the objects from garbage collection until a log names them. */
  async store(states: CheckpointStore, held: Set<string>): Promise<void> {
    for (const hash of this.#sizes.keys()) held.add(hash);
    for await (const slice of inSlices([...this.#sizes], FILES_AT_ONCE)) {
      const writes = slice.map(([hash, size]) =>
        writing("a checkpoint", () => states.writeObject({ hash, size }, this.bundle.object(hash))),
      );
      // All writes end before a failure is thrown, or one could land after the clean-up.
      await Promise.allSettled(writes);
      await Promise.all(writes).catch(throwCause);
    }
    let except: string | undefined;
    for (const state of this.#states) {
      await states.run("missingOf", { state, except }).catch((error: unknown) => {
        throw new CoppiceError("too_large", `${messageOf(error)} Nothing was imported.`);
      });
      except = state;
    }
  }

  #need(hash: string, expected?: number): number {
    const size = this.bundle.sizeOf(hash);
    if (size === undefined || size !== (expected ?? size)) throw damaged(`it lacks the file ${hash.slice(0, 12)}`);
    this.#sizes.set(hash, size);
    return size;
  }

  async #reachOf(hash: string): Promise<number> {
    let reach = this.#reaches.get(hash);
    if (reach !== undefined) return reach;
    reach = 0;
    for (const node of (await this.#tree(hash)).values()) {
      if ("mode" in node && (node.mode & 0o777) !== node.mode) throw damaged("a file has special permissions");
      if (node.kind === "file") this.#need(node.hash, node.size);
      if (node.kind === "link") reach = Math.max(reach, reachOf(node.target));
      if (node.kind === "folder") reach = Math.max(reach, (await this.#reachOf(node.hash)) - 1);
    }
    this.#reaches.set(hash, reach);
    return reach;
  }

  async #tree(hash: string): Promise<Tree> {
    if (this.#need(hash) > MAX_TREE_BYTES) throw damaged("a folder's list is too long");
    const bytes = await buffer(this.bundle.object(hash));
    try {
      return parseTree(bytes);
    } catch {
      throw damaged("a folder's list cannot be read, or has a name that no file may have");
    }
  }
}
