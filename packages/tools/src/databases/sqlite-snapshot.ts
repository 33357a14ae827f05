// SQLite makes files beside a database even to read it, so it is opened under a name in the job's own folder.
import { closeSync, constants, existsSync, openSync, readSync, statSync } from "node:fs";
import { copyFile, mkdtemp, symlink } from "node:fs/promises";
import { join } from "node:path";
import { type LocalEntry, LocalFolder } from "@coppice/machine";
import { systemCodeOf } from "@coppice/protocol";
import type { JobContext } from "../tables/jobs.ts";

const TRIES = 5;
const MAGIC = "SQLite format 3\0";
const JOURNAL_MAGIC = "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7";
const ENCODING_AT = 59;
const WAL_HEADER_BYTES = 32;

/** One character for each byte. Empty if there is no such file. */
function bytesOf(path: string, start: number, length: number): string {
  try {
    const [descriptor, bytes] = [openSync(path, "r"), Buffer.alloc(length)];
    const count = readSync(descriptor, bytes, 0, length, start);
    closeSync(descriptor);
    return bytes.toString("latin1", 0, count);
  } catch (error) {
    if (systemCodeOf(error) === "ENOENT") return "";
    throw error;
  }
}

function versionOf({ absolute }: LocalEntry): string {
  const stats = statSync(absolute, { bigint: true });
  return `${stats.ino} ${stats.size} ${stats.mtimeNs} ${bytesOf(absolute, 0, 100)}`;
}

function checkHeader({ absolute, path }: LocalEntry): void {
  const header = bytesOf(absolute, 0, 100);
  if (header && !header.startsWith(MAGIC)) throw new Error(`${path} is not a SQLite database, or it is encrypted.`);
  if (header.charCodeAt(ENCODING_AT) > 1) throw new Error(`${path} stores its text as UTF-16. Only UTF-8 is read.`);
}

/** A writer may remove a log or a journal at any time. */
async function copy(file: LocalEntry, to: string): Promise<void> {
  await copyFile(file.absolute, to, constants.COPYFILE_FICLONE).catch((error: unknown) => {
    const code = systemCodeOf(error);
    if (code !== "ENOENT") throw new Error(`${file.path} is in use, and could not be copied to be read (${code}).`);
  });
}

/** Whether the copy is whole: a log that has been started over meanwhile has a new header. */
async function copyLog(log: LocalEntry, to: string): Promise<boolean> {
  const header = bytesOf(log.absolute, 0, WAL_HEADER_BYTES);
  if (header) await copy(log, to);
  return bytesOf(log.absolute, 0, WAL_HEADER_BYTES) === header;
}

/** Whether there is a write to roll back. */
async function copyJournal(journal: LocalEntry, to: string): Promise<boolean> {
  const { length } = JOURNAL_MAGIC;
  if (bytesOf(journal.absolute, 0, length) === JOURNAL_MAGIC) await copy(journal, to);
  if (!existsSync(to)) return false;
  // Such a journal names another file, which SQLite would open and delete, wherever it lies.
  if (bytesOf(to, Math.max(0, statSync(to).size - length), length) === JOURNAL_MAGIC)
    throw new Error(
      `${journal.path} is of an unfinished write to several databases. Open it in its own program first.`,
    );
  return true;
}

/**
 * Gives `use` a path to one consistent state of the database, with what its write-ahead log has committed. No lock is
 * taken, so a writer never waits. The file is read in place, and copied only if it changes meanwhile or if a write
 * has to be rolled back.
 */
export async function withSnapshot<Result>(
  path: string,
  { root, hidden, scratch }: JobContext,
  use: (snapshot: string, isCopy: boolean) => Promise<Result>,
): Promise<Result> {
  const workspace = await LocalFolder.open({ root, hidden, isManaged: true });
  const file = await workspace.resolve(path, "read");
  const log = await workspace.resolveExactly(`${file.path}-wal`, "read");
  const journal = await workspace.resolveExactly(`${file.path}-journal`, "read");
  // This refuses a pipe, which would never open.
  await Promise.all([file, log, journal].map((each) => each.stat()));
  checkHeader(file);

  for (let attempt = 0; attempt < TRIES; attempt++) {
    const snapshot = join(await mkdtemp(join(scratch, "sqlite-")), "db");
    const before = versionOf(file);
    if (!(await copyLog(log, `${snapshot}-wal`))) continue;
    if ((await copyJournal(journal, `${snapshot}-journal`)) || attempt > 0 || process.platform === "win32") {
      await copy(file, snapshot);
      if (versionOf(file) === before) return use(snapshot, true);
    } else {
      await symlink(file.absolute, snapshot);
      const result = use(snapshot, false);
      // A failure too may come of a change.
      await result.catch(() => undefined);
      if (versionOf(file) === before) return result;
    }
  }
  throw new Error(`${file.path} kept changing while it was read. Try again when less is being written to it.`);
}
