import { type Folder, type Uncopied, uncopiedAt } from "@coppice/machine";

export function describeUncopied({ path, why }: Uncopied): string {
  return `${path.toWellFormed() || "The folder"} ${why}`;
}

/**
 * Stops calls from changing what no checkpoint could bring back, until the user agrees. A run's calls with effects come
 * one at a time, so `consent` belongs to the last one that was permitted.
 */
export class UncopiedGuard {
  /** `once`: the user allowed this call. `standing`: the mode or a rule allows all, so a call need not ask. */
  consent?: "once" | "standing";

  constructor(private readonly findUncopied: () => readonly Uncopied[]) {}

  /** What stays read-only to a command that does not ask. A repository's history is asked for with `git` instead. */
  get places(): readonly Uncopied[] {
    return this.findUncopied().filter(({ isGit }) => isGit || this.consent !== "standing");
  }

  /** What would be put at risk by writing these paths or, without any, by a command. */
  async atRisk(workspace: Folder, writes?: string[]): Promise<Uncopied[]> {
    const places = this.findUncopied().filter(({ isGit }) => !isGit);
    if (!writes || !places.length) return places;
    const resolved = await Promise.all(writes.map((path) => workspace.resolve(path, "write").catch(() => undefined)));
    return resolved.flatMap((file) => (file && uncopiedAt(places, file.path)) ?? []);
  }

  /** The files may have changed since the call was permitted. */
  async refuseIfAtRisk(workspace: Folder, writes: string[]): Promise<void> {
    const [place] = this.consent ? [] : await this.atRisk(workspace, writes);
    if (place)
      throw new Error(`${describeUncopied(place)}, so nothing was written. Call it again, and the user is asked.`);
  }
}
