import {
  detailsIn,
  type Finding,
  isPrompt,
  messageIn,
  quoted,
  type SessionEntry,
  textOf,
  toolCallsOf,
  upFrom,
} from "@coppice/protocol";
import { totalsIn, yields } from "./arithmetic.ts";
import { type Figure, figuresIn, numbersIn } from "./figures.ts";
import { partsOf, wordsOf } from "./request-parts.ts";
import { instructionOf, type Reply, type Trace } from "./trace.ts";

const MOST_FIGURES = 60;
const MOST_ENTRIES = 5000;
const MOST_OPERANDS = 80;
/** Arithmetic is tried on this many of the latest results and prompts. */
const MOST_SOURCES = 8;
const RATE = /%|per ?cent|pct|\b(?:rate|tax|vat|discount)|率/i;
/** The provider runs these itself, and their results are in no entry. */
const HOSTED_TOOL = /"type":"(?:web_|file_search|code_|mcp)/;

function contentOf(entry: SessionEntry): string {
  const message = messageIn(entry);
  if (!message) return "summary" in entry ? entry.summary : entry.type === "plan" ? wordsOf(entry.plan) : "";
  const told =
    message.role === "user"
      ? [message.uploads, message.memories?.map(({ text }) => text)]
      : detailsIn(entry)?.instructions;
  return [textOf(message), wordsOf(told), wordsOf(toolCallsOf(message).map((call) => call.arguments))].join("\n");
}

function sorted(numbers: readonly number[]): Float64Array {
  return Float64Array.from(numbers).sort();
}

/** Each later run of a session looks through the same entries. */
const numbersByEntry = new WeakMap<SessionEntry, Float64Array>();

function numbersOf(entry: SessionEntry): Float64Array {
  const numbers = numbersByEntry.get(entry) ?? sorted([...new Set(numbersIn(contentOf(entry), true))]);
  numbersByEntry.set(entry, numbers);
  return numbers;
}

function isAmong({ ranges }: Figure, numbers: Float64Array): boolean {
  return ranges.some(([low, high]) => {
    let [from, to] = [0, numbers.length];
    while (from < to) {
      const middle = (from + to) >> 1;
      if ((numbers[middle] ?? 0) < low) from = middle + 1;
      else to = middle;
    }
    return (numbers[from] ?? Number.POSITIVE_INFINITY) <= high;
  });
}

/** The figures that appear nowhere before the answer. Empty if the model saw something that cannot be read here. */
function notHeld(trace: Trace, answer: Reply, figures: Figure[]): Figure[] {
  let [open, count] = [figures, 0];
  for (const entry of upFrom(trace.entries, answer.entryId)) {
    if (entry.id !== answer.entryId) open = open.filter((figure) => !isAmong(figure, numbersOf(entry)));
    const hasImage = messageIn(entry)?.content.some(({ type }) => type === "image");
    const isLoaded = entry.parentId === null || trace.entries.has(entry.parentId);
    if (!open.length || hasImage || !isLoaded || ++count > MOST_ENTRIES) return [];
  }
  return open;
}

function sourcesOf({ entries }: Trace, answer: Reply): string[] {
  const sources: string[] = [];
  let prompt: string | undefined;
  for (const entry of upFrom(entries, answer.entryId)) {
    if (isPrompt(entry) && prompt === undefined) prompt = contentOf(entry);
    else if (messageIn(entry)?.role !== "assistant" && sources.length < MOST_SOURCES) sources.push(contentOf(entry));
    if (prompt !== undefined && sources.length >= MOST_SOURCES) break;
  }
  return [prompt ?? "", ...sources].map((text) => text.slice(0, 100_000));
}

function unsupportedOf(trace: Trace, answer: Reply): Figure[] {
  const figures = figuresIn(textOf(answer.message)).slice(0, MOST_FIGURES);
  let open = notHeld(trace, answer, figures);
  if (!open.length) return [];
  const request = trace.requests?.at(-1);
  const { system, tools } = request ? partsOf(request) : { system: [], tools: [] };
  if (HOSTED_TOOL.test(JSON.stringify(tools))) return [];
  const systemPrompt =
    wordsOf(system) || trace.settings?.systemPrompt || instructionOf(trace, answer, "systemPrompt") || "";
  const sources = sourcesOf(trace, answer);
  const totals = sources.map(totalsIn);
  const known = sorted([
    ...numbersIn(`${systemPrompt}\n${wordsOf(tools)}`, true),
    ...totals.flatMap(({ whole, ofGroups }) => [...whole, ...ofGroups]),
  ]);
  // A small whole number may be a count of list items or of lines that the run wrote, so it needs no source.
  const listed = [...sources, ...trace.steps.map(({ args, text }) => `${wordsOf(args)}\n${text}`)];
  const mostCounted = listed.reduce((sum, text) => sum + text.split(/\n|, |","/).length, 0);
  open = open.filter((figure) => !isAmong(figure, known) && !(figure.isPlain && figure.value <= mostCounted));

  const given = [...sources, systemPrompt].map((text) => numbersIn(text));
  const operands = [
    ...given.flatMap((numbers) => numbers.slice(-MOST_OPERANDS / 2)),
    ...totals.flatMap(({ whole }) => whole),
  ];
  const hasRates = [...sources, systemPrompt, textOf(answer.message)].some((text) => RATE.test(text));
  // A figure that follows from the sources may lead to the next, as a total does to a share.
  for (let round = 0; round < 2 && open.length; round++) {
    const doubted = new Set(open.map(({ value }) => value));
    const soundIn = (text: string): number[] => numbersIn(text).filter((value) => !doubted.has(value));
    const stated = soundIn(textOf(answer.message)).slice(0, MOST_OPERANDS / 2);
    open = open.filter(({ ranges, sentence }) => {
      const numbers = [...new Set([...soundIn(sentence).reverse(), ...stated, ...operands])].slice(0, MOST_OPERANDS);
      return !yields(numbers, hasRates, (value) => ranges.some(([low, high]) => value >= low && value <= high));
    });
  }
  return open;
}

/** An answer that used no tool may draw on the model's own knowledge, so the finding is then only a note. */
export function unsupportedFigures(trace: Trace): Finding[] {
  const { answer, steps, recorded } = trace;
  if (!answer || recorded?.role === "side") return [];
  const figures = unsupportedOf(trace, answer);
  const [first] = figures;
  if (!first) return [];
  const written = [...new Set(figures.map((figure) => figure.written))];
  const list = written.slice(0, 3).join(" or ") + (written.length > 3 ? ` (or ${written.length - 3} more)` : "");
  const message = `No message or result holds or plainly yields ${list}: ${quoted(first.sentence)}. Check it, or have a tool work it out.`;
  const { seq, entryId } = answer;
  return [{ kind: "unsupported_figure", severity: steps.length ? "fault" : "note", seq, entryId, message }];
}
