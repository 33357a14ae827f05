import type { Finding, OutlineEvent } from "@coppice/protocol";
import { cacheMisses } from "./cache-miss.ts";
import { callsAsText } from "./call-as-text.ts";
import { failedCalls } from "./failed-call.ts";
import { hiddenFailures } from "./hidden-failure.ts";
import { loops } from "./loop.ts";
import { lostToCompaction } from "./lost-to-compaction.ts";
import { noNetwork } from "./no-network.ts";
import { noToolCall } from "./no-tool-call.ts";
import { withSingleStops } from "./prose.ts";
import { cutResults } from "./result-cut.ts";
import { runFailure } from "./run-failed.ts";
import { type Background, type Entries, type Trace, traceOf } from "./trace.ts";
import { truncatedReplies } from "./truncated.ts";
import { unmendedFailures } from "./unmended-failure.ts";
import { unsupportedFigures } from "./unsupported-figure.ts";

export { gistOf } from "./gist.ts";
export type { Background } from "./trace.ts";

const KINDS: ((trace: Trace) => Finding[])[] = [
  failedCalls,
  noNetwork,
  hiddenFailures,
  unmendedFailures,
  cutResults,
  loops,
  callsAsText,
  truncatedReplies,
  noToolCall,
  unsupportedFigures,
  lostToCompaction,
  cacheMisses,
  runFailure,
];

/** What went wrong in one run, in the order of its events. Outlines hold no messages, so the entries come along. */
export function findingsOf(events: readonly OutlineEvent[], entries: Entries, background: Background = {}): Finding[] {
  const trace = traceOf(events, entries, background);
  return KINDS.flatMap((find) => find(trace))
    .map((finding) => ({ ...finding, message: withSingleStops(finding.message) }))
    .sort((a, b) => a.seq - b.seq);
}
