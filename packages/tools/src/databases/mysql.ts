import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { systemCodeOf, type Table } from "@coppice/protocol";
import type * as Mysql from "mysql2";
import { CONNECT_SECONDS, type Connection, connectionFailure, hexOf, LOCK_SECONDS, type OnRow } from "./connection.ts";
import { checkGrants, checkStatement } from "./mysql-guard.ts";

const { default: mysql } = await import("mysql2");

const { Types } = mysql;
const BINARY_CHARSET = 63;
const UNSIGNED_FLAG = 32;
const TYPES = new Map([
  ...[Types.TINY, Types.SHORT, Types.INT24, Types.YEAR].map((type) => [type, "INTEGER"] as const),
  [Types.LONG, "BIGINT"],
  [Types.LONGLONG, "BIGINT"],
  [Types.BIT, "UBIGINT"],
  [Types.FLOAT, "FLOAT"],
  [Types.DOUBLE, "DOUBLE"],
  [Types.NEWDECIMAL, "DECIMAL"],
  [Types.DATE, "DATE"],
  [Types.TIME, "TIME"],
  [Types.DATETIME, "TIMESTAMP"],
  [Types.TIMESTAMP, "TIMESTAMPTZ"],
  [Types.JSON, "JSON"],
  [Types.NULL, "VARCHAR"],
]);

const TABLES = `select table_name as name, if(table_type like '%VIEW', 'view', 'table') as kind, table_rows as estimated_rows
  from information_schema.tables where table_schema = database() order by 2, 1`;

function typeOf({ columnType = -1, characterSet, flags, extendedFormat }: Mysql.FieldPacket): string {
  if (extendedFormat === "json") return "JSON";
  if (columnType === Types.LONGLONG && Number(flags) & UNSIGNED_FLAG) return "UBIGINT";
  return TYPES.get(columnType) ?? (characterSet === BINARY_CHARSET ? "BLOB" : "VARCHAR");
}

function decoderOf(field: Mysql.FieldPacket): (bytes: Buffer) => string {
  if (field.columnType === Types.BIT) return (bytes) => String(BigInt(`0x0${bytes.toString("hex")}`));
  return typeOf(field) === "BLOB" ? hexOf : String;
}

/** The modes and the default are those of MySQL's own client. MySQL 8 takes no password without TLS. */
function tlsOf(parameters: URLSearchParams): { ssl?: Mysql.SslOptions; isOptional: boolean } {
  const caFile = parameters.get("ssl-ca");
  const mode = parameters.get("ssl-mode")?.toUpperCase() ?? (caFile ? "VERIFY_CA" : "PREFERRED");
  // A misspelt TLS option must not silently mean no encryption.
  const isMisspelt = [...parameters.keys()].some((name) => /ssl|tls/i.test(name) && !/^ssl-(mode|ca)$/.test(name));
  if (isMisspelt || !/^(DISABLED|PREFERRED|REQUIRED|VERIFY_CA|VERIFY_IDENTITY)$/.test(mode))
    throw new Error("For TLS, the URL takes ssl-ca, and ssl-mode=DISABLED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY.");
  const ca = caFile ? readFileSync(caFile) : undefined;
  const ssl = { ca, rejectUnauthorized: mode.startsWith("VERIFY"), verifyIdentity: mode === "VERIFY_IDENTITY" };
  return { ssl: mode === "DISABLED" ? undefined : ssl, isOptional: mode === "PREFERRED" };
}

/** The driver is not given the URL, since it would take any option from that, such as `multipleStatements`. */
async function logIn(address: URL, ssl?: Mysql.SslOptions): Promise<Mysql.Connection> {
  const { hostname, port, username, password, pathname } = address;
  const client = mysql.createConnection({
    host: hostname.replace(/^\[|\]$/g, ""),
    port: Number(port || 3306),
    user: decodeURIComponent(username),
    password: decodeURIComponent(password),
    database: decodeURIComponent(pathname.slice(1)),
    ssl,
    charset: "utf8mb4",
    connectTimeout: CONNECT_SECONDS * 1000,
    flags: ["-LOCAL_FILES"],
  });
  // Ignored here, since the running query gets the error too.
  client.on("error", () => undefined);
  await promisify(client.connect.bind(client))();
  return client;
}

function connect(address: URL): Promise<Mysql.Connection> {
  const { ssl, isOptional } = tlsOf(address.searchParams);
  return logIn(address, ssl)
    .catch((error: unknown) =>
      isOptional && systemCodeOf(error) === "HANDSHAKE_NO_SSL_SUPPORT" ? logIn(address) : Promise.reject(error),
    )
    .catch((error: unknown) => Promise.reject(connectionFailure(error)));
}

export async function openMysql(url: string, seconds: number): Promise<Connection> {
  const address = new URL(url);
  const client = await connect(address);
  const quote = (name: string): string => mysql.escapeId(name, true);
  const texts = async (sql: string): Promise<string[]> => {
    const [rows] = await client.promise().query<Mysql.RowDataPacket[]>({ sql, rowsAsArray: true });
    return rows.map((row) => String(row[0]));
  };
  checkGrants(await texts("show grants"), quote(client.config.database ?? ""));
  const isMariadb = /mariadb/i.test((await texts("select version()")).join());
  const limit = Math.ceil(seconds) + 1;
  const timeLimit = isMariadb ? `max_statement_time = ${limit}` : `max_execution_time = ${limit * 1000}`;
  await client.promise().query(`set ${timeLimit}, lock_wait_timeout = ${LOCK_SECONDS}, time_zone = '+00:00'`);
  await client.promise().query("set session transaction read only");
  await client.promise().query("start transaction read only");

  let isBusy = false;
  const stream = (sql: string, onRow: OnRow): Promise<Table["columns"]> =>
    new Promise((resolve, reject) => {
      let columns: Table["columns"] = [];
      let decoders: ReturnType<typeof decoderOf>[] = [];
      let isWanted = true;
      isBusy = true;
      // A lost connection is reported only on the client, not on the query.
      client.once("error", reject);
      client
        .query({ sql, rowsAsArray: true, typeCast: false })
        .on("fields", (fields: Mysql.FieldPacket[] = []) => {
          columns = fields.map((field) => ({ name: field.name, type: typeOf(field) }));
          decoders = fields.map(decoderOf);
        })
        .on("result", (row: (Buffer | null)[]) => {
          isWanted &&= onRow(decoders.map((decode, index) => (row[index] ? decode(row[index]) : null)));
          if (!isWanted) resolve(columns);
        })
        .on("error", reject)
        .on("end", () => {
          isBusy = false;
          resolve(columns);
        });
    });

  return {
    tablesSql: TABLES,
    describeSql: (table) => `describe ${table}`,
    quote,
    async read(sql, onRow, most) {
      const statement = checkStatement(sql);
      await client.promise().query(`set sql_select_limit = ${most ?? "default"}`);
      return stream(statement, onRow);
    },
    async close() {
      if (!isBusy) return client.promise().end();
      // Only another connection can end a query.
      client.pause();
      const other = (await connect(address)).promise();
      await other.query(`kill ${client.threadId}`).finally(() => other.end());
    },
  };
}
