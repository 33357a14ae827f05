// Secrets that are recognized by their shape. None contains white space or depends on the text after it, so a stream
// can be masked word by word.

import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Span } from "../files/masks.ts";
import { isPath, isPlaceholder, kindOfName, looksRandom } from "./guesses.ts";

/** The part of secretlint's interface that its rules for tokens use. Its own runner is async, and obeys comments. */
interface Rule {
  meta: { id: string };
  create(
    context: {
      createTranslator(): (id: string, found: Record<string, string>) => string | undefined;
      report(finding: { message?: string; range: [number, number] }): void;
    },
    options: object,
  ): { file?(source: { content: string; filePath: string }): void };
}

/** These read files, or report more than the secret. URLs and private keys have their own rules below. */
const UNUSED_RULES = /-(gcp|privatekey|basicauth|database-connection-string|filter-comments)$/;
const RULES = (rules as Rule[]).filter(({ meta }) => !UNUSED_RULES.test(meta.id));

/** Those that secretlint lacks: AWS key ids, Stripe, Google, PyPI, Telegram, JSON web tokens, and the `sk-` of many. */
const MORE_TOKENS =
  /(?<![A-Za-z\d])(?:A[KS]IA[A-Z\d]{16}\b|(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{20,}|AIza[\w-]{35}|GOCSPX-[\w-]{28}|pypi-AgE[\w-]{50,}|\d{8,10}:AA[\w-]{33}|(?<![_-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,})/g;
const SK_TOKEN = /(?<![\w-])sk-[\w-]{30,}/g;
const URL_PASSWORD = /:\/\/[^\s:/@"'`<>]{0,200}:([^\s/"'`<>]{4,200})@(?=[\w[$])/dg;
/** As `env` prints it, and a `.env` holds it. */
const VARIABLE = /(?<!\w)([A-Z][A-Z\d_]{1,80})=["']?([\w+/=.~-]{12,})(?![^\s"'`;,&])/dg;
const BEARER = /\bBearer ([\w+/=.~-]{20,})/dg;

export const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-(?=----)/g;
/** A plus that starts a line may be a diff's. */
const KEY_PART = /-----|(?:(?<=^\+)|(?<![A-Za-z\d+/])(?!^\+))[A-Za-z\d+/]+={0,2}(?![^\s"'`…-])/gm;
/** What may stand between two lines of a key: headers, or a path and a line number. */
const LONGEST_KEY_GAP = 200;

/**
 * A quick filter, since most short texts hold no secret. V8 matches the repeated class several times faster than
 * `{16}`.
 */
const WORTH_A_LOOK = new RegExp(`${"[\\w+/=.~-]".repeat(16)}|://`);

/** Line by line, so that the text keeps its lines, and a key that was cut short is still found. */
function* privateKeysIn(text: string): Generator<Span> {
  for (const header of text.matchAll(KEY_HEADER)) {
    let last = header.index + header[0].length;
    let hasBegun = false;
    const parts = new RegExp(KEY_PART);
    parts.lastIndex = last;
    for (let part = parts.exec(text); part && part.index - last <= LONGEST_KEY_GAP; part = parts.exec(text)) {
      const [line] = part;
      // Brackets show that the header stands in code that deals with keys.
      if (line === "-----" || /[(){};]/.test(text.slice(last, part.index))) break;
      const isLong = line.length >= (hasBegun ? 20 : 40) && /\d/.test(line) && looksRandom(line);
      const isLast = line.endsWith("=") || (line.length % 4 === 0 && part.index - last <= 4);
      if (!isLong && !(hasBegun && isLast)) continue;
      hasBegun = true;
      last = parts.lastIndex;
      yield { start: part.index, end: last };
    }
  }
}

function* matchesOf(text: string, pattern: RegExp, accepts: (value: string, name: string) => boolean): Generator<Span> {
  for (const match of text.matchAll(pattern)) {
    const [start, end] = match.indices?.at(-1) ?? [match.index, match.index + match[0].length];
    if (accepts(text.slice(start, end), match[1] ?? "")) yield { start, end };
  }
}

function ownShapesIn(text: string): Span[] {
  return [
    ...matchesOf(text, MORE_TOKENS, () => true),
    ...matchesOf(text, SK_TOKEN, looksRandom),
    ...matchesOf(text, BEARER, looksRandom),
    ...matchesOf(text, URL_PASSWORD, (value) => !/[\\^]|\.[*+]/.test(value) && !/^\d+[?#]/.test(value)),
    ...matchesOf(
      text,
      VARIABLE,
      (value, name) => /secret|likely/.test(kindOfName(name)) && looksRandom(value) && !isPath(value),
    ),
  ];
}

function tokensIn(content: string): Span[] {
  const found: Span[] = [];
  const context: Parameters<Rule["create"]>[0] = {
    createTranslator: () => (_, values) => Object.values(values)[0],
    // A range may start at the secret's name. Words in lower case, as in `xoxb-my-test-bot`, are no token.
    report({ message: value = "", range: [from] }) {
      const start = content.indexOf(value, from);
      if (/[A-Z\d]/.test(value) && start >= 0) found.push({ start, end: start + value.length });
    },
  };
  for (const rule of RULES) rule.create(context, {}).file?.({ content, filePath: "" });
  return found;
}

export function findShapes(text: string): Span[] {
  if (!WORTH_A_LOOK.test(text)) return [];
  // In JSON, a token at the start of a line would otherwise seem to be joined to the n of `\n`.
  const content = text.replace(/\\[nrt]/g, "  ");
  const found = [...tokensIn(content), ...ownShapesIn(content)];
  return [...found.filter(({ start, end }) => !isPlaceholder(text.slice(start, end))), ...privateKeysIn(content)];
}
