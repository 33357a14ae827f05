/** Markdown that shows this very text. */
export function asText(text: string): string {
  return (
    text
      // In an address or an indented line, the backslashes themselves would show.
      .replace(/[\\`*_~[\]<>|#&]|:(?=\/\/)|^[-+=]|[.)](?<=^\d+.)/gm, "\\$&")
      .replace(/^[ \t]/gm, (space) => `&#${space.charCodeAt(0)};`)
  );
}

/** Longer than any row of backticks in the text, and no shorter than `least`. */
export function backticksAround(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, row) => Math.max(most, row.length + 1), least));
}

export function asCodeBlock(text: string, language = ""): string {
  const fence = backticksAround(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}
