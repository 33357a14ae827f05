import { hash } from "node:crypto";
import { cappedLike } from "@coppice/agent";
import { type ToolResult, textOf } from "@coppice/protocol";
import { diffOf, withoutIgnored } from "@coppice/tools";
import type { CopyPaths } from "./copy-paths.ts";

export type Outcome = ToolResult & { isError: boolean };

function describe(outcome: Outcome): string {
  const images = outcome.content.flatMap((block) =>
    block.type === "image" ? `[${block.mimeType} ${hash("sha256", block.data)}]` : [],
  );
  return [textOf(outcome), ...images].join("\n");
}

/** Undefined if the two agree. */
export async function differenceOf(
  recorded: Outcome,
  replayed: Outcome,
  patterns: RegExp[],
  paths: CopyPaths,
): Promise<string | undefined> {
  const comparable = (outcome: Outcome): string =>
    `${outcome.isError ? "[error]\n" : ""}${withoutIgnored(paths.inWorkspace(describe(outcome)), patterns)}\n`;
  const content = replayed.content.map((block) =>
    block.type === "text" ? { ...block, text: paths.inWorkspace(block.text) } : block,
  );
  const before = comparable(recorded);
  const candidates = cappedLike(recorded, { content }).map((capped) => comparable({ ...replayed, ...capped }));
  if (candidates.includes(before)) return undefined;
  const diff = await diffOf(
    "result",
    Buffer.from(before.replaceAll("\0", "␀")),
    Buffer.from((candidates.at(-1) ?? "").replaceAll("\0", "␀")),
  );
  return diff.replace(/^--- .*\n\+\+\+ .*/, "--- recorded\n+++ replayed");
}
