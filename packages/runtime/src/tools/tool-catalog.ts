import type { ToolDefinition, ToolList } from "@coppice/protocol";
import type { SessionState } from "@coppice/store";
import { builtInTools, createToolbox, type Policy, type Toolbox, type WorkspaceTool } from "@coppice/tools";
import type { Workspace } from "@coppice/workspace";
import type { Config } from "../home/config.ts";
import type { Sandboxes } from "./sandboxes.ts";
import type { ToolSources } from "./tool-sources.ts";

/** Which tools there are, and what a session lets them do. */
export class ToolCatalog {
  constructor(
    private readonly sources: ToolSources,
    private readonly config: Config,
    private readonly sandboxes: Sandboxes,
  ) {}

  async definitions(session?: SessionState): Promise<ToolDefinition[]> {
    return (await this.#available(session)).map((tool) => tool.definition);
  }

  async list(_session?: SessionState): Promise<ToolList> {
    const { tools, states } = await this.sources.gather();
    return { tools: [...builtInTools, ...tools].map((tool) => tool.definition), ...states };
  }

  /** Whether a tool of this name, though not on offer, may only be away for now. */
  mayReturn(name: string): boolean {
    return this.sources.mayBring(name);
  }

  async open(session: SessionState, workspace: Workspace): Promise<Toolbox> {
    const sandbox = await this.sandboxes.of(session.header.id, workspace);
    return createToolbox(await this.#available(session), { sandbox, workspace });
  }

  /** To be asked at each call, since the user may change it during a run. */
  policyOf({ permissions = this.config.permissions, allowRules }: SessionState): Policy {
    return { mode: permissions, rules: [...this.config.file.allow, ...allowRules] };
  }

  async #available(_session?: SessionState): Promise<readonly WorkspaceTool[]> {
    return [...builtInTools, ...(await this.sources.gather()).tools];
  }
}
