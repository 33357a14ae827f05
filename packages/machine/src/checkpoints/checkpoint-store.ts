import { once } from "node:events";
import { opendirSync } from "node:fs";
import { posix } from "node:path";
import { Worker } from "node:worker_threads";
import { CoppiceError, type DiskUse } from "@coppice/protocol";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { OpenFile } from "../folder.ts";
import { attempt } from "../system/errors.ts";
import { openFile } from "../system/open-file.ts";
import { programPath } from "../system/programs.ts";
import { type Chunks, readObject, writeObject } from "./object-streams.ts";
import { ObjectStore } from "./objects.ts";
import type { Operations } from "./operations.ts";
import type { StoredObject } from "./transfer.ts";
import { WriteLog } from "./write-log.ts";

const MOST_WORKERS = 3;
const MOST_ROOTS = 200;
/** How long the workers pause at a time while garbage is deleted. */
const SWEEP_MS = 5;
/** How many times a garbage collection waits for long tasks to end, before it queues behind them. */
const MOST_WAITS = 20;

export type Name = keyof Operations;
export type InputOf<N extends Name> = Parameters<Operations[N]>[0];
export type OutputOf<N extends Name> = ReturnType<Operations[N]>;

/** The operations that read only the store. Those that open a workspace are for its machine alone. */
type Query =
  | "changedPaths"
  | "diff"
  | "diffSizes"
  | "distances"
  | "leftOut"
  | "list"
  | "patches"
  | "objectsOf"
  | "missingOf"
  | "lacking";

/** The stored states of all workspaces. */
export interface CheckpointStore
  extends Pick<
    FileCheckpointStore,
    "writes" | "has" | "diskUse" | "openFile" | "readObject" | "writeObject" | "hold" | "release" | "collectGarbage"
  > {
  run<N extends Query>(name: N, input: InputOf<N>): Promise<OutputOf<N>>;
}

const RUN_START_TASKS = new Set<Name>(["tidy", "snapshot"]);

function isEmptyFolder(path: string): boolean {
  const folder = attempt(() => opendirSync(path, { bufferSize: 1 }));
  const isEmpty = attempt(() => folder?.readSync()) === null;
  folder?.closeSync();
  return isEmpty;
}

/** One thread, started on first use, that takes its tasks in turn. */
class StoreWorker {
  readonly inTurn = pLimit(1);
  /** How many of its tasks may take long. */
  load = 0;
  #thread?: Worker;

  constructor(private readonly storeFolder: string) {}

  get isStarted(): boolean {
    return this.#thread !== undefined;
  }

  async ask<N extends Name>(name: N, input: InputOf<N>): Promise<OutputOf<N>> {
    this.#thread ??= new Worker(programPath("files"), { workerData: this.storeFolder });
    const thread = this.#thread;
    // It keeps the process alive only while someone waits for it.
    thread.ref();
    thread.postMessage({ name, input });
    const [{ output, problem }] = await once(thread, "message").catch((error: unknown) => {
      this.#thread = undefined;
      throw error;
    });
    thread.unref();
    if (problem) throw new CoppiceError("no_checkpoint", `${problem}.`);
    return output;
  }

  async stop(): Promise<void> {
    await this.#thread?.terminate();
    this.#thread = undefined;
  }
}

/** The store in the server's home. Its work is done by a few threads, so a large folder holds up few others. */
export class FileCheckpointStore {
  readonly writes: WriteLog;
  readonly #objects: ObjectStore;
  readonly #workers: [StoreWorker, ...StoreWorker[]];
  /** A workspace stays with the worker that has its cache. */
  readonly #workerOfRoot = new LRUCache<string, StoreWorker>({ max: MOST_ROOTS });
  readonly #holds = new Set<Set<string>>();
  /** A thread of its own, so that no task waits while all states are read. */
  readonly #collector: StoreWorker;
  /** During a collection, every set that has been held since its start. */
  #heldMeanwhile?: Set<Set<string>>;

  constructor(storeFolder: string) {
    this.#objects = new ObjectStore(storeFolder);
    this.#collector = new StoreWorker(storeFolder);
    this.writes = new WriteLog(storeFolder);
    this.#workers = [
      new StoreWorker(storeFolder),
      ...Array.from({ length: MOST_WORKERS - 1 }, () => new StoreWorker(storeFolder)),
    ];
  }

  /** `onDone` runs before a collection can, so it is the place to hold what the task has stored. */
  run<N extends Name>(name: N, input: InputOf<N>, onDone?: (output: OutputOf<N>) => void): Promise<OutputOf<N>> {
    const root = "root" in input && typeof input.root === "string" ? input.root : undefined;
    // Each thread costs 13 MB, and a burst of new sessions, whose folders are empty, is no reason to start one.
    const isTrivial = RUN_START_TASKS.has(name) && !!root && !this.#workerOfRoot.has(root) && isEmptyFolder(root);
    const worker = this.#workerFor(isTrivial ? undefined : root);
    const weight = isTrivial ? 0 : 1;
    worker.load += weight;
    return worker.inTurn(async () => {
      const output = await worker.ask(name, input).finally(() => {
        worker.load -= weight;
      });
      onDone?.(output);
      return output;
    });
  }

  /** False if the state is not stored, as when a session's log was copied here without its checkpoints. */
  has(state: string): Promise<boolean> {
    return this.run("has", { state }).catch(() => false);
  }

  diskUse(): Promise<DiskUse> {
    return this.run("diskUse", {});
  }

  /** A file as a state has it. The caller closes it. */
  async openFile(state: string, path: string): Promise<OpenFile> {
    const { copy, node } = await this.run("locate", { state, path: posix.normalize(path) });
    if (copy && node?.kind === "file") return openFile(copy, node.size);
    const why = node?.kind === "left_out" ? `Checkpoints left it out (${node.cause}).` : "It came later, or had gone.";
    throw new CoppiceError("not_found", `There is no file ${path} at that entry. ${why}`);
  }

  readObject(hash: string): AsyncIterable<Buffer> {
    return readObject(this.#objects, hash);
  }

  /** For bytes from elsewhere. Once a state's objects have come, `missingOf` says whether it is whole. */
  writeObject(object: StoredObject, chunks: Chunks): Promise<void> {
    return writeObject(this.#objects, object, chunks);
  }

  /** Hashes added to this set are safe from garbage collection until `release`. Use it for hashes not yet in a log. */
  hold(): Set<string> {
    const held = new Set<string>();
    this.#holds.add(held);
    this.#heldMeanwhile?.add(held);
    return held;
  }

  release(held: Set<string>): void {
    this.#holds.delete(held);
  }

  /** Frees what is neither held nor referred to. The workers pause only briefly, while objects are being deleted. */
  collectGarbage(findReferences: () => Promise<Iterable<string>>): Promise<DiskUse> {
    return this.#collector.inTurn(async () => {
      // Hashes released before now are already in a log. Those still held may reach a log only after it has been read.
      const holds = new Set(this.#holds);
      this.#heldMeanwhile = holds;
      try {
        const hasGarbage = await this.#collector.ask("findGarbage", { roots: [...(await findReferences())] });
        return hasGarbage ? await this.#sweep(holds) : { bytes: 0, objects: 0 };
      } finally {
        this.#heldMeanwhile = undefined;
        await this.#collector.stop();
      }
    });
  }

  async #sweep(holds: Set<Set<string>>): Promise<DiskUse> {
    const held = (): string[] => [...holds].flatMap((hashes) => [...hashes]);
    const freed = { bytes: 0, objects: 0 };
    for (;;) {
      // Read ahead, so that little is left to read while the workers pause.
      await this.#collector.ask("spare", { roots: held() });
      const { bytes, objects, isDone } = await this.#whilePaused(async () => {
        const workers = this.#workers.filter(({ isStarted }) => isStarted);
        const remembered = await Promise.all(workers.map((worker) => worker.ask("remembered", {})));
        const states = await this.#collector.ask("spare", { roots: held(), states: remembered.flat() });
        if (states.length) await Promise.all(workers.map((worker) => worker.ask("forget", { states })));
        return this.#collector.ask("sweep", { ms: SWEEP_MS });
      });
      freed.bytes += bytes;
      freed.objects += objects;
      if (isDone) return freed;
    }
  }

  async #whilePaused<Result>(work: () => Promise<Result>): Promise<Result> {
    // Pausing one worker while waiting for another's long task would hold up the first worker's runs.
    for (let waits = 0; waits < MOST_WAITS && this.#workers.some(({ load }) => load > 0); waits++)
      await Promise.all(this.#workers.map((worker) => worker.inTurn(() => undefined)));
    return this.#workers.reduceRight((inner, worker) => () => worker.inTurn(inner), work)();
  }

  #workerFor(root: string | undefined): StoreWorker {
    const idlest = this.#workers.reduce((best, worker) => (worker.load < best.load ? worker : best));
    if (root === undefined) return idlest;
    const worker = this.#workerOfRoot.get(root) ?? idlest;
    this.#workerOfRoot.set(root, worker);
    return worker;
  }
}
