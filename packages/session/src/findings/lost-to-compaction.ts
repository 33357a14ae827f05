import {
  type Finding,
  firstFew,
  messageIn,
  messagesOf,
  quoted,
  type SessionEntry,
  senderOf,
  textOf,
  upFrom,
} from "@coppice/protocol";
import { splitAtCompaction } from "../compacted-path.ts";
import { sentencesOf, withoutCodeBlocks } from "./prose.ts";
import { partsOf, wordsOf } from "./request-parts.ts";
import type { Trace } from "./trace.ts";

/** Matches a standing rule, as opposed to a task, which may be forgotten once it is done. */
const RULE =
  /(?:^|[:,] |\b(?:and|but|please|you|also|should) )(?:never|always|do not|don['’]t|avoid|under no circumstances|only (?:use|ever|edit|change|answer|write)|use only)\b(?! (?:mind|know|worry|think|care|understand|see|have|need|get|want)\b)|\b(?:(?<!\b(?:this|that|it) (?:\w+ )?)must(?! (?:have|be (?:a|an|some\w*)\b))|from now on|at all times|whatever you do)\b|^(?:please )?(?:(?:answer|reply|respond) (?:only )?in|keep (?:every|all|each))\b|\b(?:every|each|all your) (?:answer|repl)|^(?:remember|important|rule)\b[:,]?|不要|不得|不能|禁止|必须|务必|始终|永远|一律|只能|切勿|千万/i;
const PASSING = /[?？]$|^>|\b(?:yet|for now|this time)\b|先不|暂时|能不能|要不要/i;
const FILLER = new Set(
  "never always not don avoid must only use using please you your the and but for any all with from now that this these those are was should ever also make sure remember important rule under circumstances times whatever into when what them they its our touch change edit modify file files folder directory anything thing keep answer answers reply respond every each".split(
    " ",
  ),
);
const HAN = /\p{Script=Han}/u;
const HAN_FILLER =
  /不要|不得|不能|禁止|必须|务必|始终|永远|一律|只能|切勿|千万|任何|修改|使用|文件|[请的了在把和里都]/g;
/** A longer message is mostly pasted text, whose rules are not the user's. */
const LONGEST_MESSAGE = 4000;
const LONGEST_RULE = 240;
const STEM = 5;
/**
 * Summaries that cannot be checked: an empty one is readable only by the model, and Codex keeps the user's messages
 * beside its own.
 */
const CANNOT_TELL = /^\s*$|^Another language model started/;
const MOST_QUOTED = 3;

/** The starts of its words, and for Chinese each pair of characters. */
function keysOf(text: string): string[] {
  const words =
    text
      .toLowerCase()
      .replace(HAN_FILLER, " ")
      .match(/\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}]){2,40}/gu) ?? [];
  return words.flatMap((word) => {
    if (HAN.test(word)) return Array.from(word.slice(1), (_, at) => word.slice(at, at + 2));
    return FILLER.has(word) || (word.length < 3 && !/\d/.test(word))
      ? []
      : word.replace(/(?<=...)(?:ing|ed|es|s|e)$/, "").slice(0, STEM);
  });
}

function userTextOf(entry: SessionEntry): string {
  const message = messageIn(entry);
  return message?.role === "user" && !senderOf(message).sender ? textOf(message) : "";
}

function rulesIn(entry: SessionEntry): string[] {
  const text = userTextOf(entry);
  // Agents put their own context into the user's role, in tags or under the name of its file.
  if (text.length > LONGEST_MESSAGE || /^\s*(?:<|# AGENTS\.md)/.test(text)) return [];
  return sentencesOf(withoutCodeBlocks(text))
    .map((sentence) => sentence.replace(/^(?:[-*]|\d+[.)]) /, ""))
    .filter((sentence) => sentence.length <= LONGEST_RULE && RULE.test(sentence) && !PASSING.test(sentence));
}

/**
 * The user's rules that the model no longer sees at the end of a path. Summaries reword, so a rule counts as kept if a
 * third of its words remain.
 */
function lostOn(path: readonly SessionEntry[], { isOwn, requests, settings }: Trace): string[] {
  const { summary, pinned, kept } = splitAtCompaction(path);
  if (summary === undefined) return [];
  const stays = new Set([...(isOwn ? pinned : []), ...kept]);
  const request = requests?.at(-1);
  const system = wordsOf(request ? partsOf(request).system : settings?.systemPrompt);
  const said = messagesOf([...stays]).flatMap((message) => (message.role === "toolResult" ? [] : textOf(message)));
  const held = new Set([summary, ...said].flatMap(keysOf));
  const rules = new Set(path.flatMap((entry) => (stays.has(entry) ? [] : rulesIn(entry))));
  return [...rules].filter((rule) => {
    if (system.includes(rule)) return false;
    // A summary in another language shares no words with it.
    if (summary.length > 200 && HAN.test(rule) !== HAN.test(summary)) return false;
    // Ignore the clauses before the rule itself: they describe a task, which a summary may mention without the rule.
    const clauses = rule.split(/[,:，：]| and | but /);
    const keys = keysOf(
      clauses
        .slice(
          Math.max(
            0,
            clauses.findIndex((clause) => RULE.test(clause.trim())),
          ),
        )
        .join(" "),
    );
    return keys.filter((key) => held.has(key)).length < keys.length / 3;
  });
}

export function lostToCompaction(trace: Trace): Finding[] {
  const { events, entries, isOwn } = trace;
  return events.flatMap((event) => {
    if (event.type !== "compaction" || (!isOwn && CANNOT_TELL.test(event.summary))) return [];
    const path = [...upFrom(entries, event.entryId)].reverse();
    const lostBefore = new Set(lostOn(path.slice(0, -1), trace));
    const lost = lostOn(path, trace).filter((rule) => !lostBefore.has(rule));
    if (!lost.length) return [];
    const rules = lost.map((rule) => quoted(rule));
    const message = `After the compaction the model no longer has ${firstFew(rules, MOST_QUOTED)}. Say it again, or put it in the system prompt or AGENTS.md.`;
    return { kind: "lost_to_compaction", severity: "fault", seq: event.seq, entryId: event.entryId, message };
  });
}
