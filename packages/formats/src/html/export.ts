import { hash } from "node:crypto";
import { counted, type SessionEntry, treeNodeOf } from "@coppice/protocol";
import { type Exported, type Exporter, UNTITLED } from "../exporter.ts";
import { entryHtml } from "./entry.ts";
import { escapeHtml } from "./markup.ts";
import { outlineOf } from "./outline.ts";
import { gradingHtml, usageText } from "./run.ts";
import { SCRIPT } from "./script.ts";
import { STYLE } from "./style.ts";

/** The browser lays out only the sections that are in view. */
const SECTION_ENTRIES = 250;

const hashOf = (text: string): string => `'sha256-${hash("sha256", text, "base64")}'`;
const POLICY = `default-src 'none'; script-src ${hashOf(SCRIPT)}; style-src ${hashOf(STYLE)}; img-src data:; base-uri 'none'; form-action 'none'`;

/** Every entry is in the page, in the order written, and those off the chosen path are hidden. */
function* write(session: Exported): Generator<string> {
  const { entries, path, labels } = session;
  const outline = outlineOf(session);
  const subagents = new Map(session.subagents);
  const title = escapeHtml(session.title || UNTITLED);
  // An imported id is untrusted text, so the page refers to entries by position.
  const positions = new Map<string | null, number>(entries.map(({ id }, position) => [id, position]));
  const onPath = new Set(path);
  const switches = new Map<SessionEntry, string>();
  for (const siblings of outline.children.values()) {
    if (siblings.length === 1) continue;
    const button = (to: SessionEntry | undefined, name: string, sign: string): string =>
      `<button aria-label="${name} branch" ${to ? `data-via="${positions.get(to.id)}"` : "disabled"}>${sign}</button>`;
    for (const [at, entry] of siblings.entries()) {
      const [back, on] = [button(siblings[at - 1], "Previous", "‹"), button(siblings[at + 1], "Next", "›")];
      switches.set(entry, `<div class="fork">${back}branch ${at + 1} of ${siblings.length}${on}</div>`);
    }
  }

  const facts = [
    escapeHtml(session.createdAt.slice(0, 10)),
    counted(entries.length, "entry", "entries"),
    counted(outline.branches.length, "branch", "branches"),
    usageText(session.usage),
    "exported from Coppice",
  ];
  yield `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off"><meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style>${STYLE}</style></head>
<body><header><h1>${title}</h1><p class="quiet">${facts.filter(Boolean).join(" · ")}</p>${session.grading ? gradingHtml(session.grading) : ""}
<nav aria-label="Branches"${outline.branches.length > 1 ? "" : " hidden"}><h2>Branches</h2>`;
  for (const { start, end, length } of outline.branches) {
    const name = labels.get(end.id) ?? labels.get(start.id) ?? treeNodeOf(start).preview;
    const ending = end === start ? "" : ` · ${escapeHtml(treeNodeOf(end).preview)}`;
    yield `<button data-end="${positions.get(end.id)}" aria-current="${end === path.at(-1)}"><span>${escapeHtml(name)}</span><small>${counted(length, "entry", "entries")}${ending}</small></button>\n`;
  }
  yield "</nav></header><main><section>";
  for (const [position, entry] of entries.entries()) {
    if (position && position % SECTION_ENTRIES === 0) yield "</section><section>";
    const tags = [labels.get(entry.id), entry.type === "message" && entry.editedFrom && "edited"];
    const marks = tags.map((tag) => (tag ? `<mark>${escapeHtml(tag)}</mark>` : "")).join("");
    yield `<article data-parent="${positions.get(entry.parentId) ?? -1}"${onPath.has(entry) ? "" : " hidden"}>${switches.get(entry) ?? ""}${marks}${entryHtml(entry, outline, subagents)}</article>\n`;
  }
  yield `</section></main><script>${SCRIPT}</script></body></html>\n`;
}

export const exporter: Exporter = { extension: "html", mediaType: "text/html", write };
