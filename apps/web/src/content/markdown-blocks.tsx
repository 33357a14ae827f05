import type { Element, ElementContent } from "hast";
import { type Components, toJsxRuntime } from "hast-util-to-jsx-runtime";
import type { Html, Parents, Root, RootContent } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { newlineToBreak } from "mdast-util-newline-to-break";
import { toHast } from "mdast-util-to-hast";
import { cjkFriendlyExtension } from "micromark-extension-cjk-friendly";
import { gfm } from "micromark-extension-gfm";
import type { ReactElement, ReactNode } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import remend from "remend";
import { CodeBlock } from "./code-block.tsx";
import { LinkedImage } from "./images.tsx";

function htmlAsText(_state: unknown, { value }: Html, parent: Parents | undefined): ElementContent {
  const text = { type: "text", value } as const;
  if (parent?.type !== "root") return text;
  return { type: "element", tagName: "p", properties: { dataVerbatim: true }, children: [text] };
}

// These are remark's parts. remark itself would add its writer of Markdown to the first load.
const SYNTAX = {
  extensions: [gfm({ singleTilde: false }), cjkFriendlyExtension()],
  mdastExtensions: [gfmFromMarkdown()],
};

function parse(text: string): RootContent[] {
  return fromMarkdown(text, SYNTAX).children;
}

function Fence({ node }: { node?: Element }): ReactElement {
  const { children, properties } = (node as Element).children[0] as Element;
  const code = children[0]?.type === "text" ? children[0].value.replace(/\n$/, "") : "";
  return <CodeBlock code={code} language={String(properties.className ?? "").replace("language-", "")} />;
}

const components: Partial<Components> = {
  pre: Fence,
  img: ({ src = "", alt = "" }) => <LinkedImage key={src} url={src} alt={alt} />,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
  a: ({ href = "", children }) =>
    /^(https?|mailto):/i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    ) : (
      <span title={href}>{children}</span>
    ),
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, also by keyboard
    <table tabIndex={0}>{children}</table>
  ),
};

function draw(children: RootContent[]): ReactNode {
  const root: Root = { type: "root", children };
  newlineToBreak(root);
  const tree = toHast(root, { handlers: { html: htmlAsText } });
  return toJsxRuntime(tree, { Fragment, jsx, jsxs, components, passNode: true });
}

export function drawMarkdown(text: string): ReactNode {
  return draw(parse(text));
}

function drawBlock(block: RootContent, isOpen = false): ReactNode {
  if (block.type !== "code") return draw([block]);
  const code = isOpen ? block.value.replace(/(^|\n)`{1,2}$/, "") : block.value;
  return <CodeBlock code={code} language={block.lang ?? undefined} isStreaming={isOpen} />;
}

/** Draws the block being written as it will most likely end, so that its markup never shows. */
function drawOpenBlock(block: RootContent, source: string): ReactNode {
  if (block.type === "code") return drawBlock(block, true);
  const isTableHead = block.type === "paragraph" && /^\|.*(\n[-|: ]*)?$/.test(source);
  if (isTableHead) return null;
  const withoutOpener = source.replace(/(^|\s)(\*{1,3}|_{1,3}|~~?|``?)$/, "");
  const mended = remend(withoutOpener, { linkMode: "text-only", katex: false, htmlTags: false });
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

  draw(text: string): ReactNode {
    return this.#draw(text, drawOpenBlock);
  }

  #draw(text: string, drawLast: typeof drawOpenBlock): ReactNode {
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
