import * as z from "zod";

export const DatabaseEngine = z.enum(["PostgreSQL", "MySQL"]);
export type DatabaseEngine = z.infer<typeof DatabaseEngine>;

/** With no dot and no slash, so that it is not taken for a file's path. */
export const DatabaseName = z
  .string()
  .regex(/^\p{L}[\p{L}\p{N}_-]{0,39}$/u, "must be a letter, and then up to 39 letters, digits, - or _");

export function engineOf(url: string): DatabaseEngine {
  return /^postgres/i.test(url) ? "PostgreSQL" : "MySQL";
}

function isDatabaseUrl(text: string): boolean {
  try {
    const { protocol, username, hostname, pathname, hash } = new URL(text);
    decodeURIComponent(text);
    const isComplete = username && hostname && /^\/[^/@]+$/.test(pathname) && !hash;
    return /^(postgres(ql)?|mysql|mariadb):$/.test(protocol) && Boolean(isComplete);
  } catch {
    return false;
  }
}

export const DatabaseUrl = z
  .string()
  .trim()
  .max(4096)
  .refine(
    isDatabaseUrl,
    "must be like postgres://user:password@host/database or mysql://user:password@host/database. In a password, write # / ? and % as %23 %2F %3F and %25",
  );

/** A database server that the agent can query. Its URL is never sent. */
export const DatabaseInfo = z.object({
  name: z.string(),
  engine: DatabaseEngine.optional(),
  source: z.enum(["file", "page"]),
  problem: z.string().optional().describe("Why it has no URL, and so no engine."),
});
export type DatabaseInfo = z.infer<typeof DatabaseInfo>;

/** Whether a file's name says that it is a SQLite database. */
export function isSqlitePath(path: string): boolean {
  return /\.(db3?|sqlite3?)$/i.test(path);
}

/** The passwords in a database's URL, as they are written and as they are sent. */
export function passwordsIn(url: string): string[] {
  const { password, searchParams } = new URL(url);
  return [password, decodeURIComponent(password), ...searchParams.getAll("password")].filter(Boolean);
}
