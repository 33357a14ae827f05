// PostgreSQL's text cannot hold NUL or lone surrogates, and its indexes cannot hold long values.

import { hash } from "node:crypto";
import escapeRegExp from "escape-string-regexp";

/** Stands for any text in a column that is only compared. Empty for none. */
export function hashOf(text: string | undefined): string {
  return text === undefined ? "" : hash("sha256", JSON.stringify(text), "base64url");
}

/** For text that is never read back. JSON needs none of this, since it escapes both. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll("\0", "\ufffd");
}

const foldedLetters = new Map<string, string>();

function foldLetter(letter: string): string {
  let folded = foldedLetters.get(letter);
  if (folded === undefined) {
    const same = new RegExp(`^${escapeRegExp(letter)}$`, "iu");
    folded = [letter.toUpperCase().toLowerCase(), letter.toLowerCase()].find((each) => same.test(each)) ?? letter;
    foldedLetters.set(letter, folded);
  }
  return folded;
}

/** Without case, as the search in files sees it. The database's own `lower` depends on its locale. */
export function searchable(text: string): string {
  return storable(text)
    .replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
    .replace(/(?![a-z])\p{Changes_When_Casemapped}/gu, foldLetter);
}
