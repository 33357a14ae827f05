import { createHash, hash, randomUUID } from "node:crypto";
import {
  closeSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { attempt } from "../system/errors.ts";
import { READ_FLAGS } from "../system/open-file.ts";

export const Hash = z.string().regex(/^[0-9a-f]{64}$/);

const Name = z.string().regex(/^(?!\.{1,2}$|\.git$)[^/\0]+$/i);

/** Git would ignore this file. The flag is not part of the file's version, and only decides whether it is restored. */
const ignored = z.literal(true).optional();

const Node = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("file"), mode: z.number(), hash: Hash, size: z.int().min(0), ignored }),
  z.object({ kind: z.literal("folder"), mode: z.number(), hash: Hash, ignored }),
  z.object({ kind: z.literal("link"), target: z.string(), ignored }),
  z.object({
    kind: z.literal("left_out"),
    cause: z.enum(["ignored", "too_large", "name", "special", "unreadable", "not_stored", "shared"]),
    ignored,
    /** The rules of an ignore file that a state of format 1 left out. They still apply. */
    rules: z.string().optional(),
  }),
]);
export type Node = z.infer<typeof Node>;
export type FileNode = Extract<Node, { kind: "file" }>;

/** What one folder holds, by name. A workspace's state is the hash of its root's tree. */
export type Tree = ReadonlyMap<string, Node>;
const StoredTree = z.array(z.tuple([Name, Node]));

const CHUNK = Buffer.allocUnsafe(1 << 20);

export function hashOf(bytes: string | Uint8Array): string {
  return hash("sha256", bytes);
}

export function treeText(tree: Tree): string {
  return JSON.stringify([...tree].sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function parseTree(bytes: Buffer): Tree {
  const { data } = StoredTree.safeParse(attempt(() => JSON.parse(bytes.toString())));
  if (data) return new Map(data);
  throw new Error("A folder's list in the checkpoint cannot be read, or has a name that no file may have");
}

/** The hash and size of some bytes. */
type Digest = { hash: string; size: number };

function withOpenFile<Result>(fd: number, use: (fd: number) => Result): Result {
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

/** Reads a regular file in chunks, following no link. */
function readInChunks(path: string, take?: (chunk: Buffer) => void): Digest {
  return withOpenFile(openSync(path, READ_FLAGS), (fd) => {
    if (!fstatSync(fd).isFile()) throw new Error(`${path} is no longer a regular file`);
    const hash = createHash("sha256");
    let size = 0;
    for (let length = readSync(fd, CHUNK); length; length = readSync(fd, CHUNK)) {
      hash.update(CHUNK.subarray(0, length));
      take?.(CHUNK.subarray(0, length));
      size += length;
    }
    return { hash: hash.digest("hex"), size };
  });
}

/** Copies to a new file, and gives the digest of what was really copied. */
export function copyInChunks(from: string, to: string): Digest {
  return withOpenFile(openSync(to, "wx", 0o600), (fd) => readInChunks(from, (chunk) => writeFileSync(fd, chunk)));
}

export function syncToDisk(path: string): void {
  withOpenFile(openSync(path, "r"), fsyncSync);
}

/**
 * File contents and trees, each stored once under its hash. Writes are not synced, since that would make the first
 * checkpoint of a folder take minutes. Instead, whoever is about to destroy a file calls `syncCopy` on its copy.
 */
export class ObjectStore {
  constructor(readonly root: string) {}

  pathOf(hash: string): string {
    return join(this.root, hash.slice(0, 2), hash.slice(2));
  }

  /** With `size`, a copy that a power cut has left short counts as missing. */
  has(hash: string, size?: number): boolean {
    const stored = this.sizeOf(hash);
    return stored !== undefined && stored === (size ?? stored);
  }

  sizeOf(hash: string): number | undefined {
    return statSync(this.pathOf(hash), { throwIfNoEntry: false })?.size;
  }

  /** Reads the whole object to check its hash. */
  isWhole(hash: string): boolean {
    return this.has(hash) && readInChunks(this.pathOf(hash)).hash === hash;
  }

  putFile(path: string): Digest {
    const seen = readInChunks(path);
    return this.has(seen.hash, seen.size) ? seen : this.#write((draft) => copyInChunks(path, draft));
  }

  putText(text: string | Buffer): string {
    const [hash, size] = [hashOf(text), Buffer.byteLength(text)];
    if (this.isWhole(hash)) return hash;
    this.#write((draft) => {
      writeFileSync(draft, text, { mode: 0o600 });
      return { hash, size };
    });
    return hash;
  }

  /** Makes sure that a whole copy of the file, which must still have this hash, outlasts a power cut. */
  syncCopy(hash: string, path: string): boolean {
    if (readInChunks(path).hash !== hash) return false;
    if (!this.isWhole(hash) && this.#write((draft) => copyInChunks(path, draft)).hash !== hash) return false;
    syncToDisk(this.pathOf(hash));
    return true;
  }

  read(hash: string): Buffer {
    const bytes = this.has(hash) ? readFileSync(this.pathOf(hash)) : undefined;
    if (bytes && hashOf(bytes) === hash) return bytes;
    throw new Error(`The stored copy ${hash.slice(0, 12)} is missing or damaged`);
  }

  readTree(hash: string | undefined): Tree {
    return hash ? parseTree(this.read(hash)) : new Map();
  }

  #write(fill: (draft: string) => Digest): Digest {
    const draft = join(this.root, "drafts", randomUUID());
    mkdirSync(dirname(draft), { recursive: true, mode: 0o700 });
    try {
      const written = fill(draft);
      mkdirSync(dirname(this.pathOf(written.hash)), { recursive: true, mode: 0o700 });
      renameSync(draft, this.pathOf(written.hash));
      return written;
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  }
}
