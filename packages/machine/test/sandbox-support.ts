import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Files, writeFiles } from "@coppice/testing";
import { onTestFinished, vi } from "vitest";
import { type Command, DEFAULT_LIMITS, findSandboxProvider, LocalFolder } from "../src/index.ts";
import type { SandboxOptions } from "../src/local/sandbox/isolation.ts";
import { removeTree } from "../src/local/sandbox/local-sandbox.ts";

/** A scratch folder that holds the workspace `work` and the user's home `user`. */
export function sandboxPlace(files: Files = {}) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "coppice-sandbox-")));
  const at = (path: string) => join(top, path);
  for (const folder of ["work", "user"]) mkdirSync(at(folder));
  writeFiles(top, files);
  vi.stubEnv("HOME", at("user"));
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await removeTree(top);
  });

  async function open(
    { hidden = [], ...options }: Partial<SandboxOptions> = {},
    folder = "work",
    provider?: Awaited<ReturnType<typeof findSandboxProvider>>,
  ) {
    const workspace = await LocalFolder.open({ root: at(folder), hidden, isManaged: false });
    const defaults = {
      home: at("home"),
      tmp: at("tmp"),
      mounts: [],
      env: {},
      network: false,
      outside: { api: () => ({ port: 0, names: [] }), proxies: {} },
      limits: DEFAULT_LIMITS,
      idleSeconds: 600,
    };
    const sandbox = (provider ?? (await findSandboxProvider())).create({ workspace, hidden, ...defaults, ...options });
    onTestFinished(() => sandbox.end());
    const run = (text: string, more: Partial<Command> = {}) =>
      sandbox.run({ text, timeoutSeconds: 50, signal: new AbortController().signal, ...more });
    return { sandbox, run, say: async (text: string, more?: Partial<Command>) => (await run(text, more)).output };
  }
  return { at, open };
}
