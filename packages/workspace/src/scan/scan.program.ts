import { parentPort } from "node:worker_threads";
import { IgnoreRules } from "./ignore-rules.ts";
import type { ScanRequest } from "./scanner.ts";
import { walk } from "./walk.ts";

const MOST_WORKSPACES = 8;

/** Of the workspaces that were scanned last, oldest first. */
const keptRules = new Map<string, IgnoreRules>();

function rulesFor(root: string): IgnoreRules {
  const rules = keptRules.get(root) ?? new IgnoreRules();
  keptRules.delete(root);
  keptRules.set(root, rules);
  for (const oldest of [...keptRules.keys()].slice(0, -MOST_WORKSPACES)) keptRules.delete(oldest);
  return rules;
}

parentPort?.on("message", ({ only, ...options }: ScanRequest) => {
  const scan = walk(options, rulesFor(options.root));
  if (only) {
    scan.entries = scan.entries.filter(({ path }) => only.test(path));
    scan.ignored = scan.ignored.filter((path) => only.test(path));
  }
  parentPort?.postMessage(scan);
});
