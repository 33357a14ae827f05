import { readdirSync, readFileSync } from "node:fs";

/** Set for each command, and so inherited by whatever it starts. */
export const TAG_VARIABLE = "COPPICE_COMMAND_ID";

/** A process may start another between being found and being killed. */
const MOST_SWEEPS = 50;

interface Process {
  id: number;
  parent: number;
  session: number;
  environment: string;
}

/** False if there is no such process, or for a negative id no such group. */
export function sendSignal(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(id, signal);
  } catch {
    return false;
  }
}

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

function livingProcesses(): Process[] {
  const ids = process.platform === "linux" ? readdirSync("/proc").filter((name) => /^\d+$/.test(name)) : [];
  return ids.flatMap((id) => {
    const stat = readOrEmpty(`/proc/${id}/stat`);
    const [state, parent, , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!state || state === "Z") return [];
    const environment = readOrEmpty(`/proc/${id}/environ`);
    return { id: Number(id), parent: Number(parent), session: Number(session), environment };
  });
}

function findTree(tag: string, leaders: number[]): Set<number> {
  const all = livingProcesses();
  const isMarked = ({ session, environment }: Process): boolean =>
    leaders.includes(session) || environment.includes(`${TAG_VARIABLE}=${tag}`);
  const tree = new Set(all.filter(isMarked).map(({ id }) => id));
  for (const member of tree) for (const { id, parent } of all) if (parent === member) tree.add(id);
  return tree;
}

/**
 * Kills what these shells started. Their process groups alone would miss what runs under `timeout` or `setsid`, so on
 * Linux it also takes their sessions, every process whose tag begins with `tag`, and the descendants of all those.
 */
export function killTree(tag: string, leaders: number[]): void {
  let tree = findTree(tag, leaders);
  for (const leader of leaders) sendSignal(-leader, "SIGKILL");
  for (let sweep = 0; tree.size > 0 && sweep < MOST_SWEEPS; sweep++) {
    for (const id of tree) sendSignal(id, "SIGKILL");
    tree = findTree(tag, leaders);
  }
}
