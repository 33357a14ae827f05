import { existsSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import type { OwnToolState } from "@coppice/protocol";
import pLimit from "p-limit";
import type { WorkspaceTool } from "../workspace-tool.ts";
import { ToolFile } from "./tool-process.ts";

const SOURCE_FILE = /^[^.#].*(?<!\.d)\.[cm]?[jt]s$/;
const HELPER_FILE = /^_|\.(test|spec)\.\w+$/;
/** npm writes it once it has put the packages in place. */
const INSTALL_RECORD = "node_modules/.package-lock.json";
const LOOK_EVERY_MS = 1000;

interface Options {
  folder: string;
  isReserved(name: string): boolean;
  onChange(): void;
}

/** The tools in the home's `tools/`, kept in step with its files. */
export class OwnTools {
  #files = new Map<string, ToolFile>();
  readonly #formerNames = new Set<string>();
  // Polling also sees a folder that is made or replaced later, and files behind links and on network mounts.
  readonly #timer = setInterval(() => this.#look(), LOOK_EVERY_MS).unref();
  readonly #inTurn = pLimit(1);
  #isClosed = false;

  constructor(private readonly options: Options) {
    void this.#look();
  }

  /** As the files are now, in the order of their names. */
  async list(): Promise<{ tools: WorkspaceTool[]; states: OwnToolState[] }> {
    await this.#look();
    await Promise.all([...this.#files.values()].map((file) => file.settled));
    const tools: WorkspaceTool[] = [];
    const states: OwnToolState[] = [];
    for (const [file, { tool, log, error: loadError }] of this.#files) {
      const name = tool?.definition.name;
      const error = name === undefined ? loadError : this.#clashOf(name, states);
      if (tool && !error) tools.push(tool);
      const state = error ? "failed" : tool ? "ready" : "starting";
      states.push({ file, state, tool: error ? undefined : name, error, log: log.text });
    }
    return { tools, states };
  }

  onceHad(name: string): boolean {
    return this.#formerNames.has(name);
  }

  close(): void {
    this.#isClosed = true;
    clearInterval(this.#timer);
    for (const file of this.#files.values()) file.process.end();
  }

  #clashOf(name: string, earlier: OwnToolState[]): string | undefined {
    if (this.options.isReserved(name)) return `name: "${name}" is kept for a built-in or MCP tool. Choose another.`;
    const first = earlier.find(({ tool }) => tool === name);
    return first && `name: ${first.file} already defines "${name}". Choose another.`;
  }

  #look(): Promise<void> {
    return this.#inTurn(async () => {
      const found = await findToolFiles(this.options.folder);
      if (!this.#isClosed) this.#update(found);
    });
  }

  #update(found: Found[]): void {
    const { onChange } = this.options;
    const before = this.#files;
    this.#files = new Map(
      found.map(({ name, path, version }) => {
        const known = before.get(name);
        return [name, known?.version === version ? known : new ToolFile(path, version, onChange)];
      }),
    );
    for (const [name, file] of before) {
      if (this.#files.get(name) === file) continue;
      if (file.tool) this.#formerNames.add(file.tool.definition.name);
      file.process.retire();
      onChange();
    }
  }
}

interface Found {
  name: string;
  path: string;
  version: string;
}

/** Any tool may import a helper or a package, so their versions are part of each tool's. */
async function findToolFiles(folder: string): Promise<Found[]> {
  if (!existsSync(folder)) return [];
  const names = (await readdir(folder).catch(() => [])).filter((name) => SOURCE_FILE.test(name)).sort();
  const inspect = async (name: string): Promise<Found[]> => {
    const path = await realpath(join(folder, name));
    const stats = await stat(path);
    return stats.isFile() ? [{ name, path, version: `${stats.ino} ${stats.ctimeMs} ${stats.size}` }] : [];
  };
  const files = (await Promise.all([...names, INSTALL_RECORD].map((name) => inspect(name).catch(() => [])))).flat();
  const helpers = files.filter(({ name }) => name === INSTALL_RECORD || HELPER_FILE.test(name));
  const shared = helpers.map(({ version }) => version).join();
  return files.filter((file) => !helpers.includes(file)).map((file) => ({ ...file, version: file.version + shared }));
}
