import { join, resolve } from "node:path";
import { expandHome, OptionalInstalls } from "@coppice/machine";

/** The folder that holds a server's settings and sessions. */
export class Home {
  readonly root: string;
  readonly envFile: string;
  readonly settingsFile: string;
  /** A folder, so that it stays hidden in a running sandbox when the file in it is made or replaced. */
  readonly keys: string;
  readonly connectedFile: string;
  readonly databasesFile: string;
  readonly signedOutFile: string;
  readonly tools: string;
  readonly skills: string;
  readonly agents: string;
  readonly commands: string;
  readonly sessions: string;
  readonly uploadDrafts: string;
  readonly checkpoints: string;
  /**
   * Used only with a database. They are separate from the home's own workspaces and checkpoints, which stay untouched.
   */
  readonly workspaceCopies: string;
  readonly checkpointCache: string;
  readonly tableCache: string;
  readonly windowsFile: string;
  readonly lockFile: string;
  readonly addressFile: string;
  readonly optionalInstalls: OptionalInstalls;

  constructor(root = "~/.coppice") {
    this.root = resolve(expandHome(root));
    this.envFile = join(this.root, ".env");
    this.settingsFile = join(this.root, "coppice.json");
    this.keys = join(this.root, ".keys");
    this.connectedFile = join(this.keys, "providers.json");
    this.databasesFile = join(this.keys, "databases.json");
    this.signedOutFile = join(this.keys, "signed-out");
    this.tools = join(this.root, "tools");
    this.skills = join(this.root, "skills");
    this.agents = join(this.root, "agents");
    this.commands = join(this.root, "commands");
    this.sessions = join(this.root, "sessions");
    this.uploadDrafts = join(this.sessions, ".uploads");
    this.checkpoints = join(this.sessions, ".checkpoints");
    this.workspaceCopies = join(this.sessions, ".shared");
    this.checkpointCache = join(this.workspaceCopies, ".checkpoints");
    this.tableCache = join(this.sessions, ".tables");
    this.windowsFile = join(this.sessions, ".windows.json");
    this.lockFile = join(this.sessions, ".server.lock");
    this.addressFile = join(this.sessions, ".server.url");
    this.optionalInstalls = new OptionalInstalls(join(this.sessions, ".packages"));
  }

  /** What no tool may see, even where the home lies inside a workspace. */
  get privatePaths(): string[] {
    return [this.envFile, this.keys, this.sessions, this.settingsFile, this.tools];
  }
}
