// How texts, counts and lists are shown within a line.

const PREVIEW_LENGTH = 100;

/** The start of a text on one line, never cut inside a character. */
export function previewOf(text: string, length = PREVIEW_LENGTH): string {
  const line = text.trimStart().slice(0, length * 8);
  const characters = [...line.replace(/[\s\p{Cc}]+/gu, " ").trim()];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : characters.join("");
}

const MARKDOWN_MARKS = /^ *(#{1,6} |> |```.*|[-|: ]{3,}$)|\*\*|`|^\| | \|$/gm;

/** The start of a model's text without the marks of Markdown, which are noise on one line. */
export function prosePreviewOf(markdown: string): string {
  return previewOf(
    markdown
      .trimStart()
      .slice(0, PREVIEW_LENGTH * 8)
      .replace(MARKDOWN_MARKS, ""),
  );
}

export function quoted(text: string, length = 200): string {
  return `“${previewOf(text, length)}”`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** Such as "a, b and 3 more". */
export function firstFew(items: readonly string[], most: number, count = items.length): string {
  return items.slice(0, most).join(", ") + (count > most ? ` and ${(count - most).toLocaleString("en")} more` : "");
}
