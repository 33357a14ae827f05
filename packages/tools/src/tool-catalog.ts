import { homedir } from "node:os";
import { join } from "node:path";
import type { Machine, Uncopied, Workspace, WorkspaceOwner } from "@coppice/machine";
import {
  type AllowRule,
  CoppiceError,
  type MarkdownCommand,
  type McpServerState,
  type PermissionMode,
  type SharedWithUsers,
  type ToolList,
} from "@coppice/protocol";
import { findAgents } from "./agents/find-agents.ts";
import { builtInTools, coreTools } from "./built-in.ts";
import type { Databases } from "./databases/databases.ts";
import { lookAtRoot, type MayExist } from "./files/may-exist.ts";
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
import { UsersSandboxes } from "./users-sandboxes.ts";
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
  file: { mcpServers: Record<string, McpSettings>; allow: AllowRule[]; sharedWithUsers?: SharedWithUsers };
  /** For settings that name a variable. */
  variables: Readonly<Record<string, string | undefined>>;
  /** The default mode. */
  permissions: PermissionMode;
}

/** Which tools there are, built in or from skills, the user's own files and MCP servers, and what a session lets them do. */
export class ToolCatalog {
  readonly usersSandboxes = new UsersSandboxes();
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

  /** With no session, what a new one of this owner would have. */
  async list(session?: WorkspaceOwner, owner = session?.owner): Promise<ToolList> {
    const { tools, states } = await this.#gather(await this.#workspaceOf(session, owner), owner);
    return { tools: tools.map((tool) => tool.definition), ...states };
  }

  async commands(session?: WorkspaceOwner, owner = session?.owner): Promise<MarkdownCommand[]> {
    const workspace = await this.#workspaceOf(session, owner);
    const { findCommands } = await import("./find-commands.ts");
    const secrets = workspace ? await this.secrets.of(workspace) : this.secrets;
    return secrets.redactAll(await findCommands(this.#homeOf(owner)?.commands, workspace));
  }

  /** `findUncopied` gives what had no copy when the workspace was last looked at. */
  async open(
    workspace: Workspace,
    findUncopied?: () => Uncopied[],
    {
      owner,
      mayExist,
      ...more
    }: Pick<ToolEnvironment, "host" | "memory"> & { owner?: string; mayExist?: MayExist } = {},
  ): Promise<MaskedToolbox> {
    const sandbox = await workspace.sandbox();
    const [{ tools }, secrets] = await Promise.all([
      this.#gather(workspace, owner, mayExist),
      this.secrets.of(workspace),
    ]);
    if (owner !== undefined) this.usersSandboxes.add(owner, sandbox);
    const guard = findUncopied && !workspace.isManaged ? new UncopiedGuard(findUncopied) : undefined;
    const { tableCache } = this.config.home;
    const databases = {
      list: () => this.databases.list(owner),
      urlOf: (name: string) => this.databases.urlOf(name, owner),
    };
    const toolbox = createToolbox(tools, { secrets, sandbox, guard, workspace, tableCache, databases, ...more });
    return withMasking(toolbox, workspace, secrets);
  }

  /** To be asked at each call, since the user may change it during a run. */
  policyOf(session: { permissions?: PermissionMode; allowRules: AllowRule[]; header?: { owner?: string } }): Policy {
    const { permissions, file } = this.config;
    const [mode, rules] = [session.permissions ?? permissions, [...file.allow, ...session.allowRules]];
    if (session.header?.owner === undefined) return { mode, rules };
    return { mode: mode === "allow" ? "auto" : mode, rules, ofUser: { hosts: file.sharedWithUsers?.hosts ?? [] } };
  }

  /** What the databases and MCP servers behind these tools want a model to know. */
  instructionsFor(toolNames: readonly string[], owner?: string): { source: string; text: string }[] {
    const ofServers = this.#servers.map((server) => ({
      source: `The MCP server "${server.name}"`,
      text: this.secrets.redact(server.instructionsFor(toolNames)),
    }));
    return [{ source: "The list of databases", text: this.databases.instructionsFor(toolNames, owner) }, ...ofServers];
  }

  /** Whether the name belongs to a source that is still configured, though it does not offer the tool at present. */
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

  /** A user's new session has no folder yet, whatever the server's default is. */
  async #workspaceOf(session: WorkspaceOwner | undefined, owner: string | undefined): Promise<Workspace | undefined> {
    return session || owner === undefined ? this.machine.find(session) : undefined;
  }

  /** Undefined for a user who does not get its skills, agents and commands. */
  #homeOf(owner: string | undefined): ToolSettings["home"] | undefined {
    return owner === undefined || this.config.file.sharedWithUsers?.skills ? this.config.home : undefined;
  }

  /**
   * Own tools and MCP servers run with the server's rights and keys, so a user gets only the shared ones, without logs.
   */
  async #sourcesOf(
    owner: string | undefined,
  ): Promise<{ own: Awaited<ReturnType<OwnTools["list"]>>; servers: McpServer[] }> {
    const shared = this.config.file.sharedWithUsers;
    const has = (kind: "tools" | "mcpServers", name = ""): boolean =>
      owner === undefined || Boolean(shared?.[kind].includes(name));
    const servers = this.#servers.filter(({ name }) => has("mcpServers", name));
    const [{ tools, states }] = await Promise.all([this.#own.list(), ...servers.map((server) => server.settled)]);
    const own = {
      tools: tools.filter(({ definition }) => has("tools", definition.name)),
      states: states.filter(({ tool }) => has("tools", tool)),
    };
    return { own, servers };
  }

  /** The order does not depend on which source answers first. */
  async #gather(
    workspace: Workspace | undefined,
    owner: string | undefined,
    atRoot?: MayExist,
  ): Promise<{ tools: WorkspaceTool[]; states: Omit<ToolList, "tools"> }> {
    const home = this.#homeOf(owner);
    const userFolders = home ? [home.skills, join(homedir(), ".agents/skills")] : [];
    const mayExist = atRoot ?? (await lookAtRoot(workspace));
    const [{ skills, states }, { agents, states: agentStates }, { own, servers }] = await Promise.all([
      findSkills({ userFolders, hidden: this.config.home.privatePaths, workspace, mayExist }),
      findAgents(home?.agents, workspace, mayExist),
      this.#sourcesOf(owner),
    ]);
    const { secrets } = this;
    const tools = [
      ...(skills.length ? [readSkillTool(skills)] : []),
      ...own.tools,
      ...servers.flatMap((server) => server.tools),
    ];
    const masked = (tool: WorkspaceTool): WorkspaceTool => ({
      ...tool,
      definition: secrets.redactAll(tool.definition),
      bind: (environment) => ({ ...tool.bind(environment), ...secrets.redactAll(tool.definition) }),
    });
    const shown = <State>(state: State): State => (owner === undefined ? state : { ...state, log: "" });
    const mcpServers = servers.map((server) => shown(server.state));
    const ownNames = new Set(own.tools.map(({ definition }) => definition.name));
    const delegate = agents.length ? masked(delegateTool(agents)) : PLAIN_DELEGATE;
    const builtIn = [...builtInTools, delegate, ...findToolsTool(servers)].filter(
      ({ definition }) => !ownNames.has(definition.name),
    );
    return {
      tools: [...builtIn, ...tools.map(masked)],
      states: secrets.redactAll({ ownTools: own.states.map(shown), mcpServers, skills: states, agents: agentStates }),
    };
  }

  #announce(): void {
    this.#notice ??= setTimeout(() => {
      this.#notice = undefined;
      this.onChange();
    }, NOTICE_DELAY_MS).unref();
  }
}
