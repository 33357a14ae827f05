import { isPrompt, type SessionEntry } from "@coppice/protocol";
import { carriedOn, splitAtCompaction } from "@coppice/session";
import { messageFor, turnRequest } from "../context.ts";
import { nextEntry, type Run, type Step } from "../run.ts";
import { summarize } from "./summary.ts";

const INSTRUCTIONS = `You summarise the start of a conversation between a user and an assistant with tools, so that the assistant can go on without it.
Keep what the user asked for and ruled out, what was done and found, exact names, paths, numbers and errors, and what is still to do.`;

/** A cut here never parts a call from its result, nor a request from its plan. */
function canBeFirstKept(entry: SessionEntry): boolean {
  return entry.type === "message" && entry.message.role !== "toolResult" && !!messageFor(entry);
}

/** Where to cut so that about `keepTokens` stay, and at least the last turn. Undefined if nothing could go. */
function findCut({ estimator }: Run, entries: readonly SessionEntry[], keepTokens: number): number | undefined {
  const tokensOf = (entry: SessionEntry | undefined): number => {
    const message = entry && messageFor(entry);
    return message ? estimator.message(message) : 0;
  };
  // The current prompt is always kept, so a cut is only useful if it drops something else.
  const request = entries.findLast(isPrompt);
  const firstToGo = entries.findIndex((entry) => messageFor(entry) && entry.type !== "plan" && entry !== request);
  if (firstToGo < 0) return undefined;

  let left = entries.reduce((sum, entry) => sum + tokensOf(entry), 0);
  let prompt: SessionEntry | undefined;
  let cut: number | undefined;
  for (const [index, entry] of entries.entries()) {
    if (isPrompt(entry)) prompt = entry;
    if (index > firstToGo && canBeFirstKept(entry)) {
      cut = index;
      // A cut inside an earlier run keeps that run's prompt too, however long it is.
      const pinned = prompt === entry || prompt === request ? 0 : tokensOf(prompt);
      if (left + pinned <= keepTokens) break;
    }
    left -= tokensOf(entry);
  }
  return cut;
}

function entriesInContext({ path }: Run): SessionEntry[] {
  const { pinned, kept } = splitAtCompaction(path);
  return [...pinned, ...kept];
}

export function canCompact(run: Run): boolean {
  return findCut(run, entriesInContext(run), 0) !== undefined;
}

interface Compaction {
  /** About how many tokens stay word for word, or else the last request and all that followed it. */
  keep: number | "last exchange";
  /** The context window is full, so the oldest turns are dropped even if the summary fails. */
  isFull?: boolean;
  hint?: string;
}

/** `problem` says why the summary failed, if that is why nothing changed. */
type Outcome = { isDone: boolean; problem?: string };

/** Puts a summary in place of the oldest turns, if there are any to spare. */
export async function* compact(run: Run, { keep, isFull, hint }: Compaction): Step<Outcome> {
  const { summary: earlier } = splitAtCompaction(run.path);
  const entries = entriesInContext(run);
  const cut = keep === "last exchange" ? entries.findLastIndex(isPrompt) : findCut(run, entries, keep);
  const firstKept = cut === undefined ? undefined : entries[cut];
  if (!firstKept || !entries.slice(0, cut).some(messageFor)) return { isDone: false };

  yield { type: "phase", phase: "compacting" };
  const tokensBefore = run.estimator.request(turnRequest(run));
  const preface = [
    hint && `The user wants this kept above all: ${hint}`,
    earlier && `What came before the record, to be carried into your summary:\n${earlier}`,
  ];
  const { summary, problem } = yield* summarize(run, {
    instructions: INSTRUCTIONS,
    entries: entries.slice(0, cut),
    preface: preface.filter(Boolean).join("\n\n"),
  });

  if (problem && !isFull) return { isDone: false, problem };
  if (problem) yield { type: "notice", message: `No summary could be had. ${problem}` };

  const { entryId, parentId } = nextEntry(run, run.host.newId());
  const carried = carriedOn(run.path, firstKept);
  const carries = (carried.todos || carried.foundTools) && { carried };
  const fields = { summary, firstKeptEntryId: firstKept.id, tokensBefore, ...carries };
  const entry: SessionEntry = { type: "compaction", id: entryId, parentId, timestamp: "", ...fields };
  const tokensAfter = run.estimator.request(turnRequest({ ...run, path: [...run.path, entry] }));
  yield { type: "compaction", entryId, parentId, ...fields, tokensAfter };
  return { isDone: true };
}
