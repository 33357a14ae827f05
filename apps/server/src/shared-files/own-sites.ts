import { hash, randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { writing } from "@coppice/protocol";
import type { Sites } from "@coppice/runs/postgres";

const MOST_SESSIONS = 10_000;
const MOST_FOLDERS = 50;

/** Hashed, since it becomes part of a task's name, which must be short. */
const siteOf = (kind: string, name: string): string => `${kind}-${hash("sha256", name).slice(0, 16)}`;

export const siteOfHost = (host: string): string => siteOf("host", host);

/** Looks at the top of the workspace and one folder down, which is where `git clone` puts a repository. */
function hasRepository(root: string): boolean {
  const folders = readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const names = ["", ...folders.slice(0, MOST_FOLDERS).map(({ name }) => name)];
  return names.some((name) => existsSync(join(root, name, ".git")));
}

/** Tells the queue which workspaces this server has. */
export class OwnSites implements Sites {
  readonly host = siteOfHost(hostname());
  home = "";
  readonly #withFolder = new Set<string>();

  constructor(private readonly copies: string) {}

  /**
   * The site's name is stored with the workspace copies, so it survives a restart or a new container just as they do.
   */
  async named(): Promise<Sites> {
    const { copies } = this;
    const file = join(copies, ".id");
    const known = await readFile(file, "utf8").catch(() => "");
    const id = known || randomUUID();
    if (!known)
      await writing(file, () => mkdir(copies, { recursive: true, mode: 0o700 }).then(() => writeFile(file, id)));
    this.home = siteOf("home", id);
    return this;
  }

  /** The session works in a folder that this server has. */
  noteFolder(sessionId: string): void {
    if (this.#withFolder.size >= MOST_SESSIONS) this.#withFolder.clear();
    this.#withFolder.add(sessionId);
  }

  workspaceOf(sessionId: string): ReturnType<Sites["workspaceOf"]> {
    // Every server with that folder sees the same repository, so it gives this server no advantage.
    if (this.#withFolder.has(sessionId)) return { hasRepository: false };
    try {
      return { hasRepository: hasRepository(join(this.copies, sessionId, "workspace")) };
    } catch {
      return undefined;
    }
  }
}
