// SQLite makes files beside a database even to read it, so it is opened under a name in the job's own folder.
import { closeSync, constants, openSync, readSync, statSync } from "node:fs";
import { copyFile, mkdtemp, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type LocalEntry, LocalFolder } from "@coppice/machine";
import { systemCodeOf } from "@coppice/protocol";
import type { JobContext } from "../tables/jobs.ts";
import { LOCK_SECONDS } from "./connection.ts";

const PAUSE_MS = 250;
const MAGIC = "SQLite format 3\0";
const JOURNAL_MAGIC = "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7";
const ENCODING_AT = 59;
const WAL_HEADER_BYTES = 32;

/** The first bytes, one character for each. Empty if there is no such file. */
function headOf({ absolute }: LocalEntry, length: number): string {
  try {
    const [descriptor, bytes] = [openSync(absolute, "r"), Buffer.alloc(length)];
    const count = readSync(descriptor, bytes, 0, length, 0);
    closeSync(descriptor);
    return bytes.toString("latin1", 0, count);
  } catch (error) {
    if (systemCodeOf(error) === "ENOENT") return "";
    throw error;
  }
}

function versionOf(file: LocalEntry): string {
  const stats = statSync(file.absolute, { bigint: true });
  return `${stats.ino} ${stats.size} ${stats.mtimeNs} ${headOf(file, 100)}`;
}

function checkHeader(file: LocalEntry): void {
  const { path } = file;
  const header = headOf(file, 100);
  if (header && !header.startsWith(MAGIC)) throw new Error(`${path} is not a SQLite database, or it is encrypted.`);
  if (header.charCodeAt(ENCODING_AT) > 1) throw new Error(`${path} stores its text as UTF-16. Only UTF-8 is read.`);
}

/** A writer may remove its log at any time. */
async function copy(file: LocalEntry, to: string): Promise<void> {
  await copyFile(file.absolute, to, constants.COPYFILE_FICLONE).catch((error: unknown) => {
    const code = systemCodeOf(error);
    if (code !== "ENOENT") throw new Error(`${file.path} is in use, and could not be copied to be read (${code}).`);
  });
}

/** Whether the copy is whole: a log that has been started over meanwhile has a new header. */
async function copyLog(log: LocalEntry, to: string): Promise<boolean> {
  const header = headOf(log, WAL_HEADER_BYTES);
  if (header) await copy(log, to);
  return headOf(log, WAL_HEADER_BYTES) === header;
}

/**
 * Gives `use` a path to one consistent state of the database, with what its write-ahead log has committed. No lock is
 * taken, so a writer never waits. The file is read in place, and copied only if it changes meanwhile.
 */
export async function withSnapshot<Result>(
  path: string,
  { root, hidden, scratch }: JobContext,
  use: (snapshot: string) => Promise<Result>,
): Promise<Result> {
  const workspace = await LocalFolder.open({ root, hidden, isManaged: true });
  const file = await workspace.resolve(path, "read");
  const log = await workspace.resolveExactly(`${file.path}-wal`, "read");
  const journal = await workspace.resolveExactly(`${file.path}-journal`, "read");
  // `stat` refuses a pipe, which would block forever when opened.
  await Promise.all([file, log, journal].map((each) => each.stat()));
  checkHeader(file);

  // Windows lets few users make a link.
  let mustCopy = process.platform === "win32";
  let hasJournal = false;
  for (let waited = 0; waited < LOCK_SECONDS * 1000; waited += PAUSE_MS) {
    if (waited) await setTimeout(PAUSE_MS);
    const folder = await mkdtemp(join(scratch, "sqlite-"));
    const snapshot = join(folder, "db");
    const before = versionOf(file);
    // While a rollback journal exists, the file may hold half of a write.
    hasJournal = headOf(journal, JOURNAL_MAGIC.length) === JOURNAL_MAGIC;
    if (hasJournal || !(await copyLog(log, `${snapshot}-wal`))) continue;
    if (mustCopy) {
      await copy(file, snapshot);
      if (versionOf(file) === before) return use(snapshot);
    } else {
      await symlink(file.absolute, snapshot);
      const result = use(snapshot);
      // A failure may also be caused by a concurrent change, so check for one before throwing.
      await result.catch(() => undefined);
      if (versionOf(file) === before) return result;
      mustCopy = true;
    }
    await rm(folder, { recursive: true });
  }
  throw new Error(
    hasJournal
      ? `${file.path} has a write that is unfinished. Try again later, or if its program crashed, start that first.`
      : `${file.path} kept changing while it was read. Try again when less is being written to it.`,
  );
}
