export function shellQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** A line that a POSIX shell splits into exactly these words. */
export function commandLineOf(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : shellQuoted(word))).join(" ");
}
