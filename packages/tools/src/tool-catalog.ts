import { homedir } from "node:os";
import { join } from "node:path";
import type { Machine, Uncopied, Workspace, WorkspaceOwner } from "@coppice/machine";
import {
  type AllowRule,
  CoppiceError,
  type MarkdownCommand,
  type McpServerState,
  type PermissionMode,
  type ToolList,
} from "@coppice/protocol";
import { findAgents } from "./agents/find-agents.ts";
import { builtInTools, coreTools } from "./built-in.ts";
import type { Databases } from "./databases/databases.ts";
import { lookAtRoot } from "./files/may-exist.ts";
import { McpServer } from "./mcp/mcp-server.ts";
import { fillVariables, type McpSettings, secretsOf } from "./mcp/settings.ts";
import { MCP_PREFIX, prefixOf } from "./mcp/tool-names.ts";
import { OwnTools } from "./own/own-tools.ts";
import type { Policy } from "./policy.ts";
import type { Secrets } from "./secrets/secrets.ts";
import { type MaskedToolbox, withMasking } from "./secrets/with-masking.ts";
import { findSkills } from "./skills/find-skills.ts";
import { READ_SKILL, readSkillTool } from "./skills/read-skill.ts";
import { createToolbox } from "./toolbox.ts";
import { delegateTool } from "./tools/delegate.ts";
import { findToolsTool } from "./tools/find-tools.ts";
import { UncopiedGuard } from "./uncopied-guard.ts";
import type { ToolEnvironment, WorkspaceTool } from "./workspace-tool.ts";

/** A program that prints without pause changes its log as often. */
const NOTICE_DELAY_MS = 300;
const PLAIN_DELEGATE = delegateTool([]);

function isReserved(name: string): boolean {
  const isCore = coreTools.some(({ definition }) => definition.name === name);
  return isCore || name === READ_SKILL || name.startsWith(MCP_PREFIX);
}

export interface ToolSettings {
  home: {
    root: string;
    tools: string;
    skills: string;
    agents: string;
    commands: string;
    tableCache: string;
    privatePaths: string[];
  };
  file: { mcpServers: Record<string, McpSettings>; allow: AllowRule[] };
  /** For settings that name a variable. */
  variables: Readonly<Record<string, string | undefined>>;
  /** The default mode. */
  permissions: PermissionMode;
}

/** Which tools there are, built in or from skills, the user's own files and MCP servers, and what a session lets them do. */
export class ToolCatalog {
  readonly #own: OwnTools;
  readonly #servers: McpServer[];
  #notice?: NodeJS.Timeout;

  constructor(
    private readonly config: ToolSettings,
    private readonly machine: Machine,
    private readonly secrets: Secrets,
    private readonly databases: Databases,
    private readonly onChange: () => void,
  ) {
    const { home, file, variables } = config;
    const announce = (): void => this.#announce();
    this.#own = new OwnTools({ folder: home.tools, isReserved, onChange: announce });
    this.#servers = Object.entries(file.mcpServers).map(([name, written]) => {
      const { settings, missing } = fillVariables(written, variables);
      secrets.add(secretsOf(settings));
      return new McpServer(name, { settings, missing, home: home.root, onChange: announce });
    });
  }

  /** With no session, what a new one would have. */
  async list(session?: WorkspaceOwner): Promise<ToolList> {
    const { tools, states } = await this.#gather(await this.machine.find(session));
    return { tools: tools.map((tool) => tool.definition), ...states };
  }

  async commands(session?: WorkspaceOwner): Promise<MarkdownCommand[]> {
    const workspace = await this.machine.find(session);
    const { findCommands } = await import("./find-commands.ts");
    const secrets = workspace ? await this.secrets.of(workspace) : this.secrets;
    return secrets.redactAll(await findCommands(this.config.home.commands, workspace));
  }

  /** `findUncopied` gives what had no copy when the workspace was last looked at. */
  async open(
    workspace: Workspace,
    findUncopied?: () => Uncopied[],
    more?: Pick<ToolEnvironment, "host" | "memory">,
  ): Promise<MaskedToolbox> {
    const sandbox = await workspace.sandbox();
    const { tools } = await this.#gather(workspace);
    const guard = findUncopied && !workspace.isManaged ? new UncopiedGuard(findUncopied) : undefined;
    const secrets = await this.secrets.of(workspace);
    const [{ tableCache }, { databases }] = [this.config.home, this];
    const toolbox = createToolbox(tools, { secrets, sandbox, guard, workspace, tableCache, databases, ...more });
    return withMasking(toolbox, workspace, secrets);
  }

  /** To be asked at each call, since the user may change it during a run. */
  policyOf(session: { permissions?: PermissionMode; allowRules: AllowRule[] }): Policy {
    const { permissions, file } = this.config;
    return { mode: session.permissions ?? permissions, rules: [...file.allow, ...session.allowRules] };
  }

  /** What the databases and MCP servers behind these tools want a model to know. */
  instructionsFor(toolNames: readonly string[]): { source: string; text: string }[] {
    const ofServers = this.#servers.map((server) => ({
      source: `The MCP server "${server.name}"`,
      text: this.secrets.redact(server.instructionsFor(toolNames)),
    }));
    return [{ source: "The list of databases", text: this.databases.instructionsFor(toolNames) }, ...ofServers];
  }

  /** Whether the name belongs to a source that is there, though it has withdrawn the tool. */
  mayReturn(name: string): boolean {
    if (name.startsWith(MCP_PREFIX)) return this.#servers.some((server) => name.startsWith(prefixOf(server.name)));
    return this.#own.onceHad(name);
  }

  async restart(name: string): Promise<McpServerState> {
    const server = this.#servers.find((candidate) => candidate.name === name);
    if (!server) throw new CoppiceError("not_found", `coppice.json has no MCP server "${name.slice(0, 100)}".`);
    await server.restart();
    return this.secrets.redactAll(server.state);
  }

  close(): void {
    this.#own.close();
    for (const server of this.#servers) server.close();
  }

  /** The order does not depend on which source answers first. */
  async #gather(workspace?: Workspace): Promise<{ tools: WorkspaceTool[]; states: Omit<ToolList, "tools"> }> {
    const { home } = this.config;
    const userFolders = [home.skills, join(homedir(), ".agents/skills")];
    const mayExist = await lookAtRoot(workspace);
    const [{ skills, states }, { agents, states: agentStates }, own] = await Promise.all([
      findSkills({ userFolders, hidden: home.privatePaths, workspace, mayExist }),
      findAgents(home.agents, workspace, mayExist),
      this.#own.list(),
      ...this.#servers.map((server) => server.settled),
    ]);
    const { secrets } = this;
    const tools = [
      ...(skills.length ? [readSkillTool(skills)] : []),
      ...own.tools,
      ...this.#servers.flatMap((server) => server.tools),
    ];
    const masked = (tool: WorkspaceTool): WorkspaceTool => ({
      ...tool,
      definition: secrets.redactAll(tool.definition),
      bind: (environment) => ({ ...tool.bind(environment), ...secrets.redactAll(tool.definition) }),
    });
    const mcpServers = this.#servers.map((server) => server.state);
    const ownNames = new Set(own.tools.map(({ definition }) => definition.name));
    const delegate = agents.length ? masked(delegateTool(agents)) : PLAIN_DELEGATE;
    const builtIn = [...builtInTools, delegate, ...findToolsTool(this.#servers)].filter(
      ({ definition }) => !ownNames.has(definition.name),
    );
    return {
      tools: [...builtIn, ...tools.map(masked)],
      states: secrets.redactAll({ ownTools: own.states, mcpServers, skills: states, agents: agentStates }),
    };
  }

  #announce(): void {
    this.#notice ??= setTimeout(() => {
      this.#notice = undefined;
      this.onChange();
    }, NOTICE_DELAY_MS).unref();
  }
}
