import { setImmediate as nextTick } from "node:timers/promises";
import type { Folder } from "@coppice/machine";
import type { SessionEntry } from "@coppice/protocol";
import { LRUCache } from "lru-cache";
import { Redactor } from "./redactor.ts";
import type { WorkspaceRedactor } from "./workspace-redactor.ts";

/** Local servers take placeholders such as "ollama" or "not-needed", which are ordinary words elsewhere. */
const SHORTEST_SECRET = 12;
const MOST_WORKSPACES = 500;

/** Masks the server's own keys and token. For a text that comes from a workspace, use `of`. */
export class Secrets extends Redactor {
  /** By machine and root. */
  readonly #workspaces = new LRUCache<string, WorkspaceRedactor>({ max: MOST_WORKSPACES });

  constructor(values: (string | undefined)[]) {
    super();
    this.add(values);
  }

  add(values: (string | undefined)[]): void {
    this.learn(values.flatMap((value) => (value && value.length >= SHORTEST_SECRET ? { value } : [])));
  }

  /** Masks the server's secrets, those in the workspace's files as they are now or were before, and well-known tokens. */
  async of(workspace: Folder | undefined): Promise<WorkspaceRedactor> {
    const { WorkspaceRedactor } = await import("./workspace-redactor.ts");
    if (!workspace) return new WorkspaceRedactor([this]);
    const { machine = "", root, original } = workspace;
    const key = `${machine}:${root}`;
    const inherited = original ? await this.of(original) : this;
    const redactor = this.#workspaces.get(key) ?? new WorkspaceRedactor([inherited]);
    this.#workspaces.set(key, redactor);
    await redactor.refresh(workspace);
    return redactor;
  }

  /** Also masks the secrets that these entries give away, as those of an import or an earlier release may. */
  async ofEntries(workspace: Folder | undefined, entries: readonly SessionEntry[]): Promise<WorkspaceRedactor> {
    return (await import("./history.ts")).redactorOfEntries(entries, await this.of(workspace));
  }

  /** For diffs of a workspace's files on their way out. */
  async redactDiffs<Diff extends { path: string; patch?: string }>(
    workspace: Folder | undefined,
    diffs: Diff[],
  ): Promise<Diff[]> {
    const redactor = await this.of(workspace);
    for (const { path, patch = "" } of diffs) redactor.learnDiff(path, patch);
    const redacted: Diff[] = [];
    for (const diff of diffs) {
      redacted.push(diff.patch ? { ...diff, patch: redactor.redact(diff.patch) } : diff);
      await nextTick();
    }
    return redacted;
  }
}
