// In MySQL, a read-only transaction does not restrain an account that may write, so its privileges are checked instead.
import { accountRefusal, refusal } from "./connection.ts";

const READING = /^(USAGE|SELECT|SHOW [A-Z ]+|SHOW_ROUTINE|PROCESS|REPLICATION CLIENT|[A-Z]+ MONITOR)$/;
const QUOTED = /`(?:[^`]|``)*`|'(?:[^']|'')*'|"(?:[^"]|"")*"/g;

/** What a line of SHOW GRANTS allows beyond reading. A role has lines of its own while it is active. */
function excessIn(grant: string): string[] {
  const bare = grant.replace(QUOTED, "_").replace(/\s*\([^)]*\)/g, "");
  const privileges = /^GRANT (.+?) ON /.exec(bare)?.[1]?.split(/,\s*/) ?? [];
  const excess = privileges.filter((privilege) => !READING.test(privilege));
  if (bare.includes("WITH GRANT OPTION")) excess.push("GRANT OPTION");
  return excess.length && bare.endsWith(" TO PUBLIC") ? [`${excess[0]} (as all have, through PUBLIC)`] : excess;
}

/** The lines themselves are never shown, since they may hold the password's hash. `database` is quoted. */
export function checkGrants(grants: string[], database: string): void {
  const excess = [...new Set(grants.flatMap(excessIn))];
  if (excess.length === 0) return;
  throw accountRefusal(`it has ${excess.slice(0, 4).join(", ")}${excess.length > 4 ? " and more" : ""}`, [
    "CREATE USER coppice_reader IDENTIFIED BY 'choose one';",
    `GRANT SELECT, SHOW VIEW ON ${database}.* TO coppice_reader;`,
  ]);
}

const LEADING_COMMENTS = /^(?:\s|(?:--\s|#)[^\n]*\n|\/\*(?!M?!).*?\*\/)*/s;
const QUERY = /^(\(|(select|with|table|values|explain|desc|describe)\s|select\W)/i;
const SHOW = /^show\s+((full\s+)?(tables|columns)|index(es)?|keys|databases|table\s+status|create\s+(table|view))\b/i;
/** These need no privilege: locks that others would wait for, and plug-ins that reach outside. */
const EFFECTS =
  /(?<![a-z_])(get_lock|service_get_\w+_locks|sys_exec|sys_eval|spider_\w*direct_sql)\b|\b(lock\b[^;]{1,200}\bshare\b[^;]{1,200}\bmode|for\s+share)\b/i;

/**
 * The statement to send, which is sure to begin as a query. Even an account that only reads may otherwise end its other
 * sessions, change its password or take on a role.
 */
export function checkStatement(sql: string): string {
  const statement = sql.replace(LEADING_COMMENTS, "");
  if (!QUERY.test(statement) && !SHOW.test(statement))
    throw refusal("A query is one SELECT or EXPLAIN that only reads, `show tables` or `describe TABLE`.");
  const [effect] = EFFECTS.exec(statement) ?? [];
  if (effect) throw refusal(`${effect} is refused: it does more than read.`);
  return statement;
}
