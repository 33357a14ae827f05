import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

/** Set for each command, and so inherited by whatever it starts. */
export const TAG_VARIABLE = "COPPICE_COMMAND_ID";
const TAG = new RegExp(`${TAG_VARIABLE}=([^\\0 ]+)`);

/** A process may start another between being found and being killed. */
const MOST_SWEEPS = 50;

export interface Process {
  id: number;
  parent: number;
  session: number;
  tag?: string;
  /** Its children that have ended, and that it has not waited for. Each still takes a process id. */
  zombies: number;
}

/** False if there is no such process, or for a negative id no such group. */
export function sendSignal(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(id, signal);
  } catch {
    return false;
  }
}

export function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

export function processIds(): number[] {
  return process.platform === "linux" ? readdirSync("/proc").map(Number).filter(Boolean) : [];
}

/** macOS has no `/proc`, and its `ps` shows no sessions, so groups stand for them. In a sandbox `ps` cannot start. */
function listedByPs(): Process[] {
  const args = ["axeww", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "state=", "-o", "command="];
  const { stdout } = spawnSync("/bin/ps", args, { encoding: "latin1", maxBuffer: 2 ** 28, timeout: 5000 });
  return [...(stdout ?? "").matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ](.*)/gm)].map(
    ([, id, parent, group, rest = ""]) => ({
      id: Number(id),
      parent: Number(parent),
      session: Number(group),
      tag: TAG.exec(rest)?.[1],
      zombies: 0,
    }),
  );
}

export function livingProcesses(): Process[] {
  if (process.platform !== "linux") return listedByPs();
  const zombies = new Map<number, number>();
  const living = processIds().flatMap((id) => {
    const stat = readOrEmpty(`/proc/${id}/stat`);
    const [state, ...numbers] = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 4);
    const [parent = 0, , session = 0] = numbers.map(Number);
    if (state === "Z") zombies.set(parent, (zombies.get(parent) ?? 0) + 1);
    if (!state || state === "Z") return [];
    return { id, parent, session, tag: TAG.exec(readOrEmpty(`/proc/${id}/environ`))?.[1] };
  });
  return living.map((each) => ({ ...each, zombies: zombies.get(each.id) ?? 0 }));
}

function findTree(tag: string | undefined, leaders: number[]): Set<number> {
  const all = livingProcesses();
  const isMarked = (each: Process): boolean =>
    leaders.includes(each.session) || (tag !== undefined && each.tag?.startsWith(tag) === true);
  const tree = new Set(all.filter(isMarked).map(({ id }) => id));
  for (const member of tree) for (const { id, parent } of all) if (parent === member) tree.add(id);
  return tree;
}

/**
 * Kills what these shells started. Their process groups alone would miss what runs under `timeout` or `setsid`, so
 * it also takes their sessions, every process whose tag begins with `tag`, and the descendants of all those.
 */
export function killTree(tag: string | undefined, leaders: number[]): void {
  let tree = findTree(tag, leaders);
  for (const leader of leaders) sendSignal(-leader, "SIGKILL");
  for (let sweep = 0; tree.size > 0 && sweep < MOST_SWEEPS; sweep++) {
    for (const id of tree) sendSignal(id, "SIGKILL");
    tree = findTree(tag, leaders);
  }
}

/**
 * Lets the server kill commands when a supervisor cannot list processes. `shell` comes from the untrusted supervisor,
 * so it counts only if it is the supervisor's child.
 */
export function killFromOutside(supervisor: number | undefined, tag: string, shell?: number): void {
  const shells = livingProcesses().filter(({ id, parent }) => parent === supervisor && id === (shell ?? id));
  killTree(
    tag,
    shells.map(({ id }) => id),
  );
}

/** Kills the command that this process belongs to. */
export function killCommandOf({ tag, session }: Process): void {
  // Each command has its own session. Ids 0 and 1 are skipped, since signalling those groups would hit other processes.
  killTree(tag, session > 1 ? [session] : []);
}
