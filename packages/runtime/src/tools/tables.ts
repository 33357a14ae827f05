import type { Table } from "@coppice/protocol";
import { previewTable } from "@coppice/tools";
import type { Services } from "../services.ts";

/** Shows the user the tables in a session's workspace, read as the model's queries read them. */
export class Tables {
  constructor(private readonly services: Services) {}

  async preview(sessionId: string, path: string, rows: number, signal: AbortSignal): Promise<Table> {
    const { cache, workspaces } = this.services;
    const workspace = await cache.use(sessionId, ({ state }) => workspaces.open(state.header));
    return previewTable(workspace, path, rows, signal);
  }
}
