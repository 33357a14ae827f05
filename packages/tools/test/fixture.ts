import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { MAX_RESULT_BYTES } from "@coppice/agent";
import { LocalFolder } from "@coppice/machine";
import { textOf } from "@coppice/protocol";
import { expect, onTestFinished } from "vitest";
import { builtInTools } from "../src/index.ts";
import { createToolbox } from "../src/toolbox.ts";

type Arguments = Record<string, unknown>;

/** A toolbox on a real folder. Paths are relative to it, and may start with one `../`. */
export async function fixture(files: Record<string, string | Buffer> = {}, hidden: string[] = [], environment = {}) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "coppice-tools-")));
  onTestFinished(() => rmSync(top, { recursive: true, force: true }));
  const root = join(top, "folder");
  const at = (path: string) => join(root, path);
  const put = (path: string, content: string | Buffer) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  };
  mkdirSync(root);
  for (const [path, content] of Object.entries(files)) put(path, content);

  const workspace = await LocalFolder.open({ root, hidden: hidden.map(at), isManaged: false });
  const tableCache = join(top, "tables");
  const toolbox = createToolbox(builtInTools, {
    workspace,
    tableCache,
    ...environment,
  });
  const tool = (name: string) => toolbox.tools.find((each) => each.name === name) ?? expect.unreachable(name);
  const run = async (name: string, args: Arguments, signal = new AbortController().signal) => {
    const output = await tool(name).execute(args, { signal, onOutput: () => undefined });
    const result = typeof output === "string" ? { content: [{ type: "text" as const, text: output }] } : output;
    expect(Buffer.byteLength(textOf(result))).toBeLessThanOrEqual(MAX_RESULT_BYTES);
    return result;
  };
  return {
    top,
    tableCache,
    workspace,
    at,
    put,
    tool,
    run,
    bytes: (path: string) => readFileSync(at(path)),
    text: async (name: string, args: Arguments = {}) => textOf(await run(name, args)),
    permit: (name: string, args: Arguments, policy = { mode: "auto", rules: [] }) =>
      toolbox.permit({ type: "toolCall", id: "1", name, arguments: args }, policy),
  };
}
