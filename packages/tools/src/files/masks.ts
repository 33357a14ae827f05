// The model reads a mask in place of each secret. What it writes back must not put that mask in the secret's place.
import { Readable } from "node:stream";
import { MASK } from "@coppice/protocol";
import { decodedPieces } from "./lines.ts";

export interface Span {
  start: number;
  end: number;
}

/** What the tools need to know of the masking that their results go through. */
export interface SecretFinder {
  /** In order, and none across a line break. */
  find(text: string): Span[];
  /** Whether this lead, such as a variable's name, is known to stand before a secret. */
  standsBeforeSecret(lead: string): boolean;
}

interface Edit {
  oldText: string;
  newText: string;
}

/** A line as the model reads it, and what each of its masks stands for. */
interface Line {
  masked: string;
  values: string[];
}

/** A secret's "lead", which stands before it: the name in `NAME=`, `"name": "` or `://user:`, or a private key's header. */
const LEAD = /([\w.-]+)\\?["']?[ \t]*[=:][ \t]*\\?["']?$|(PRIVATE KEY)[ A-Z]*-----(?:\s|\\n)*$/;
const LONGEST_LEAD = 120;

function leadAtEndOf(text: string): string | undefined {
  const lead = LEAD.exec(text.slice(-LONGEST_LEAD))?.findLast(Boolean);
  // A lead of only digits is a line number in a search result, not a name.
  return lead && /\D/.test(lead) ? lead : undefined;
}

/** For each mask in a text, the name that stands before it. */
export function leadsOfMasks(text: string): string[] {
  const befores = text.split(MASK).slice(0, -1);
  return befores.flatMap((before) => leadAtEndOf(before) ?? []);
}

function refusal(place: string, advice: string): Error {
  return new Error(
    `Nothing was changed: ${MASK} ${place} is only a mask for a secret, and would be written in its place. ${advice}`,
  );
}

/** For a text that goes where no secret can be put back, such as a command. */
export function refuseMasks(text: string, secrets: SecretFinder): void {
  const lead = leadsOfMasks(text).find((name) => secrets.standsBeforeSecret(name));
  if (lead === undefined) return;
  throw refusal(
    `after ${lead}`,
    "Programs read the real file: copy it with cp, load it with source, or change its other lines with edit_file. For an example, write another placeholder.",
  );
}

/** Splits a text into masked lines. A mask that is literally in the text stands for itself. */
function linesOf(text: string, secrets: SecretFinder): Line[] {
  const spans = secrets.find(text).toReversed();
  let at = 0;
  return text.split("\n").map((real) => {
    const lineEnd = at + real.length;
    const line: Line = { masked: "", values: [] };
    const addPlain = (end: number): void => {
      const plain = text.slice(at, end);
      line.masked += plain;
      for (let count = plain.split(MASK).length; count > 1; count--) line.values.push(MASK);
    };
    for (let span = spans.at(-1); span && span.start < lineEnd; span = spans.at(-1)) {
      addPlain(span.start);
      line.masked += MASK;
      line.values.push(text.slice(span.start, span.end));
      at = span.end;
      spans.pop();
    }
    addPlain(lineEnd);
    at = lineEnd + 1;
    return line;
  });
}

function unmasked(masked: string, values: (string | undefined)[]): string {
  const [first = "", ...rest] = masked.split(MASK);
  return first + rest.map((part, index) => (values[index] ?? MASK) + part).join("");
}

/** Whether the lines that read as `line` have kept their places among those that stand once in both texts. */
function isInSameOrder(line: string, before: string[], after: string[]): boolean {
  const once = (lines: string[]): Set<string> => {
    const seen = new Map<string, boolean>();
    for (const each of lines) seen.set(each, !seen.has(each));
    return new Set(lines.filter((each) => each.trim() && seen.get(each)));
  };
  const [old, current] = [once(before), once(after)];
  const outline = (lines: string[]): string =>
    lines.filter((each) => each === line || (old.has(each) && current.has(each))).join("\n");
  return outline(before) === outline(after);
}

/**
 * Returns `text`, the replacement for `old`, with each mask turned back into its secret from `old`. Throws if one is
 * ambiguous.
 */
function putBack(old: Line[], text: string, secrets: SecretFinder): string {
  const plain = (line: string): string => line.replace(/\r$/, "");
  const lines = text.split("\n");
  const [before, after] = [old.map(({ masked }) => masked), lines.map(plain)];
  const isSecret = (value: string): boolean => value !== MASK;

  // An unchanged line gets its own secrets back. Identical lines are told apart by their order.
  const unused = new Set(old.filter(({ values }) => values.some(isSecret)));
  const sources = new Map<number, Line | undefined>();
  for (const masked of new Set([...unused].map((line) => line.masked))) {
    const alike = old.filter((line) => line.masked === masked);
    const places = after.flatMap((line, index) => (line === masked ? index : []));
    const areEqual = new Set(alike.map(({ values }) => values.join("\n"))).size === 1;
    if (!places.length) continue;
    if (!areEqual && !isInSameOrder(masked, before, after))
      throw refusal(
        `in "${masked.trim().slice(0, 80)}"`,
        "Several lines read like that, with different secrets. Change only the lines around them, with edit_file.",
      );
    for (const [index, place] of places.entries()) sources.set(place, alike[areEqual ? 0 : index]);
    for (const line of alike) unused.delete(line);
  }

  // In a line that has changed, a mask gets the one secret that stood after the same name, or after none.
  const loose = [...unused].flatMap(({ masked, values }) => {
    const befores = masked.split(MASK);
    return values.map((value, index) => ({ value, lead: leadAtEndOf(befores[index] ?? "") }));
  });
  const lost = new Set(loose.filter(({ value }) => isSecret(value)));
  const known = new Set(before);
  let unclear: string | undefined;
  const result = lines.map((line, index) => {
    const source = sources.get(index);
    if (source || !line.includes(MASK) || known.has(plain(line))) return unmasked(line, source?.values ?? []);
    const befores = line.split(MASK).slice(0, -1);
    const values = befores.map((part) => {
      const lead = leadAtEndOf(part);
      const [match, ...others] = loose.filter((secret) => secret.lead === lead);
      if (match && !others.length) {
        lost.delete(match);
        return match.value;
      }
      // The first line of a private key has its lead on the line before.
      refuseMasks((part.trim() ? part : (lines[index - 1]?.split(MASK).at(-1) ?? "")) + MASK, secrets);
      unclear ??= line;
      return undefined;
    });
    return unmasked(line, values);
  });
  if (unclear === undefined || !lost.size) return result.join("\n");
  throw refusal(
    `in "${unclear.trim().slice(0, 80)}"`,
    "Leave the name before a mask as it is, or change only the text around the mask, with edit_file.",
  );
}

async function asRead(file: Buffer = Buffer.alloc(0)): Promise<string> {
  let text = "";
  for await (const piece of decodedPieces(Readable.from(file))) text += piece;
  return text.replaceAll("\r\n", "\n");
}

/** A file's new text, with the secrets of its old text in place of their masks. */
export async function keepingSecrets(old: Buffer | undefined, text: string, secrets: SecretFinder): Promise<string> {
  return text.includes(MASK) ? putBack(linesOf(await asRead(old), secrets), text, secrets) : text;
}

/** Translates an edit of the masked file, as the model reads it, into an edit of the real file. */
export async function unmaskEdit(file: Buffer, edit: Edit, secrets: SecretFinder): Promise<Edit> {
  if (!edit.oldText.includes(MASK) && !edit.newText.includes(MASK)) return edit;
  const lines = linesOf(await asRead(file), secrets);
  const oldText = edit.oldText.replaceAll("\r\n", "\n");
  const masked = lines.map((line) => line.masked).join("\n");
  const at = masked.indexOf(oldText);
  if (!oldText.includes(MASK)) return { ...edit, newText: putBack(linesOf(oldText, secrets), edit.newText, secrets) };
  if (at < 0) return edit;
  if (masked.includes(oldText, at + 1))
    throw new Error("oldText matches more than once. Add some of the text around it, so that it matches once.");
  const values = lines.flatMap((line) => line.values).slice(masked.slice(0, at).split(MASK).length - 1);
  const old = oldText
    .split("\n")
    .map((line) => ({ masked: line, values: values.splice(0, line.split(MASK).length - 1) }));
  return {
    oldText: old.map((line) => unmasked(line.masked, line.values)).join("\n"),
    newText: putBack(old, edit.newText, secrets),
  };
}
