import type { Element, ElementContent } from "hast";
import type { Html, Parents, Root, RootContent } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { newlineToBreak } from "mdast-util-newline-to-break";
import { toHast } from "mdast-util-to-hast";
import { cjkFriendlyExtension } from "micromark-extension-cjk-friendly";
import { gfm } from "micromark-extension-gfm";
import { Fragment, type ReactElement, type ReactNode } from "react";
import type remend from "remend";
import { CodeBlock } from "./code-block.tsx";
import { type Drawers, drawTree } from "./elements.ts";
import { LinkedImage } from "./images.tsx";

function htmlAsText(_state: unknown, { value }: Html, parent: Parents | undefined): ElementContent {
  const text = { type: "text", value } as const;
  if (parent?.type !== "root") return text;
  return { type: "element", tagName: "p", properties: { verbatim: true }, children: [text] };
}

// These are remark's parts. remark itself would add its writer of Markdown to the first load.
const SYNTAX = {
  extensions: [gfm({ singleTilde: false }), cjkFriendlyExtension()],
  mdastExtensions: [gfmFromMarkdown()],
};

function parse(text: string): RootContent[] {
  return fromMarkdown(text, SYNTAX).children;
}

function Fence({ node }: { node: Element }): ReactElement {
  const { children, properties } = node.children[0] as Element;
  const code = children[0]?.type === "text" ? children[0].value.replace(/\n$/, "") : "";
  return <CodeBlock code={code} language={String(properties.className ?? "").replace("language-", "")} />;
}

const DRAWERS: Drawers = {
  pre: Fence,
  img: ({ node }) => {
    const url = String(node.properties.src ?? "");
    return <LinkedImage key={url} url={url} alt={String(node.properties.alt ?? "")} />;
  },
  input: ({ node }) => <input type="checkbox" checked={Boolean(node.properties.checked)} disabled aria-label="Done" />,
  a: ({ node, children }) => {
    const href = String(node.properties.href ?? "");
    return /^(https?|mailto):/i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    ) : (
      <span title={href}>{children}</span>
    );
  },
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, also by keyboard
    <table tabIndex={0}>{children}</table>
  ),
};

function draw(children: RootContent[]): ReactNode {
  const root: Root = { type: "root", children };
  newlineToBreak(root);
  const tree = toHast(root, { handlers: { html: htmlAsText } });
  return drawTree(tree, DRAWERS);
}

export function drawMarkdown(text: string): ReactNode {
  return draw(parse(text));
}

function drawBlock(block: RootContent, isOpen = false): ReactNode {
  if (block.type !== "code") return draw([block]);
  const code = isOpen ? block.value.replace(/(^|\n)`{1,2}$/, "") : block.value;
  return <CodeBlock code={code} language={block.lang ?? undefined} isStreaming={isOpen} />;
}

/** Closes the markup that a text leaves open. */
type Mender = typeof remend;

/** Draws the block being written as it will most likely end, so that its markup never shows. */
function drawOpenBlock(block: RootContent, source: string, mend: Mender | undefined): ReactNode {
  if (block.type === "code") return drawBlock(block, true);
  const isTableHead = block.type === "paragraph" && /^\|.*(\n[-|: ]*)?$/.test(source);
  if (isTableHead || !mend) return null;
  const withoutOpener = source.replace(/(^|\s)(\*{1,3}|_{1,3}|~~?|``?)$/, "");
  const mended = mend(withoutOpener, { linkMode: "text-only", katex: false, htmlTags: false });
  return mended === source ? drawBlock(block) : drawMarkdown(mended);
}

/** More text can still join the last block to the one before it, as when "2" becomes a list's "2.". */
const UNSETTLED_BLOCKS = 2;

/** How `[label]: target` begins, also in a quote or a list. */
const DEFINITION = /^[^\p{L}[\n]*\[[^\]]{1,999}\]:/mu;

/** Draws a text that only grows. Blocks that can no longer change are parsed once and keep their elements. */
export class MarkdownStream {
  readonly #settled: ReactElement[] = [];
  #offset = 0;
  #text = "";

  /** Keeps the settled blocks, unless the text was rewritten or may define a link or footnote that they refer to. */
  drawEnded(text: string): ReactNode {
    if (!text.startsWith(this.#text) || DEFINITION.test(text)) return drawMarkdown(text);
    return this.#draw(text, (block) => drawBlock(block));
  }

  /** Until there is a mender, the block being written is held back. */
  draw(text: string, mend: Mender | undefined): ReactNode {
    return this.#draw(text, (block, source) => drawOpenBlock(block, source, mend));
  }

  #draw(text: string, drawLast: (block: RootContent, source: string) => ReactNode): ReactNode {
    this.#text = text;
    const tail = text.slice(this.#offset);
    const blocks = parse(tail);
    const startOf = ({ position }: RootContent): number =>
      position ? (position.start.offset ?? 0) - position.start.column + 1 : 0;
    const first = this.#settled.length;
    const drawn = blocks.map((block, index) => (
      <Fragment key={first + index}>
        {index === blocks.length - 1 ? drawLast(block, tail.slice(startOf(block))) : drawBlock(block)}
      </Fragment>
    ));
    const firstUnsettled = blocks.at(-UNSETTLED_BLOCKS);
    if (firstUnsettled) {
      this.#settled.push(...drawn.splice(0, blocks.length - UNSETTLED_BLOCKS));
      this.#offset += startOf(firstUnsettled);
    }
    return [...this.#settled, ...drawn];
  }
}
