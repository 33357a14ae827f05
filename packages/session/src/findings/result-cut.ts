import { type Finding, quoted } from "@coppice/protocol";
import type { Reading, Step } from "./step.ts";
import type { Trace } from "./trace.ts";

/** The markers that tools leave where they drop output. Each must start a line, to skip source code that prints one. */
const CUT_MARKS = [
  /^\[[\d,]{1,20} of [\d,]{1,20} bytes were cut here/, // Coppice
  /^\[(?:Line \d{1,9} is too long|Too much output|Showing the (?:first )?[\d,]{1,12} (?:matches|nearest)|Cut after [\d,]{1,12} rows?)/,
  /^\.\.\. \[\d{1,12} (?:characters|lines) truncated\] \.\.\.|^Output too large \([\d.]{1,9} ?[KM]B\)/, // Claude Code
  /…\d{1,12} (?:tokens|chars) truncated…|^\[\.\.\. omitted \d{1,9} of \d{1,9} lines \.\.\.\]/, // Codex
  /^\[Showing (?:lines \d{1,9}-\d{1,9} of \d{1,9}|last [\d.]{1,9}KB)/, // pi
  /^(?:\.\.\. ?)?[[(<](?:output|result|content) (?:was )?truncated\b|(?:\.\.\. ?|^)[[(]truncated(?: \d{1,12} \w{1,12})?[\])]$/,
];
const CUT = new RegExp(CUT_MARKS.map(({ source }) => source).join("|"), "im");
const PAGE_END = /^\[Showing lines (\d{1,9})-(\d{1,9})\. There is more/m;

export function cutMarkIn({ text, args }: Reading): string | undefined {
  const page = PAGE_END.exec(text.slice(-300));
  // A model that asks for some lines and gets them has lost nothing.
  if (page) return Number(page[2]) - Number(page[1]) + 1 === args.limit ? undefined : `${page[0].slice(1)}.`;
  const found = CUT.exec(text);
  return found ? text.slice(found.index, found.index + 200).split(/\n|(?<=truncated…)/)[0] : undefined;
}

const marks = new WeakMap<Step["result"], string | undefined>();

/** A truncated result is a fault only if the answer rests on it, because the model looked no further. */
export function cutResults({ steps, answer }: Trace): Finding[] {
  const lastTurn = steps.findLast(({ hasFailed }) => !hasFailed)?.turn ?? 0;
  return steps.flatMap((step) => {
    const { seq, entryId, title, turn, action, hasFailed, result } = step;
    if (!marks.has(result)) marks.set(result, cutMarkIn(step));
    const mark = marks.get(result);
    if (!mark) return [];
    const isPassed = (action === "test" || action === "check") && !hasFailed;
    const isFault = answer && turn >= lastTurn && !isPassed;
    const advice = isFault ? " It answered without the rest. Have it search or filter, or read in parts." : "";
    const message = `The model got only part of ${title}: ${quoted(mark)}.${advice}`;
    return { kind: "result_cut", severity: isFault ? "fault" : "note", seq, entryId, message };
  });
}
