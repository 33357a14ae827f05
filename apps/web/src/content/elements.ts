import type { Element, Nodes } from "hast";
import { createElement, type ReactElement, type ReactNode } from "react";

/** Draws the elements of one tag, in place of the plain one. */
export type Drawers = Record<string, (props: { node: Element; children?: ReactNode }) => ReactElement>;

/** React allows no text directly in these tags, but the parser's tree has line breaks there. */
const HOLDS_NO_TEXT = ["table", "thead", "tbody", "tr"];

function propsOf({ properties: { id, className, start, align, verbatim } }: Element): object {
  const style = align ? { textAlign: align } : undefined;
  return {
    id,
    className: Array.isArray(className) ? className.join(" ") : undefined,
    start,
    style,
    "data-verbatim": verbatim,
  };
}

/** Draws the tree of the Markdown parser or the highlighter, with only the few attributes that those need. */
export function drawTree(node: Nodes, drawers: Drawers = {}, key = 0): ReactNode {
  if (node.type === "text") return node.value;
  if (node.type !== "root" && node.type !== "element") return null;
  const holdsNoText = node.type === "element" && HOLDS_NO_TEXT.includes(node.tagName);
  const shown = holdsNoText ? node.children.filter(({ type }) => type !== "text") : node.children;
  const drawn = shown.map((child, index) => drawTree(child, drawers, index));
  const children = drawn.length > 1 ? drawn : drawn[0];
  if (node.type === "root") return children;
  const drawer = drawers[node.tagName];
  return drawer
    ? createElement(drawer, { key, node }, children)
    : createElement(node.tagName, { key, ...propsOf(node) }, children);
}
