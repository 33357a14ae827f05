// Keeps a sandbox within its limits by measuring it. The kernel's own limits do not serve: cgroups need rights that a
// user may lack, root is exempt from the limit on processes, and those on memory count one process or break Node.

import { statfsSync } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { sumOf } from "@coppice/protocol";
import type { Limits } from "./messages.ts";
import { killCommandOf, livingProcesses, type Process, processIds, readOrEmpty } from "./process-tree.ts";

type Limit = keyof Limits;

const EVERY_MS = 100;
/** Measuring takes at most this share of the time. */
const MOST_SHARE = 0.05;
/** A fall in free space prompts a measurement, but space freed elsewhere can hide that. So it also measures this often. */
const LONGEST_UNMEASURED_MS = 10_000;
const MB = 2 ** 20;
const SCRATCH = ["/tmp", "/dev/shm"];

function bytesIn(path: string, fields: RegExp): number | undefined {
  const found = [...readOrEmpty(path).matchAll(fields)];
  return found.length ? sumOf(found, ([, kilobytes]) => Number(kilobytes) * 1024) : undefined;
}

/** Quick, but counts a page again for each process that shares it. Files that are mapped do not count. */
const roughMemory = (id: number): number =>
  bytesIn(`/proc/${id}/status`, /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm) ?? 0;
const exactMemory = (id: number): number =>
  bytesIn(`/proc/${id}/smaps_rollup`, /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)/gm) ?? roughMemory(id);

/** The sandbox's first process and the supervisor belong to no command. */
const belongsToCommand = (id: number): boolean => id !== 1 && id !== process.pid;

const commandProcesses = (): Process[] => livingProcesses().filter(({ id }) => belongsToCommand(id));
const withZombies = ({ zombies }: Process): number => 1 + zombies;
const commandOf = ({ tag, session }: Process): string | number => tag ?? session;

/** Ends the command that uses the most, whether it is running or has left processes behind. */
function endHeaviest(weigh: (process: Process) => number): void {
  const totals = new Map<string | number, { member: Process; weight: number }>();
  for (const member of commandProcesses()) {
    const command = commandOf(member);
    totals.set(command, { member, weight: (totals.get(command)?.weight ?? 0) + weigh(member) });
  }
  const [heaviest] = [...totals.values()].sort((a, b) => b.weight - a.weight);
  if (heaviest) killCommandOf(heaviest.member);
}

/**
 * Mounts below the scratch folders, such as a workspace in `/tmp`, do not count towards their size. Paths are latin1.
 */
function otherMounts(): Set<string> {
  const decode = (path: string): string =>
    path.replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
  const paths = [...readOrEmpty("/proc/self/mounts").matchAll(/^\S+ (\S+)/gm)].map(([, path = ""]) => decode(path));
  return new Set(paths.filter((path) => !SCRATCH.includes(path)));
}

async function diskUse(path: Buffer, mounts: Set<string>, seen: Set<number>): Promise<number> {
  if (mounts.has(path.toString("latin1"))) return 0;
  const stats = await lstat(path).catch(() => undefined);
  if (!stats || seen.has(stats.ino)) return 0;
  if (stats.nlink > 1 && stats.isFile()) seen.add(stats.ino);
  let bytes = stats.blocks * 512;
  for (const name of stats.isDirectory() ? await readdir(path, "buffer").catch(() => []) : [])
    bytes += await diskUse(Buffer.concat([path, Buffer.from("/"), name]), mounts, seen);
  return bytes;
}

async function measureScratch(): Promise<{ bytes: number; free: number; at: number }> {
  const [free, mounts] = [freeSpace(), otherMounts()];
  const sizes = await Promise.all(SCRATCH.map((path) => diskUse(Buffer.from(path), mounts, new Set())));
  return { bytes: sumOf(sizes, Number), free, at: Date.now() };
}

function freeSpace(): number {
  return sumOf(SCRATCH, (path) => {
    try {
      const { bfree, bsize } = statfsSync(path);
      return bfree * bsize;
    } catch {
      return 0;
    }
  });
}

function repeat(check: () => unknown): void {
  const next = async (): Promise<void> => {
    const start = performance.now();
    await check();
    setTimeout(next, Math.max(EVERY_MS, (performance.now() - start) / MOST_SHARE));
  };
  setTimeout(next, EVERY_MS);
}

/** Only for a sandbox with a `/proc` and a `/tmp` of its own. */
export class Watchdog {
  readonly #met = new Set<Limit>();
  #scratch = measureScratch();

  constructor(private readonly limits: Limits) {
    repeat(() => this.#checkProcesses());
    repeat(() => processIds().some(belongsToCommand) && this.#checkScratch());
  }

  /** Called before a command, so that what other sandboxes left in `/tmp` is not blamed on it. */
  async begin(): Promise<void> {
    if (!processIds().some(belongsToCommand)) await this.#checkScratch(false);
  }

  /** The limits that were met since the last command ended. */
  get met(): Limit[] {
    return [...this.#met];
  }

  /** After a command: the limits that were met since the one before. */
  async end(): Promise<Limit[]> {
    this.#checkProcesses();
    await this.#checkScratch();
    const { met } = this;
    this.#met.clear();
    return met;
  }

  #checkProcesses(): void {
    const ids = processIds().filter(belongsToCommand);
    const { processes, memoryMB } = this.limits;
    const most = memoryMB * MB;
    // The quick count includes processes that were just killed, for which another command must not be ended.
    if (ids.length > processes && sumOf(commandProcesses(), withZombies) > processes) {
      this.#met.add("processes");
      endHeaviest(withZombies);
    } else if (sumOf(ids, roughMemory) > most && sumOf(ids, exactMemory) > most) {
      this.#met.add("memoryMB");
      endHeaviest(({ id }) => exactMemory(id));
    }
  }

  async #checkScratch(isEnforced = true): Promise<void> {
    const most = this.limits.tmpMB * MB;
    this.#scratch = this.#scratch.then(async (last) => {
      const couldBeOver = last.bytes + Math.max(0, last.free - freeSpace()) > most;
      if (!couldBeOver && Date.now() - last.at < LONGEST_UNMEASURED_MS) return last;
      const now = await measureScratch();
      // Only growth is stopped, so that a command can still clear up.
      if (isEnforced && now.bytes > most && now.bytes > last.bytes) {
        this.#met.add("tmpMB");
        const byCommand = new Map(commandProcesses().map((each) => [commandOf(each), each]));
        for (const member of byCommand.values()) killCommandOf(member);
        return measureScratch();
      }
      return now;
    });
    await this.#scratch;
  }
}
