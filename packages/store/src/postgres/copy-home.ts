import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { messageOf } from "@coppice/protocol";
import type { LogRecord, SessionState } from "@coppice/session";
import { FileDocuments } from "../files/documents.ts";
import { Layout } from "../files/layout.ts";
import { SessionCopy } from "./copy-session.ts";
import type { Database } from "./database.ts";
import type { Query } from "./schema.ts";
import { hashOf } from "./text.ts";

/**
 * `deleted`: in the database, since it was copied. `conflict`: it has changed on both sides, and the database's stays.
 * `damaged`: it cannot be read.
 */
export type Outcome = "copied" | "unchanged" | "deleted" | "conflict" | "damaged";

export interface Copied {
  name: string;
  outcome: Outcome;
  /** Why it cannot be read, or what of it could not. */
  problems?: string[];
}

const NOTE = "insert into coppice.copied values ($1, $2) on conflict (name) do update set hash = $2";

async function namesIn(folder: string): Promise<string[]> {
  return existsSync(folder) ? (await readdir(folder)).sort() : [];
}

/**
 * Copies a `FileStore`'s folder, which it only reads, into the database. Each thing goes in one transaction with a note
 * of what was copied, by which a later copy tells a change in the home from one in the database.
 */
export class HomeCopy {
  readonly #layout: Layout;

  constructor(
    private readonly database: Database,
    root: string,
  ) {
    this.#layout = new Layout(root);
  }

  async *sessions(): AsyncGenerator<Copied> {
    for (const file of await namesIn(this.#layout.root)) {
      const id = this.#layout.sessionIdOf(file);
      if (id !== undefined) yield await this.#copySession(id);
    }
  }

  /**
   * A document that was deleted in the home, such as a user, is deleted in the database too, unless it changed there.
   * Documents in the collection `stamps` only tell servers to reload others, so they are copied last, and always.
   */
  async *documents(stamps: string): AsyncGenerator<Copied> {
    const documents = new FileDocuments(this.#layout);
    const inHome = new Set<string>();
    for (const collection of await namesIn(this.#layout.collection("")))
      if (/^[\w-]+$/.test(collection))
        for (const id of await documents.ids(collection)) inHome.add(`${collection}/${id}`);
    const earlier = await this.database.query<{ name: string }>(
      "select split_part(name, ' ', 2) as name from coppice.copied where name like 'document %' and hash <> ''",
    );
    const isStamp = (name: string): boolean => name.startsWith(`${stamps}/`);
    const names = [...new Set([...inHome, ...earlier.map((row) => row.name)])];
    for (const name of names.sort((a, b) => Number(isStamp(a)) - Number(isStamp(b)))) {
      const [collection = "", id = ""] = name.split("/");
      const text: string | undefined = JSON.stringify(await documents.get(collection, id));
      const copy = (query: Query): Promise<Outcome> => copyDocument(query, collection, id, text, isStamp(name));
      if (text || !inHome.has(name)) yield { name, outcome: await this.database.transaction(copy) };
      else yield { name, outcome: "damaged", problems: ["It is not valid JSON."] };
    }
  }

  /** What the readable logs hold, but for sessions that were deleted in the database since. */
  async *logs(): AsyncGenerator<{ state: SessionState; records: LogRecord[] }> {
    for (const file of await namesIn(this.#layout.root)) {
      const id = this.#layout.sessionIdOf(file);
      const copy = id === undefined ? undefined : await SessionCopy.read(this.#layout, id).catch(() => undefined);
      if (copy && !(await wasDeleted(this.database.query, copy.state.id)))
        yield { state: copy.state, records: copy.lines.flatMap(({ record }) => record ?? []) };
    }
  }

  /** For what is copied once, and of which not even a hash may be stored. `copy` must be safe to do again. */
  async once(name: string, copy: () => Promise<Outcome>): Promise<Copied> {
    if ((await noteOf(this.database.query, `once ${name}`)) !== undefined) return { name, outcome: "unchanged" };
    const outcome = await copy();
    await this.database.query(NOTE, [`once ${name}`, ""]);
    return { name, outcome };
  }

  async #copySession(name: string): Promise<Copied> {
    const copy = await SessionCopy.read(this.#layout, name).catch(messageOf);
    if (typeof copy === "string") return { name, outcome: "damaged", problems: [copy] };
    const fingerprint = await copy.fingerprint();
    const outcome = await this.database.transaction(async (query): Promise<Outcome> => {
      // A long file of requests takes a while to read.
      await query("set local idle_in_transaction_session_timeout = '5min'");
      if (await wasDeleted(query, name)) return "deleted";
      if ((await noteOf(query, `session ${name}`)) === fingerprint) return "unchanged";
      if (!(await copy.write(query))) return "conflict";
      await query(NOTE, [`session ${name}`, fingerprint]);
      return "copied";
    });
    return { name, outcome, problems: copy.state.warnings };
  }
}

async function noteOf(query: Query, name: string): Promise<string | undefined> {
  return (await query<{ hash: string }>("select hash from coppice.copied where name = $1", [name]))[0]?.hash;
}

async function wasDeleted(query: Query, id: string): Promise<boolean> {
  const statement =
    "select from coppice.copied where name = $1 and not exists (select from coppice.sessions where id = $2)";
  return (await query(statement, [`session ${id}`, id])).length > 0;
}

async function copyDocument(
  query: Query,
  collection: string,
  id: string,
  text: string | undefined,
  overwrites: boolean,
): Promise<Outcome> {
  const [name, which] = [`document ${collection}/${id}`, "where collection = $1 and id = $2"];
  const note = (await noteOf(query, name)) ?? hashOf(undefined);
  if (note === hashOf(text)) return "unchanged";
  const [row] = await query<{ value: string }>(`select value from coppice.documents ${which} for update`, [
    collection,
    id,
  ]);
  if (!overwrites && row?.value !== text && hashOf(row?.value) !== note) return row ? "conflict" : "deleted";
  await query(`delete from coppice.documents ${which}`, [collection, id]);
  if (text) await query("insert into coppice.documents values ($1, $2, $3)", [collection, id, text]);
  await query(NOTE, [name, hashOf(text)]);
  return "copied";
}
