import { dirname } from "node:path";
import type { ToolCall } from "@coppice/protocol";
import escapeRegExp from "escape-string-regexp";

const PLACE_ARGUMENTS = ["path", "command"];

/** Translates between a copy's path and the workspace's. The paths of forks' copies count as the workspace too. */
export class CopyPaths {
  readonly #anyCopy: RegExp;
  readonly #anyRoot: RegExp;

  constructor(
    private readonly folder: string,
    private readonly copy: string,
  ) {
    this.#anyCopy = new RegExp(`${escapeRegExp(dirname(copy))}/\\w+`, "g");
    this.#anyRoot = new RegExp(`(?<![\\w.-])(${this.#anyCopy.source}|${escapeRegExp(folder)})(?![\\w.-])`, "g");
  }

  inWorkspace(text: string): string {
    return text.replace(this.#anyCopy, () => this.folder);
  }

  /** Without a sandbox, a command that names the workspace would otherwise change it. */
  inCopy(call: ToolCall): ToolCall {
    const args = { ...call.arguments };
    for (const name of PLACE_ARGUMENTS) {
      const value = args[name];
      if (typeof value === "string") args[name] = value.replace(this.#anyRoot, () => this.copy);
    }
    return { ...call, arguments: args };
  }
}
