import MarkdownIt from "markdown-it";
import { isSafeLink } from "../exporter.ts";

const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true });
markdown.validateLink = isSafeLink;
markdown.linkify.set({ fuzzyLink: false });

export const escapeHtml = markdown.utils.escapeHtml;

// An image becomes a link, so that opening the file makes no request.
markdown.renderer.rules.image = (tokens, index) => {
  const token = tokens[index];
  const url = escapeHtml(String(token?.attrGet("src") ?? ""));
  return `<a href="${url}">Image: ${escapeHtml(token?.content ?? "") || url}</a>`;
};

export function prose(text: string): string {
  return `<div class="prose">${markdown.render(text)}</div>`;
}

export function preformatted(text: string): string {
  // A parser drops the first line break of a <pre>.
  return `<pre>\n${escapeHtml(text)}</pre>`;
}

/** Both parts are HTML. */
export function folded(summary: string, body: string, kind: string): string {
  return `<details class="${kind}"><summary>${summary}</summary>${body}</details>`;
}

export function fieldList(fields: readonly (readonly [name: string, value: unknown])[]): string {
  const rowOf = ([name, value]: (typeof fields)[number]): string =>
    `<dt>${escapeHtml(name)}</dt><dd>${escapeHtml(typeof value === "string" ? value : JSON.stringify(value))}</dd>`;
  return `<dl>${fields.map(rowOf).join("")}</dl>`;
}
