import { memo, type ReactElement, useEffect, useMemo } from "react";
import { create } from "zustand";
import { CopyButton } from "../ui/copy-button.tsx";
import styles from "./code-block.module.css";
import type { Highlighter } from "./highlight.ts";
import { ShowMore, useLineLimit } from "./show-more.tsx";

const CHARACTERS_PER_LINE = 100;
const MAX_HIGHLIGHTED_CHARACTERS = 40_000;

const useHighlighters = create<ReadonlyMap<string, Highlighter>>(() => new Map());

async function load(language: string): Promise<void> {
  const highlighter = await (await import("./highlight.ts")).loadHighlighter(language);
  if (highlighter)
    useHighlighters.setState((all) => (all.has(language) ? all : new Map(all).set(language, highlighter)), true);
}

/** Undefined until the language has loaded, and for an unknown one. */
function useHighlighter(language: string): Highlighter | undefined {
  const highlighter = useHighlighters((all) => all.get(language));
  useEffect(() => {
    if (language && !highlighter) load(language).catch(console.warn);
  }, [language, highlighter]);
  return highlighter;
}

/** The first `lines` lines, or fewer if they are very long. */
function headOf(text: string, lines: number): string {
  const head = text.slice(0, lines * CHARACTERS_PER_LINE).replace(/[\ud800-\udbff]$/, "");
  return head.split("\n", lines).join("\n");
}

interface CodeBlockProps {
  code: string;
  /** A language's name or a file ending. */
  language?: string;
  /** Without a frame of its own, for use inside a card. */
  isBare?: boolean;
  /** Its last line is still being written, so it stays plain and the rest is not highlighted again for each token. */
  isStreaming?: boolean;
}

/** Text in a fixed-width face: highlighted, bounded in length, and copied whole. */
export const CodeBlock = memo(function CodeBlock(props: CodeBlockProps): ReactElement {
  const { code, language = "", isBare = false, isStreaming = false } = props;
  const [limit, showMore] = useLineLimit();
  const highlight = useHighlighter(language);
  const shown = headOf(code, limit);
  const hidden = code.length - shown.length;
  const settled = shown.slice(0, isStreaming ? shown.lastIndexOf("\n") + 1 : undefined);
  const coloured = settled.slice(0, MAX_HIGHLIGHTED_CHARACTERS);
  const highlighted = useMemo(() => highlight?.(coloured) ?? coloured, [highlight, coloured]);
  return (
    <div className={styles.block} data-bare={isBare}>
      <div className={styles.copy}>
        <CopyButton text={code} label="Copy" />
      </div>
      <pre className={styles.code}>
        <code>
          {highlighted}
          {shown.slice(coloured.length)}
        </code>
      </pre>
      {hidden > 1 && <ShowMore count={hidden} unit="character" onClick={showMore} />}
    </div>
  );
});
