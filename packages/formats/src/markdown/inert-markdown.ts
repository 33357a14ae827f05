import { asCodeBlock } from "@coppice/protocol";
import type { Nodes, RootContent } from "mdast";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import remarkStringify from "remark-stringify";
import { unified } from "unified";
import { isSafeLink } from "../exporter.ts";

/** Parsing can take time that grows with the square of the length. */
const LONGEST_PARSED = 50_000;
const DEEPEST = 50;
/** Without one of these, a text has no HTML, link, image or fence. */
const ACTIVE = /[<[]|```|~~~/;
const HOLD_BLOCKS = new Set(["root", "blockquote", "listItem", "footnoteDefinition"]);

const processor = unified()
  .use(remarkParse)
  .use(remarkGfm)
  .use(remarkStringify, {
    bullet: "-",
    handlers: {
      // Not every renderer honours a backslash before "<".
      text: (node, _parent, state, info) =>
        state.safe(node.value, info).replace(/\\.|</g, (found) => (found.endsWith("<") ? "&lt;" : found)),
    },
  });

export const fenced = (text: string, language = ""): string => asCodeBlock(text.replace(/\n$/, ""), language);

/** Text that stays on one line and means nothing to Markdown. */
export function inline(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/[\\`*[\]#~&]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&")
    .replaceAll("<", "&lt;");
}

function disarmed(node: RootContent, parent: Nodes): RootContent[] {
  switch (node.type) {
    case "html":
      return [
        HOLD_BLOCKS.has(parent.type) ? { type: "code", lang: "html", value: node.value } : { ...node, type: "text" },
      ];
    case "definition":
      return isSafeLink(node.url) ? [node] : [];
    case "link":
      return isSafeLink(node.url) ? [node] : node.children;
    case "imageReference":
      return [{ ...node, type: "linkReference", children: [{ type: "text", value: `Image: ${node.alt ?? ""}` }] }];
    case "image": {
      const children = [{ type: "text" as const, value: `Image: ${node.alt || "untitled"}` }];
      return isSafeLink(node.url) ? [{ type: "link", url: node.url, children }] : children;
    }
    default:
      return [node];
  }
}

/** Makes a Markdown tree harmless in place. False if it is too deep to be written out again. */
function disarm(node: Nodes, depth = 0): boolean {
  if (!("children" in node)) return true;
  if (depth > DEEPEST || !node.children.every((child) => disarm(child, depth + 1))) return false;
  const children: RootContent[] = node.children;
  // A "!" before what has become a link is escaped when it is written.
  Object.assign(node, { children: children.flatMap((child) => disarmed(child, node)) });
  return true;
}

/** Someone else's Markdown with its HTML as text, its images as links, no unsafe link, and every fence closed. */
export function inertMarkdown(text: string): string {
  if (!ACTIVE.test(text)) return text.trimEnd();
  if (text.length > LONGEST_PARSED) return fenced(text);
  try {
    const tree = processor.parse(text);
    return disarm(tree) ? processor.stringify(tree).trimEnd() : fenced(text);
  } catch (error) {
    // The parser recurses, so deep nesting can overflow the stack.
    if (error instanceof RangeError) return fenced(text);
    throw error;
  }
}
