import type { ToolList } from "@coppice/protocol";
import { builtInTools, OwnTools, type WorkspaceTool } from "@coppice/tools";
import type { Config } from "../home/config.ts";
import type { Services } from "../services.ts";

/** A program that prints without pause changes its log as often. */
const NOTICE_DELAY_MS = 300;

function isReserved(name: string): boolean {
  return name.startsWith("mcp__") || builtInTools.some(({ definition }) => definition.name === name);
}

/** Where the tools that are not built in come from. */
export class ToolSources {
  readonly #own: OwnTools;
  #notice?: NodeJS.Timeout;

  constructor(
    config: Config,
    private readonly services: Pick<Services, "activity" | "secrets">,
  ) {
    this.#own = new OwnTools({ folder: config.home.tools, isReserved, onChange: () => this.#announce() });
  }

  async gather(): Promise<{ tools: WorkspaceTool[]; states: Omit<ToolList, "tools"> }> {
    const own = await this.#own.list();
    return { tools: own.tools, states: this.services.secrets.redactAll({ ownTools: own.states }) };
  }

  mayBring(name: string): boolean {
    return this.#own.mayBring(name);
  }

  close(): void {
    this.#own.close();
  }

  #announce(): void {
    this.#notice ??= setTimeout(() => {
      this.#notice = undefined;
      this.services.activity.emit("notice", { type: "tools_changed" });
    }, NOTICE_DELAY_MS).unref();
  }
}
