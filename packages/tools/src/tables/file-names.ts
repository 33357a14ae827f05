import type { DatabaseJob, QueryJob } from "./jobs.ts";

const SQLITE_ENDINGS = ["", "-wal", "-shm", "-journal"];
/** Comments come first, since a quote in one opens nothing. */
const TOKEN =
  /--.*|\/\*[\s\S]*?\*\/|'((?:[^']|'')*)'|"((?:[^"]|"")*)"((?:\.\w+)*)|\$(\w*)\$([\s\S]*?)\$\4\$|([\p{L}\p{N}_]+(?:\.[\p{L}\p{N}_]+)+)/gu;

/** Every text in a job that may name a file, found without a parser. A remote machine is asked for just these. */
export function namesIn(job: (QueryJob & { database?: undefined }) | DatabaseJob): string[] {
  const { database } = job;
  if (database) return "path" in database ? SQLITE_ENDINGS.map((ending) => database.path + ending) : [];
  if (job.type === "preview") return [job.path];
  const names = [...job.sql.matchAll(TOKEN)].map(
    ([, single, double, ending = "", , dollars, bare]) =>
      single?.replaceAll("''", "'") ?? (double && double.replaceAll('""', '"') + ending) ?? dollars ?? bare,
  );
  return [...new Set(names.flatMap((name) => (name && name.length < 4096 ? name : [])))];
}
