import { once } from "node:events";
import { messageOf } from "@coppice/protocol";
import type * as Pg from "pg";
import type { TextRow } from "../tables/first-rows.ts";
import {
  CONNECT_SECONDS,
  type Connection,
  connectionFailure,
  LOCK_SECONDS,
  type OnRow,
  refusal,
} from "./connection.ts";
import { checkAccount, checkFunctions } from "./postgres-guard.ts";

const { default: pg } = await import("pg");

const BATCH_ROWS = 10_000;
const { builtins } = pg.types;
const TYPES = new Map<number, string>([
  [builtins.BOOL, "BOOLEAN"],
  [builtins.BYTEA, "BLOB"],
  [builtins.INT2, "SMALLINT"],
  [builtins.INT4, "INTEGER"],
  [builtins.INT8, "BIGINT"],
  [builtins.FLOAT4, "FLOAT"],
  [builtins.FLOAT8, "DOUBLE"],
  [builtins.NUMERIC, "DECIMAL"],
  [builtins.DATE, "DATE"],
  [builtins.TIME, "TIME"],
  [builtins.TIMESTAMP, "TIMESTAMP"],
  [builtins.TIMESTAMPTZ, "TIMESTAMPTZ"],
  [builtins.JSON, "JSON"],
  [builtins.JSONB, "JSON"],
  [builtins.UUID, "UUID"],
]);

const TABLES = `select c.oid::regclass::text as name, case when relkind in ('v', 'm') then 'view' else 'table' end as kind,
    case when reltuples > 0 then reltuples::bigint end as estimated_rows
  from pg_class c join pg_namespace n on n.oid = relnamespace
  where relkind in ('r', 'p', 'f', 'v', 'm') and not relispartition and nspname !~ '^(pg_|information_schema$)'
    and has_schema_privilege(n.oid, 'usage') and has_any_column_privilege(c.oid, 'select')
  order by 2, 1`;

function describeSql(table: string): string {
  return `select attname as name, format_type(atttypid, atttypmod) as type, concat_ws('; ',
      case when attnotnull then 'NOT NULL' end,
      (select string_agg(pg_get_constraintdef(oid), '; ') from pg_constraint
        where conrelid = attrelid and conkey[1] = attnum and contype in ('p', 'f', 'u')),
      col_description(attrelid, attnum)) as notes
    from pg_attribute where attrelid = ${pg.escapeLiteral(table)}::regclass and attnum > 0 and not attisdropped
    order by attnum`;
}

/** Every value stays the server's own text. */
function getTypeParser(type: number): (text: string) => string {
  return type === builtins.BOOL ? (text) => String(text === "t") : (text) => text;
}

/** The settings are local to the transaction, so none stays behind in a pooler's connection. */
function beginning(seconds: number): string {
  const settings = [
    `statement_timeout = '${seconds + 1}s'`,
    `idle_in_transaction_session_timeout = '${seconds}s'`,
    `lock_timeout = '${LOCK_SECONDS}s'`,
    ...["TimeZone = 'UTC'", "DateStyle = 'ISO'", "bytea_output = 'hex'", "extra_float_digits = 3"],
  ];
  return `begin read only; ${settings.map((setting) => `set local ${setting};`).join(" ")}`;
}

function explain(error: unknown, sql: string): Error {
  const { code, hint }: Partial<Pg.DatabaseError> = error instanceof pg.DatabaseError ? error : {};
  const isOtherStatement = code === "42601" && !/^\s*(select|with|values|table|\(|--|\/\*)/i.test(sql);
  if (isOtherStatement || /DECLARE CURSOR|multiple commands/.test(messageOf(error)))
    return refusal("A query is one SELECT that only reads, `show tables` or `describe TABLE`.");
  return new Error([messageOf(error), hint].filter(Boolean).join("\n"));
}

/** The driver has all this, but its types do not say so. */
type Cancellable = Pg.Client & { processID: number; secretKey: number };
type Canceller = Pg.Connection & {
  connect(port: number | string, host?: string): void;
  cancel(id: number, key: number): void;
};

/** Cancels the query with the protocol's cancel request, which needs no second login. */
async function cancel({ host, port, processID, secretKey }: Cancellable): Promise<void> {
  const line = new pg.Connection() as Canceller;
  if (host.startsWith("/")) line.connect(`${host}/.s.PGSQL.${port}`);
  else line.connect(port, host);
  await once(line, "connect");
  line.cancel(processID, secretKey);
  await once(line, "end");
}

async function logIn(url: string, sslmode: string | null): Promise<Pg.Client> {
  const address = new URL(url);
  // So that sslmode means what it does to psql.
  address.searchParams.set("uselibpqcompat", "true");
  if (sslmode) address.searchParams.set("sslmode", sslmode);
  const client = new pg.Client({
    connectionString: address.href,
    connectionTimeoutMillis: CONNECT_SECONDS * 1000,
    application_name: "coppice",
    types: { getTypeParser } as Pg.CustomTypesConfig,
  });
  // Ignored here, since the running query gets the error too.
  client.on("error", () => undefined);
  await client.connect();
  return client;
}

/** As psql does, it takes TLS where the server has it, unless the URL says otherwise. */
function connect(url: string): Promise<Pg.Client> {
  const { searchParams } = new URL(url);
  const isChosen = [...searchParams.keys()].some((name) => name.startsWith("ssl"));
  const mode = isChosen ? searchParams.get("sslmode") : "prefer";
  return logIn(url, mode)
    .catch((error: unknown) =>
      mode === "prefer" && /does not support SSL/.test(messageOf(error))
        ? logIn(url, "disable")
        : Promise.reject(error),
    )
    .catch((error: unknown) => Promise.reject(connectionFailure(error)));
}

export async function openPostgres(url: string, seconds: number): Promise<Connection> {
  const client = await connect(url);
  await client.query(beginning(Math.ceil(seconds)));
  // After this first query, the transaction can no longer be made writable.
  await checkAccount(client);

  let isBusy = false;
  /** Rows are handed on as they arrive, and not kept. */
  const fetch = (count: number, onRow: OnRow): Promise<{ fields: Pg.FieldDef[]; hasMore: boolean }> =>
    new Promise((resolve, reject) => {
      const query = new pg.Query({ text: `fetch ${count} from result`, rowMode: "array" } as Pg.QueryArrayConfig);
      let isWanted = true;
      query.on("row", (row, result) => {
        isWanted &&= onRow(row as TextRow);
        if (!isWanted) resolve({ fields: result?.fields ?? [], hasMore: false });
      });
      query.on("end", ({ fields, rowCount }) => {
        isBusy = false;
        resolve({ fields, hasMore: rowCount === count });
      });
      query.on("error", reject);
      isBusy = true;
      client.query(query);
    });

  async function read(sql: string, onRow: OnRow, most = BATCH_ROWS): ReturnType<Connection["read"]> {
    await checkFunctions(client, sql);
    await client.query("close all");
    isBusy = true;
    // A cursor takes nothing but a query, and the extended protocol only one statement.
    await client.query({ text: `declare result no scroll cursor for ${sql}`, queryMode: "extended" } as Pg.QueryConfig);
    for (;;) {
      const { fields, hasMore } = await fetch(Math.min(most, BATCH_ROWS), onRow);
      if (!hasMore) return fields.map(({ name, dataTypeID }) => ({ name, type: TYPES.get(dataTypeID) ?? "VARCHAR" }));
    }
  }

  return {
    tablesSql: TABLES,
    describeSql,
    quote: (table) => table,
    read: (sql, onRow, most) =>
      read(sql, onRow, most).catch((error: unknown) => {
        isBusy = false;
        throw explain(error, sql);
      }),
    async close() {
      if (isBusy) await cancel(client as Cancellable).catch(() => undefined);
      else await client.query("rollback").catch(() => undefined);
      await client.end();
    },
  };
}
