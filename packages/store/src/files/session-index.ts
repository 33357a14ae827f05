import { existsSync, statSync } from "node:fs";
import { readdir, readFile, rename, writeFile } from "node:fs/promises";
import { CoppiceError, parseJson } from "@coppice/protocol";
import type { LogRecord } from "@coppice/session";
import { requestOf, SessionDigest, updateDigest } from "@coppice/session";
import * as z from "zod";
import type { Layout } from "./layout.ts";
import { readLog, readOwner } from "./log-file.ts";

const SAVE_DELAY_MS = 5000;

const Row = z.object({
  /** The log's length when the row was made. Logs only grow, so another length means that the row is stale. */
  size: z.number(),
  /** Absent for a file that holds no session. */
  digest: SessionDigest.optional(),
  requests: z.array(z.tuple([z.string(), z.string()])),
});
type Row = z.infer<typeof Row>;

const SavedIndex = z.array(z.tuple([z.string(), Row]));

function requestKey(requestId: string, owner = ""): string {
  return `${owner} ${requestId}`;
}

/** A cache of what lists need to know of each log. It is checked against the files, and rebuilt if it is lost. */
export class SessionIndex {
  readonly #rows = new Map<string, Row>();
  readonly #runByRequest = new Map<string, string>();
  #saved?: Map<string, Row>;
  #lastRefresh: Promise<unknown> = Promise.resolve();
  #saveTimer?: NodeJS.Timeout;

  constructor(private readonly layout: Layout) {}

  async digests(): Promise<SessionDigest[]> {
    await this.#refresh();
    return [...this.#rows.values()].flatMap((row) => row.digest ?? []);
  }

  /** A batch of traces asks for hundreds, so the folder is not read for each. A log copied in shows with the next list. */
  async withKey(key: string): Promise<SessionDigest[]> {
    await (this.#saved ? this.#lastRefresh : this.#refresh());
    const found = [...this.#rows.values()].flatMap(({ digest }) => (digest?.key === key ? digest : []));
    return found.filter(({ id }) => existsSync(this.layout.log(id)));
  }

  async find(id: string): Promise<SessionDigest | undefined> {
    if (!this.#rows.get(id)?.digest) await this.#refresh();
    return this.#rows.get(id)?.digest;
  }

  async findRequest(requestId: string, owner?: string): Promise<string | undefined> {
    await (this.#saved ? this.#lastRefresh : this.#refresh());
    return this.#runByRequest.get(requestKey(requestId, owner));
  }

  /** Takes note of a log that was just created or read. */
  put(id: string, row: Row): void {
    this.#set(id, row);
    this.#saveSoon();
  }

  sizeOf(id: string): number | undefined {
    return this.#rows.get(id)?.size;
  }

  appended(id: string, records: readonly LogRecord[], size: number): void {
    const row = this.#rows.get(id);
    if (!row?.digest) return;
    row.size = size;
    for (const record of records) {
      updateDigest(row.digest, record);
      const request = requestOf(record);
      if (!request) continue;
      row.requests.push(request);
      this.#runByRequest.set(requestKey(request[0], row.digest.owner), request[1]);
    }
    this.#saveSoon();
  }

  remove(id: string): void {
    const { requests = [], digest } = this.#rows.get(id) ?? {};
    for (const [requestId] of requests) this.#runByRequest.delete(requestKey(requestId, digest?.owner));
    this.#rows.delete(id);
    this.#saveSoon();
  }

  async save(): Promise<void> {
    if (!this.#saveTimer) return;
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    // Before the first refresh, the rows here are only a few of those in the file.
    const rows = this.#saved ? this.#rows : new Map([...(await this.#load()), ...this.#rows]);
    const draft = `${this.layout.index}.new`;
    await writeFile(draft, JSON.stringify([...rows]), { mode: 0o600 })
      .then(() => rename(draft, this.layout.index))
      // A cache that cannot be saved costs time at the next start, and nothing else.
      .catch(() => undefined);
  }

  #saveSoon(): void {
    this.#saveTimer ??= setTimeout(() => void this.save(), SAVE_DELAY_MS).unref();
  }

  #set(id: string, row: Row): void {
    this.#rows.set(id, row);
    for (const [requestId, runId] of row.requests)
      this.#runByRequest.set(requestKey(requestId, row.digest?.owner), runId);
  }

  #refresh(): Promise<void> {
    const refresh = this.#lastRefresh.then(() => this.#compareWithFolder());
    this.#lastRefresh = refresh.catch(() => undefined);
    return refresh;
  }

  /** Finds logs that were copied in or removed by hand. Those already known change only through this process. */
  async #compareWithFolder(): Promise<void> {
    const saved = this.#saved ?? (await this.#load());
    const knownBefore = [...this.#rows.keys()];
    const ids = new Set((await readdir(this.layout.root)).flatMap((name) => this.layout.sessionIdOf(name) ?? []));
    for (const id of knownBefore) if (!ids.has(id)) this.remove(id);
    for (const id of ids) {
      if (this.#rows.get(id)?.digest) continue;
      const size = statSync(this.layout.log(id), { throwIfNoEntry: false })?.size;
      if (size === undefined) continue;
      const known = this.#rows.get(id) ?? saved.get(id);
      const row = known?.size === size ? known : await this.#scan(id, size);
      // The store may have put a fresher row while the log was being read.
      if (!this.#rows.get(id)?.digest) this.#set(id, row);
    }
    saved.clear();
    this.#saved = saved;
  }

  async #load(): Promise<Map<string, Row>> {
    const text = await readFile(this.layout.index, "utf8").catch(() => "");
    return new Map(SavedIndex.safeParse(parseJson(text)).data);
  }

  async #scan(id: string, size: number): Promise<Row> {
    this.#saveSoon();
    try {
      const { digest, requests } = (await readLog(this.layout, id)).state;
      return { size, digest, requests: [...requests] };
    } catch (error) {
      // One bad file must not fail the list. A log from a newer Coppice is listed, so that opening it can say what to
      // do.
      const isNewer = error instanceof CoppiceError && error.code === "unsupported_version";
      const owner = await readOwner(this.layout, id);
      const digest = { id, title: "A session from a newer Coppice", createdAt: "", updatedAt: "", owner };
      // No log has this size, so the row is never trusted after a restart, when the file may well open.
      return isNewer ? { size: -1, digest, requests: [] } : { size, requests: [] };
    }
  }
}
