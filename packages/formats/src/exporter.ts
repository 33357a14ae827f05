import type {
  AssistantMessage,
  Finding,
  Grading,
  MessageEntry,
  SessionEntry,
  ToolCall,
  ToolResultMessage,
  Usage,
} from "@coppice/protocol";
import { stepLinesOf } from "@coppice/protocol";
import type { RunState } from "@coppice/session";

export interface ExportedRun extends Pick<RunState, "start" | "end" | "usage"> {
  findings: Finding[];
}

/** A snapshot of the parts of a session that may be exported. It has no folder, permissions or checkpoints. */
export interface Exported {
  id: string;
  title: string;
  createdAt: string;
  updatedAt: string;
  /** The whole tree. A parent comes before its children. */
  entries: SessionEntry[];
  /** From the root to the leaf. */
  path: SessionEntry[];
  labels: ReadonlyMap<string, string>;
  runs: ReadonlyMap<string, ExportedRun>;
  usage: Usage;
  /** Of a trial. */
  grading?: Grading;
  /** By id, the sessions of its sub-agents and of theirs. Only for `html`, as are the runs' findings. */
  subagents: ReadonlyMap<string, Exported>;
  /** Set only if the user gave a system prompt. */
  systemPrompt?: string;
}

export interface Exporter {
  extension: string;
  mediaType: string;
  /** The file in small pieces, so that none is held whole. */
  write(session: Exported): Iterable<string>;
}

export const UNTITLED = "Untitled session";

export const ENDINGS: Partial<Record<AssistantMessage["stopReason"], string>> = {
  length: "Cut off at the length limit.",
  error: "This reply failed before its end.",
  aborted: "This reply was stopped.",
};

/** Empty for a call that went well. */
export function troubleOf({ isError, failure }: ToolResultMessage): string {
  if (!isError) return "";
  if (failure === "cancelled") return "stopped";
  return failure === "blocked" ? "blocked" : "failed";
}

export function argumentsOf(call: ToolCall): string {
  return call.rawArguments ?? JSON.stringify(call.arguments, null, 2);
}

/** An entry that is no message, as a heading and Markdown. */
export function noteOf(entry: Exclude<SessionEntry, MessageEntry>): { heading: string; text: string } {
  switch (entry.type) {
    case "compaction":
      return { heading: "Earlier turns, compacted", text: entry.summary };
    case "branch_summary":
      return { heading: "Summary of another branch", text: entry.summary };
    case "verdict":
      return { heading: entry.passed ? "Review: passed" : "Review: not passed", text: entry.missing };
    case "plan":
      return { heading: "Plan", text: `${entry.plan.goal}\n\n${stepLinesOf(entry.plan).join("\n")}` };
  }
}

/** Any other address, a relative one included, would run code or lead into the reader's own files. */
export function isSafeLink(url: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(url);
}
