import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { systemCodeOf } from "@coppice/protocol";
import type { SessionState } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import type { Layout } from "../files/layout.ts";
import { LineReader } from "../files/lines.ts";
import { readOwner } from "../files/log-file.ts";
import { RequestFile } from "../files/request-file.ts";
import { LogParser } from "../log-parser.ts";
import { runIdOfRequest, wholeFragments } from "../request-fragments.ts";
import { appendLines, beginLog, type Line, readLines } from "./logs.ts";
import { saveRequestRows } from "./requests.ts";
import type { Query } from "./schema.ts";
import { hashOf } from "./text.ts";

/** A journal that a server has written to since is no longer this writer's, and is left alone. */
const OPEN_JOURNAL = `
  insert into coppice.journals (session_id, run_id, writer) values ($1, $2, 'copy')
  on conflict (session_id, run_id) do update set parts = 0 where journals.writer = 'copy' returning id`;

/**
 * PostgreSQL cannot store a NUL, which appears only in damaged lines. Another control character keeps such a line
 * invalid.
 */
const withoutNul = (line: string): string => line.replaceAll("\0", "\x01");

/** One session's files, on their way into the database. */
export class SessionCopy {
  private constructor(
    private readonly layout: Layout,
    readonly state: SessionState,
    readonly lines: Line[],
    private readonly journals: string[],
  ) {}

  /** Throws as opening the session would. */
  static async read(layout: Layout, id: string): Promise<SessionCopy> {
    const parser = new LogParser(id);
    const lines: Line[] = [];
    await (await LineReader.open(layout.log(id)))?.forEach((line) => {
      lines.push({ text: withoutNul(line), record: parser.add(line) });
    });
    const names = await readdir(layout.journals(id)).catch((error: unknown) => {
      if (systemCodeOf(error) === "ENOENT") return [];
      throw error;
    });
    const state = parser.finish(await readOwner(layout, id));
    return new SessionCopy(layout, state, lines, names.filter((name) => name.endsWith(".jsonl")).sort());
  }

  /** Changes when any of its files grows. */
  async fingerprint(): Promise<string> {
    const { layout, state } = this;
    const journals = this.journals.map((name) => join(layout.journals(state.id), name));
    const sizes: (number | undefined)[] = [];
    for (const path of [layout.log(state.id), layout.requests(state.id), ...journals])
      sizes.push((await stat(path).catch(() => undefined))?.size);
    return hashOf(sizes.join());
  }

  /** Call it inside a transaction. False, with nothing written, if the home's log and the database's have diverged. */
  async write(query: Query): Promise<boolean> {
    if (!(await this.#writeLog(query))) return false;
    for (const name of this.journals) await this.#writeJournal(query, name);
    await this.#writeRequests(query);
    return true;
  }

  async #writeLog(query: Query): Promise<boolean> {
    const { id, digest } = this.state;
    await beginLog(query, digest);
    await query("select from coppice.sessions where id = $1 for no key update", [id]);
    let [count, isSame] = [0, true];
    const end = await readLines(query, id, 0, (line) => {
      isSame &&= line === (this.lines[count++]?.text ?? line);
    });
    if (!end || !isSame) return false;
    let { version } = end;
    for await (const slice of inSlices(this.lines.slice(count))) {
      await appendLines(query, { version, digest }, slice);
      version += slice.length;
    }
    return true;
  }

  async #writeJournal(query: Query, name: string): Promise<void> {
    const [journal] = await query<{ id: string }>(OPEN_JOURNAL, [this.state.id, name.slice(0, -".jsonl".length)]);
    if (!journal) return;
    await query("delete from coppice.journal_parts where journal = $1", [journal.id]);
    const reader = await LineReader.open(join(this.layout.journals(this.state.id), name));
    let parts = 0;
    try {
      for (let lines = await reader?.next(); lines; lines = await reader?.next()) {
        const part = [journal.id, ++parts, withoutNul(lines.join("\n"))];
        await query("insert into coppice.journal_parts values ($1, $2, $3)", part);
      }
    } finally {
      await reader?.close();
    }
    await query("update coppice.journals set parts = $2 where id = $1", [journal.id, parts]);
  }

  async #writeRequests(query: Query): Promise<void> {
    const { id } = this.state;
    const stored = await new RequestFile(this.layout.requests(id)).read();
    const whole = wholeFragments(stored.fragments);
    for await (const slice of inSlices([...stored.fragments].filter(([hash]) => whole.has(hash))))
      await saveRequestRows(query, { id }, { fragments: new Map(slice), requests: [] });
    for await (const slice of inSlices(stored.requests)) {
      const requests = slice.map((line) => ({ line, runId: runIdOfRequest(line) ?? "" })).filter(({ runId }) => runId);
      await saveRequestRows(query, { id }, { fragments: new Map(), requests });
    }
  }
}
