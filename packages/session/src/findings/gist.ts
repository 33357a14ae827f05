import { previewOf, type ToolCall, type ToolResultMessage } from "@coppice/protocol";
import { networkFailureIn } from "./no-network.ts";
import { linesOf } from "./output.ts";
import { cutMarkIn } from "./result-cut.ts";
import { read } from "./step.ts";

export interface Gist {
  /** The line that shows a failure, or else the start of the result. */
  preview: string;
  /** The findings that it has, whatever the rest of its run. */
  kinds: ("result_cut" | "no_network")[];
}

/** What one row can say of a result. */
export function gistOf(result: ToolResultMessage, args: ToolCall["arguments"]): Gist {
  const reading = read(result, args, false);
  const unreached = reading.hasFailed ? networkFailureIn(reading) : undefined;
  const kinds: Gist["kinds"] = [];
  if (cutMarkIn(reading)) kinds.push("result_cut");
  if (unreached) kinds.push("no_network");
  return { preview: previewOf(unreached ?? reading.evidence ?? linesOf(reading.text.slice(0, 2000)).join(" ")), kinds };
}
