import { CoppiceError } from "@coppice/protocol";
import { NEWER_VERSION, newerVersion, RIGHTS_ADVICE } from "./failures.ts";
import { MIGRATIONS } from "./migrations.ts";

export type Query = <Row = Record<string, unknown>>(text: string, values?: unknown[]) => Promise<Row[]>;

const OLDEST_RELEASE = 14;

/** Each connection says which version its server knows. */
export const INTRODUCTION = `set coppice.version = ${MIGRATIONS.length}`;

// A schema that the administrator has made is used as it is: "if not exists" would ask for the right to make one.
const SET_UP = `
  do $$ begin if to_regnamespace('coppice') is null then create schema coppice; end if; end $$;
  create table coppice.migrations (version integer primary key, applied_at timestamptz not null default now());
  create function coppice.refuse_older() returns trigger language plpgsql as $$ begin
    if nullif(current_setting('coppice.version', true), '')::integer < (select max(version) from coppice.migrations) then
      raise 'The database was set up by a newer Coppice' using errcode = '${NEWER_VERSION}';
    end if;
    return null;
  end $$`;

/** Stops a server that is still running from writing to any table after a newer version has migrated. */
const GUARD_TABLES = `
  do $$ declare name regclass; begin
    for name in select oid from pg_class where relnamespace = 'coppice'::regnamespace and relkind = 'r'
      and not exists (select from pg_trigger where tgrelid = pg_class.oid and tgname = 'refuse_older')
    loop
      execute format('create trigger refuse_older before insert or update or delete on %s
        execute function coppice.refuse_older()', name);
    end loop;
  end $$`;

const FACTS = `
  select current_setting('server_encoding') as encoding, current_setting('server_version_num')::integer / 10000 as release,
    exists (select from pg_tables where schemaname = 'coppice' and tablename = 'migrations') as "isSetUp",
    coalesce(has_schema_privilege(to_regnamespace('coppice'), 'create'), has_database_privilege(current_database(), 'create')) as "mayCreate"`;

interface Facts {
  encoding: string;
  release: number;
  isSetUp: boolean;
  mayCreate: boolean;
}

function problemOf({ encoding, release, isSetUp, mayCreate }: Facts): string | undefined {
  if (release < OLDEST_RELEASE)
    return `The database is PostgreSQL ${release}, and Coppice needs ${OLDEST_RELEASE} or newer.`;
  if (encoding !== "UTF8")
    return `The database's encoding is ${encoding}, and Coppice needs UTF8. Make one with: createdb -E UTF8 -T template0 coppice`;
  return isSetUp || mayCreate ? undefined : `Coppice may not make its tables in the database. ${RIGHTS_ADVICE}`;
}

/** How many migrations the database has had. Throws if this Coppice cannot use it. */
export async function checkedVersion(query: Query): Promise<number> {
  const [found] = await query<Facts>(FACTS);
  const problem = found && problemOf(found);
  if (problem) throw new CoppiceError("invalid_request", problem);
  if (!found?.isSetUp) return 0;
  const [last] = await query<{ version: number }>("select max(version) as version from coppice.migrations");
  const version = last?.version ?? 0;
  if (version > MIGRATIONS.length) throw newerVersion();
  return version;
}

/** Call it inside a transaction. If servers start together, one migrates while the others wait. */
export async function migrate(query: Query): Promise<void> {
  await query("select pg_advisory_xact_lock(hashtextextended('coppice.migrations', 0))");
  const version = await checkedVersion(query);
  if (version === MIGRATIONS.length) return;
  if (version === 0) await query(SET_UP);
  for (const [index, step] of MIGRATIONS.slice(version).entries()) {
    await query(step);
    await query("insert into coppice.migrations (version) values ($1)", [version + index + 1]);
  }
  await query(GUARD_TABLES);
}
