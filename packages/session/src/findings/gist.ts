import { previewOf, type ToolCall, type ToolResultMessage } from "@coppice/protocol";
import { networkFailureIn } from "./no-network.ts";
import { linesOf } from "./output.ts";
import { cutMarkIn } from "./result-cut.ts";
import { read } from "./step.ts";

export interface Gist {
  /** The line that shows a failure, or else the start of the result. */
  preview: string;
  /** The findings that follow from this result alone, whatever else its run did. */
  kinds: ("result_cut" | "no_network")[];
}

/** A summary of a tool result that fits in one row. */
export function gistOf(result: ToolResultMessage, args: ToolCall["arguments"]): Gist {
  const reading = read(result, args, false);
  const unreached = reading.hasFailed ? networkFailureIn(reading) : undefined;
  const kinds: Gist["kinds"] = [];
  if (cutMarkIn(reading)) kinds.push("result_cut");
  if (unreached) kinds.push("no_network");
  if (result.details?.backgroundId) return { preview: "started in the background", kinds };
  // A fetched page's first line is the same warning each time.
  const lines = linesOf(reading.text.slice(0, 2000)).slice(result.toolName === "fetch_url" ? 1 : 0);
  return { preview: previewOf(unreached ?? reading.evidence ?? lines.join(" ")), kinds };
}
