import { messageOf } from "@coppice/protocol";
import type * as Sqlite from "node-sqlite3-wasm";
import { identifier, literal } from "../tables/sql.ts";
import { type Connection, hexOf, refusal } from "./connection.ts";

const { default: sqlite } = await import("node-sqlite3-wasm");

const VIEW = "coppice result";
const TABLES = `select name, iif(type = 'view', 'view', 'table') as kind from pragma_table_list
  where schema = 'main' and type != 'shadow' and name not glob 'sqlite_*' order by 2, 1`;
const LEADING_COMMENTS = /^(?:\s|--[^\n]*\n|\/\*.*?\*\/)*/s;

function describeSql(table: string): string {
  const name = literal(table.replace(/^["`'[](.*)["`'\]]$/s, "$1").replaceAll('""', '"'));
  // The query's last line fails, with a clear error, if there is no such table.
  return `select c.name, c.type, concat_ws('; ', iif(c."notnull", 'NOT NULL', null), iif(c.pk, 'PRIMARY KEY', null),
      (select group_concat('REFERENCES ' || k."table" || coalesce('(' || k."to" || ')', ''), '; ')
        from pragma_foreign_key_list(${name}) k where k."from" = c.name)) as notes
    from pragma_table_xinfo(${name}) c
    where not exists (select 1 from ${table} where 0)`;
}

/** A column may hold anything, so its type is what its values turn out to be. */
function typeOf(value: Sqlite.SQLiteValue, declared: string): string {
  if (value instanceof Uint8Array) return "BLOB";
  if (typeof value === "bigint") return "LARGE";
  if (typeof value !== "string")
    return Number.isSafeInteger(value) && !/REAL|FLOA|DOUB/i.test(declared) ? "BIGINT" : "DOUBLE";
  if (/DATE|TIME/i.test(declared) && /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?$/.test(value))
    return value.length > "YYYY-MM-DD".length ? "TIMESTAMP" : "DATE";
  return /^JSON/i.test(declared) ? "JSON" : "VARCHAR";
}

/** `LARGE` is an integer that a DOUBLE would round. */
const MIXTURES: Record<string, string> = {
  LARGE: "BIGINT",
  "BIGINT,LARGE": "BIGINT",
  "BIGINT,DOUBLE": "DOUBLE",
  "DATE,TIMESTAMP": "TIMESTAMP",
};

function commonType(types: Set<string>): string {
  const found = [...types].sort().join();
  return MIXTURES[found] ?? (types.size === 1 ? found : "VARCHAR");
}

/** SQLite runs as WebAssembly, and cannot load an extension. */
export function openSqlite(snapshot: string): Connection {
  const db = new sqlite.Database(snapshot, { readOnly: true });
  // In this mode a write-ahead log needs no shared memory, which WebAssembly does not have.
  db.exec("pragma locking_mode = exclusive");
  return {
    tablesSql: TABLES,
    describeSql,
    quote: identifier,
    async read(sql, onRow) {
      const query = sql.replace(LEADING_COMMENTS, "").replace(/;\s*(--[^\n'"]*\s*)?$/, "");
      const oneSelect = refusal("A query is one SELECT that only reads, `show tables` or `describe TABLE`.");
      if (!/^(select|with|values)\b/i.test(query)) throw oneSelect;
      db.run(`drop view if exists temp.${identifier(VIEW)}`);
      try {
        // Only the first statement of a text is run, and a view can be nothing but a SELECT.
        db.run(`create temp view ${identifier(VIEW)} as select * from (${query}\n)`);
      } catch (error) {
        throw messageOf(error).startsWith('near ";"') ? oneSelect : error;
      }
      const columns = db
        .all(`select name, type from pragma_table_info(${literal(VIEW)}, 'temp')`)
        .map(({ name, type }) => ({ name: String(name), declared: String(type), types: new Set<string>() }));
      const numbered = columns.map(({ name }, index) => `${identifier(name)} as c${index}`);
      const statement = db.prepare(`select ${numbered} from temp.${identifier(VIEW)}`);
      for (const values of statement.iterate()) {
        const row = columns.map(({ declared, types }, index) => {
          const value = values[`c${index}`] as Sqlite.SQLiteValue;
          if (value === null) return null;
          types.add(typeOf(value, declared));
          return value instanceof Uint8Array ? hexOf(value) : String(value);
        });
        if (!onRow(row)) break;
      }
      statement.finalize();
      return columns.map(({ name, types }) => ({ name, type: commonType(types) }));
    },
    // Nothing to close, since the process ends with the job.
    close: async () => undefined,
  };
}
