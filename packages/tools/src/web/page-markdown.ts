import { decodeBuffer, type SnifferOptions } from "encoding-sniffer";
import type { Element, ElementContent, Nodes, Root, RootContent } from "hast";
import { fromParse5 } from "hast-util-from-parse5";
import { toMdast } from "hast-util-to-mdast";
import { type DefaultTreeAdapterMap, defaultTreeAdapter, parse } from "parse5";
import remarkGfm from "remark-gfm";
import remarkStringify from "remark-stringify";
import { unified } from "unified";

export interface Page {
  url: string;
  bytes: Uint8Array;
  encoding: SnifferOptions;
}

export interface Converted {
  text: string;
  notes: string[];
  isCut?: boolean;
  /** Some of its headings can be named by a fragment. */
  hasSections?: boolean;
}

/** Parsing time grows with the square of the depth. Browsers flatten a page at about this depth too. */
const DEEPEST = 500;
const MOST_ELEMENTS = 50_000;
/** More than a result can show. What lies beyond is not converted. */
const MOST_CHARACTERS = 80_000;
const NOISE = new Set(["script", "style", "template", "svg", "nav", "iframe", "object", "select", "dialog"]);
const LONGEST_LINK = 2000;

/** Stops at a limit, and then says which. */
function parseHtml(html: string): { root: Root; limit?: string } {
  const document = defaultTreeAdapter.createDocument();
  let [depth, count] = [0, 0];
  let limit: string | undefined;
  const treeAdapter = {
    ...defaultTreeAdapter,
    createDocument: () => document,
    onItemPush() {
      if (++depth > DEEPEST) limit = `is nested over ${DEEPEST} deep`;
      if (++count > MOST_ELEMENTS) limit = `has over ${MOST_ELEMENTS} elements`;
      if (limit) throw new RangeError(limit);
    },
    onItemPop: () => void depth--,
  };
  try {
    parse<DefaultTreeAdapterMap>(html, { treeAdapter, scriptingEnabled: false });
  } catch (error) {
    if (!limit) throw error;
  }
  return { root: fromParse5(document) as Root, limit };
}

function elementsIn(node: Nodes, found: Element[] = []): Element[] {
  if (node.type === "element") found.push(node);
  if ("children" in node) for (const child of node.children) elementsIn(child, found);
  return found;
}

const hasRole = ({ properties }: Element, role: string): boolean => String(properties.role) === role;

function absolute(link: unknown, base: string): string | undefined {
  const href = (typeof link === "string" && URL.parse(link, base)?.href) || "";
  return /^(https?|mailto|ftp):/.test(href) && href.length <= LONGEST_LINK ? href : undefined;
}

/** What a reader sees from `start` on, with its links absolute. */
function readable(
  top: Element | Root,
  start: Element | undefined,
  base: string,
): { children: ElementContent[]; isWhole: boolean } {
  let hasStarted = !start;
  let room = MOST_CHARACTERS;
  const keep = (node: RootContent): ElementContent[] => {
    hasStarted ||= node === start;
    if (room < 0 || node.type === "comment" || node.type === "doctype") return [];
    if (node.type === "text") {
      if (!hasStarted) return [];
      const value = node.value.slice(0, MOST_CHARACTERS);
      room -= value.trim().length;
      return [{ ...node, value }];
    }
    const { tagName, properties } = node;
    if (NOISE.has(tagName) || properties.hidden || hasRole(node, "navigation")) return [];
    const children = node.children.flatMap(keep);
    if (!hasStarted) return [];
    const [href, src] = [absolute(properties.href, base), absolute(properties.src, base)];
    if (tagName === "a" && !(href && children.length)) return children;
    if (tagName === "img" && !(src && properties.alt)) return [];
    room -= 4 + (href ?? src ?? "").length;
    // In Markdown, a table within a cell or a paragraph would become one line.
    const isLayout = /^(table|tbody|tr|td|p)$/.test(tagName) && holdsTable(node);
    return [{ ...node, tagName: isLayout ? "div" : tagName, properties: { ...properties, href, src }, children }];
  };
  return { children: top.children.flatMap(keep), isWhole: room >= 0 };
}

function holdsTable({ children }: Element): boolean {
  return children.some((child) => child.type === "element" && (child.tagName === "table" || holdsTable(child)));
}

export function markdownOf({ url, bytes, encoding }: Page): Converted {
  const { root, limit } = parseHtml(decodeBuffer(Buffer.from(bytes), encoding));
  const elements = elementsIn(root);
  const named = (name: string): Element | undefined =>
    elements.find(({ tagName, properties }) => tagName === name && !properties.hidden);
  const fragment = new URL(url).hash.slice(1);
  const isNamed = (id: unknown): boolean =>
    typeof id === "string" && [id, encodeURI(id.toWellFormed())].includes(fragment);

  const top = named("main") ?? elements.find((each) => hasRole(each, "main")) ?? named("body") ?? root;
  const content = elementsIn(top);
  const start = fragment ? content.find(({ properties }) => isNamed(properties.id ?? properties.name)) : undefined;
  const { children, isWhole } = readable(top, start, absolute(named("base")?.properties.href, url) ?? url);
  const title = named("title");
  if (title && !start && !content.some(({ tagName }) => tagName === "h1"))
    children.unshift({ ...title, tagName: "h1" });

  const writer = unified().use(remarkGfm, { tablePipeAlign: false }).use(remarkStringify, { bullet: "-", rule: "-" });
  const tree = toMdast({ type: "root", children });
  return {
    text: tree.type === "root" ? writer.stringify(tree) : "",
    notes: limit ? [`The page ${limit}, and was read only up to there.`] : [],
    isCut: !isWhole,
    hasSections: content.some(({ tagName, properties }) => /^(h\d|section)$/.test(tagName) && properties.id),
  };
}
