import { join } from "node:path";
import { removeTree } from "../../local/sandbox/local-sandbox.ts";
import type { CopyContents, WorkspaceOwner } from "../../machine.ts";
import type { WorkspaceStart } from "../../workspace-start.ts";
import type { Host } from "./host.ts";

type Owned = { owner: WorkspaceOwner };

export class WorkspaceCalls {
  constructor(private readonly host: Host) {}

  resolveFolder({ folder }: { folder: string }): Promise<string> {
    return this.host.machine.resolveFolder(folder);
  }

  /** Without `start`, a managed workspace that is not there gives nothing. */
  async openWorkspace({ owner, start }: Owned & { start?: WorkspaceStart }): Promise<object | undefined> {
    if (!start && this.host.lacksWorkspace(owner)) return undefined;
    return { root: (await this.host.machine.open(owner, start)).root };
  }

  /**
   * `inPlaceOf`: the root of a copy that was lost with an earlier link. Calls keep using that name for the new copy.
   */
  async copy({ owner, contents, inPlaceOf }: Owned & { contents: CopyContents; inPlaceOf?: string }): Promise<object> {
    const copy = await this.host.machine.copy(owner, contents);
    this.host.copies.set(inPlaceOf ?? copy.root, copy);
    return { root: copy.root, original: copy.original?.root };
  }

  async removeCopy({ root }: { root: string }): Promise<void> {
    await this.host.copies.get(root)?.remove();
    this.host.copies.delete(root);
  }

  removeCopies({ owner }: Owned): Promise<void> {
    return this.host.machine.removeCopies(owner);
  }

  async discard({ owner }: Owned): Promise<void> {
    await this.host.machine.discard(owner);
    await removeTree(join(this.host.sessionsFolder, owner.id));
  }

  forgetIdle({ open }: { open: string[] }): void {
    this.host.machine.forgetIdle((id) => open.includes(id));
  }
}
