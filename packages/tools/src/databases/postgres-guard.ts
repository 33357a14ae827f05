// Guards against what a read-only transaction does not stop in PostgreSQL: privileged accounts, and functions with
// effects.
import escapeRegExp from "escape-string-regexp";
import type { Client } from "pg";
import { accountRefusal, refusal } from "./connection.ts";

/** Membership counts at any depth, inherited or not. The account itself comes first. */
const MIGHTY_ROLES = `select rolname as name, rolname = session_user as "isOwn", rolsuper as "isSuperuser",
    pg_catalog.quote_ident(pg_catalog.current_database()) as database
  from pg_catalog.pg_roles
  where pg_catalog.pg_has_role(session_user, oid, 'member') and (rolsuper or rolreplication or rolname in
    ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program', 'pg_signal_backend'))
  order by 2 desc, 3 desc, 1 limit 1`;

export async function checkAccount(client: Client): Promise<void> {
  type Role = { name: string; isOwn: string; isSuperuser: string; database: string };
  const [role] = (await client.query<Role>(MIGHTY_ROLES)).rows;
  if (!role) return;
  const own = role.isSuperuser === "true" ? "it is a superuser" : "it may replicate";
  throw accountRefusal(role.isOwn === "true" ? own : `it is a member of ${role.name}`, [
    "CREATE ROLE coppice_reader LOGIN PASSWORD 'choose one';",
    `GRANT CONNECT ON DATABASE ${role.database} TO coppice_reader;`,
    "GRANT USAGE ON SCHEMA public TO coppice_reader;",
    "GRANT SELECT ON ALL TABLES IN SCHEMA public TO coppice_reader;",
  ]);
}

/**
 * PostgreSQL marks every function with effects as VOLATILE. Of its built-in ones, those that only return a time, a
 * random value or a size are allowed. The extensions tablefunc and xml2 have STABLE ones that run a text as SQL.
 */
const SUSPECTS = `select distinct proname as name from pg_catalog.pg_proc
  where pg_catalog.strpos(pg_catalog.lower($1), pg_catalog.lower(pg_catalog.replace(proname, '"', '""'))) > 0
    and (provolatile = 'v' or proname ~ '^(crosstab[2-4]?|connectby|xpath_table)$')
    and prorettype not in ('pg_catalog.trigger'::regtype, 'pg_catalog.tsm_handler'::regtype)
    and not (pronamespace = 'pg_catalog'::regnamespace and proname ~ $2)`;
const HARMLESS = `^(${[
  "random(_normal)?|gen_random_uuid|uuidv[47]|array_(sample|shuffle)|clock_timestamp|timeofday|pg_sleep(_for|_until)?",
  "pg_[a-z_]+_size|pg_is_in_recovery|pg_blocking_pids|pg_partition_(tree|ancestors)|pg_(current|last)_(wal|xact)_[a-z_]+",
].join("|")})$`;
/** A longer name is cut to 63 bytes, at the start of a character. */
const MAY_BE_CUT = 60;

/**
 * Whether the SQL may call the function, as `f(x)` or as `x.f`. Strings and comments are searched too, since parsing
 * them differently from the server would open a bypass.
 */
function mayCall(sql: string, name: string): boolean {
  const word = escapeRegExp(name.replaceAll('"', '""'));
  const comment = String.raw`--|/\*`;
  const call = String.raw`(?<![a-z_])${word}"?\s*(\(|${comment})|\.\s*("?${word}(?!\w)|${comment})`;
  return Buffer.byteLength(name) >= MAY_BE_CUT || new RegExp(call, "i").test(sql);
}

/** The database's own views and functions that a text may name. */
const DEFINITIONS = `select name, case kind when 'v' then pg_catalog.pg_get_viewdef(oid) else pg_catalog.pg_get_functiondef(oid) end as text
  from (select oid, relname as name, 'v' as kind from pg_catalog.pg_class where relkind = 'v'
    union all select oid, proname, 'f' from pg_catalog.pg_proc where prokind = 'f' and probin is null) as named
  where oid >= 16384 and pg_catalog.strpos(pg_catalog.lower($1), pg_catalog.lower(pg_catalog.replace(name, '"', '""'))) > 0`;
/** These act outside the transaction, or make it writable, so no rollback takes back what they do. */
const WAYS_OUT =
  /\b(?:dblink\w*|pg_(?:terminate|cancel)_backend|pg_stat_reset\w*|pg_reload_conf|lo_export)(?="?\s*\()|\btransaction_read_only\b(?<!current_setting\('\w+)/i;

/** Follows views and functions to any depth. A read-only transaction stops all else that they might do. */
async function checkDefinitions(client: Client, sql: string): Promise<void> {
  const seen = new Set<string>();
  for (let texts = sql; texts; ) {
    const { rows } = await client.query<{ name: string; text: string }>(DEFINITIONS, [texts]);
    const named = rows.filter(
      ({ name, text }) =>
        !seen.has(text) && new RegExp(`(?<![a-z_])${escapeRegExp(name.replaceAll('"', '""'))}(?!\\w)`, "i").test(texts),
    );
    for (const { name, text } of named) {
      const [way] = WAYS_OUT.exec(text) ?? [];
      if (way)
        throw refusal(`${name} is refused: it uses ${way}, which may change something, and a query may only read.`);
      seen.add(text);
    }
    texts = named.map(({ text }) => text).join("\n");
  }
}

export async function checkFunctions(client: Client, sql: string): Promise<void> {
  if (/u&"/i.test(sql)) throw refusal('A name written as U&"…" is refused. Write its characters as they are.');
  const { rows } = await client.query<{ name: string }>(SUSPECTS, [sql, HARMLESS]);
  const called = rows.find(({ name }) => mayCall(sql, name));
  if (called) {
    const remedy = "If it only reads, its owner can mark it STABLE.";
    throw refusal(`${called.name}() is refused: it may change something, and a query may only read. ${remedy}`);
  }
  await checkDefinitions(client, sql);
}
