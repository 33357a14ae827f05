import { createHash, hash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { text } from "node:stream/consumers";
import { CoppiceError, messageOf, parseJson, writing } from "@coppice/protocol";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import { Tally } from "../imports/format.ts";
import { MemoryBudget } from "../imports/memory-budget.ts";
import { readRecords } from "../imports/read-json.ts";
import type { SessionPart } from "./layout.ts";
import {
  BUNDLE_VERSION,
  damaged,
  LIMITS,
  MANIFEST,
  Manifest,
  objectName,
  refuseOver,
  sessionPartName,
} from "./layout.ts";

/** `writing` reports every failure as a disk error, so this unwraps the real cause. */
export function throwCause(error: Error): never {
  throw error.cause instanceof CoppiceError ? error.cause : error;
}

/** A bundle's zip. Its names are only looked up, and yauzl fails a part as soon as it outgrows its stated size. */
export class BundleReader {
  readonly #unpacked = new Set<string>();

  private constructor(
    private readonly zip: ZipFile,
    private readonly entries: ReadonlyMap<string, Entry>,
    /** The folder in the zip that holds it all, as after a user has packed it again. */
    private readonly top: string,
    private readonly scratch: string,
    readonly manifest: Manifest,
  ) {}

  /** Undefined for any other file. Parts are unpacked in the folder `scratch`. The caller closes it. */
  static async open(path: string, scratch: string): Promise<BundleReader | undefined> {
    const zip = await openPromise(path, { autoClose: false, decodeStrings: false }).catch(() => undefined);
    if (!zip) return undefined;
    let reader: BundleReader | undefined;
    try {
      if (zip.entryCount > LIMITS.parts)
        throw new CoppiceError("too_large", `The zip holds over ${LIMITS.parts.toLocaleString("en")} files.`);
      const entries = new Map<string, Entry>();
      for await (const entry of zip.eachEntry()) entries.set(entry.fileNameRaw.toString().replaceAll("\\", "/"), entry);
      const [name, entry] = [...entries].find(([each]) => posix.basename(each) === MANIFEST) ?? [];
      if (!name || !entry) return undefined;
      const bytes = [...entries.values()].reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0);
      refuseOver(LIMITS.unpackedBytes, bytes, "unpacked files");
      reader = new BundleReader(zip, entries, name.slice(0, -MANIFEST.length), scratch, await manifestIn(zip, entry));
      return reader;
    } catch (error) {
      if (error instanceof CoppiceError) throw error;
      throw new CoppiceError("invalid_request", `The zip is damaged. Download it again. (${messageOf(error)})`);
    } finally {
      if (!reader) zip.close();
    }
  }

  /** The same for two exports of a session that has not changed. */
  get fingerprint(): string {
    const hashes = Object.values(this.manifest.sha256).join();
    return hash("sha256", hashes).slice(0, 32);
  }

  /**
   * The lines of a part, counted against `budget`. With no budget, each line is assumed to be freed before the next.
   */
  async *lines(index: number, part: SessionPart, budget?: MemoryBudget): AsyncGenerator<Record<string, unknown>> {
    const name = sessionPartName(index, part);
    const path = join(this.scratch, `${index}-${part}`);
    if (!this.#unpacked.has(name))
      await writing(path, () => writeFile(path, this.#checked(name, this.manifest.sha256[name]))).catch(throwCause);
    this.#unpacked.add(name);
    const [tally, own] = [new Tally(), new MemoryBudget()];
    for await (const line of readRecords(path, tally, budget ?? own)) {
      if (tally.warnings.length) break;
      own.renew();
      yield line;
    }
    if (tally.warnings.length) throw damaged(`a line of ${name} is no JSON object`);
  }

  /** Undefined if the bundle has no such object. */
  sizeOf(hash: string): number | undefined {
    return this.entries.get(this.top + objectName(hash))?.uncompressedSize;
  }

  /** Throws at its end if the bytes do not have that hash. */
  object(hash: string): AsyncIterable<Uint8Array> {
    return this.#checked(objectName(hash), hash);
  }

  close(): void {
    this.zip.close();
  }

  async *#checked(name: string, expected: string | undefined): AsyncGenerator<Uint8Array> {
    const entry = this.entries.get(this.top + name);
    if (!entry) throw damaged(`${name} is missing`);
    const hash = createHash("sha256");
    try {
      for await (const chunk of await this.zip.openReadStreamPromise(entry)) {
        hash.update(chunk);
        yield chunk;
      }
    } catch (error) {
      throw damaged(`${name} cannot be unpacked (${messageOf(error)})`);
    }
    if (hash.digest("hex") !== expected) throw damaged(`${name} does not match its hash`);
  }
}

async function manifestIn(zip: ZipFile, entry: Entry): Promise<Manifest> {
  if (entry.uncompressedSize > LIMITS.manifestBytes) throw damaged(`${MANIFEST} is too large`);
  const value = parseJson((await text(await zip.openReadStreamPromise(entry))).trim());
  const version = Manifest.pick({ version: true }).safeParse(value).data?.version ?? 0;
  if (version > BUNDLE_VERSION) {
    const message = `The bundle has version ${version}, and this Coppice reads up to version ${BUNDLE_VERSION}. Upgrade Coppice to import it.`;
    throw new CoppiceError("unsupported_version", message);
  }
  const manifest = Manifest.safeParse(value).data;
  if (!manifest) throw damaged(`${MANIFEST} cannot be read`);
  refuseOver(LIMITS.sessions, manifest.sessions, "sessions");
  return manifest;
}
