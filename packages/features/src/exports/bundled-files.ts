import { Readable } from "node:stream";
import { LIMITS, reachOf, refuseOver } from "@coppice/formats/bundle";
import type { CheckpointStore } from "@coppice/machine";
import { type FileNode, hashOf, type Node, treeText } from "@coppice/machine/trees";
import { firstFew } from "@coppice/protocol";
import type { LogRecord } from "@coppice/session";
import pLimit from "p-limit";
import type { StoredFiles } from "../disclosure/stored-files.ts";

const FILES_AT_ONCE = 8;
const MOST_NAMED = 10;
const LONGEST_NAMED = 150;

const NOTES = {
  secret: "Secret files left out",
  ignored: "Ignored files and folders left out",
  binary: "Files left out since they hold a secret and are no text",
  masked: "Files in which secrets were masked",
  link: "Links left out since they lead outside",
  unkept: "Files left out since no copy of them was kept",
};

type Content = Pick<FileNode, "hash" | "size">;

/** The content that is exported for a file, or why there is none. */
type Released = Content | "binary" | "unkept";

/** Makes a shareable version of each checkpoint. It has a different hash if anything was left out or masked. */
export class BundledFiles {
  readonly objects = new Map<string, () => AsyncIterable<Uint8Array>>();
  /** By the hash of the original. */
  readonly newStates = new Map<string, string>();
  readonly #folders = new Map<string, string>();
  readonly #contents = new Map<string, Released>();
  readonly #noted = new Map<keyof typeof NOTES, Set<string>>();
  #bytes = 0;

  constructor(
    private readonly states: CheckpointStore,
    private readonly files: StoredFiles,
    /** The current state. Files that it ignores are left out of every state. */
    private readonly present: string | undefined,
  ) {}

  get notes(): string[] {
    return [...this.#noted].map(([kind, paths]) => {
      const named = [...paths].slice(0, MOST_NAMED).map((path) => path.slice(0, LONGEST_NAMED));
      return `${NOTES[kind]}: ${firstFew(named, MOST_NAMED, paths.size)}`;
    });
  }

  /** The record, rewritten to name the new objects. Undefined if it is useless because its objects are lost. */
  async record(record: LogRecord): Promise<LogRecord | undefined> {
    if (record.type === "checkpoint") {
      const [state, from, base] = [
        await this.#state(record.state),
        await this.#state(record.from),
        await this.#state(record.base),
      ];
      return { ...record, state, from, base, problem: record.problem ?? (state ? undefined : "It was lost.") };
    }
    if (record.type === "restore") {
      const [before, target] = [await this.#state(record.before), await this.#state(record.target)];
      return before && target ? { ...record, before, target } : undefined;
    }
    if (record.type !== "upload") return record;
    const { path, copy } = record;
    const withheld = await this.files.whyWithheldIn([this.present], path);
    if (withheld) this.#note(withheld, path);
    const content = copy && !withheld ? await this.#content(path, copy) : undefined;
    return { ...record, copy: copy && content && { ...content, mode: copy.mode & 0o777 } };
  }

  async #state(hash: string | undefined): Promise<string | undefined> {
    if (!hash || this.newStates.has(hash) || !(await this.states.has(hash))) return this.newStates.get(hash ?? "");
    const state = await this.#folder("", hash, this.present);
    this.newStates.set(hash, state);
    return state;
  }

  async #folder(prefix: string, hash: string, presentHash: string | undefined): Promise<string> {
    const known = this.#folders.get(`${hash} ${prefix}`);
    if (known) return known;
    const present = await this.files.tree(presentHash);
    const tree = new Map<string, Node>();
    const original = await this.files.tree(hash);
    const leaving = [...original].flatMap(([name, node]) =>
      node.kind === "file" && !this.files.whyWithheld(prefix + name, [present.get(name), node]) ? node : [],
    );
    await pLimit(FILES_AT_ONCE).map(leaving, (node) => this.#released(node));
    for (const [name, node] of original) tree.set(name, await this.#node(prefix + name, node, present.get(name)));
    const made = this.#add(Buffer.from(treeText(tree))).hash;
    this.#folders.set(`${hash} ${prefix}`, made);
    return made;
  }

  /** A file that is left out keeps its name, so that a restore does not delete a file that the recipient puts there. */
  async #node(path: string, node: Node, present: Node | undefined): Promise<Node> {
    const leftOut: Node = { kind: "left_out", cause: "ignored", ignored: node.ignored };
    const withheld = this.files.whyWithheld(path, [present, node]);
    if (withheld || node.kind === "left_out") {
      this.#note(withheld ?? "unkept", path);
      return leftOut;
    }
    if (node.kind === "link") {
      if (reachOf(node.target) < path.split("/").length) return node;
      this.#note("link", path);
      return leftOut;
    }
    const mode = node.mode & 0o777;
    if (node.kind === "folder") {
      const hash = await this.#folder(`${path}/`, node.hash, present?.kind === "folder" ? present.hash : undefined);
      return { kind: "folder", mode, hash };
    }
    const content = await this.#content(path, node);
    return content ? { kind: "file", mode, ...content } : leftOut;
  }

  async #content(path: string, original: Content): Promise<Content | undefined> {
    const content = await this.#released(original);
    if (typeof content === "string") return void this.#note(content, path);
    if (content.hash !== original.hash) this.#note("masked", path);
    return content;
  }

  async #released({ hash, size }: Content): Promise<Released> {
    const known = this.#contents.get(hash);
    if (known) return known;
    const release = await this.files.release({ hash }).catch(async (error: unknown) => {
      if (await this.states.has(hash)) throw error;
    });
    if (release === "unchanged") this.#list({ hash, size }, () => this.states.readObject(hash));
    const outcomes = { unchanged: { hash, size }, withheld: "binary" } as const;
    const content = Buffer.isBuffer(release) ? this.#add(release) : release ? outcomes[release] : "unkept";
    this.#contents.set(hash, content);
    return content;
  }

  #add(bytes: Buffer): Content {
    const content = { hash: hashOf(bytes), size: bytes.length };
    this.#list(content, () => Readable.from(bytes));
    return content;
  }

  #list({ hash, size }: Content, read: () => AsyncIterable<Uint8Array>): void {
    if (this.objects.has(hash)) return;
    this.objects.set(hash, read);
    this.#bytes += size;
    refuseOver(LIMITS.unpackedBytes, this.#bytes, "unpacked files");
    refuseOver(LIMITS.parts, this.objects.size, "versions of files and folders");
  }

  #note(kind: keyof typeof NOTES, path: string): void {
    this.#noted.set(kind, (this.#noted.get(kind) ?? new Set<string>()).add(path));
  }
}
