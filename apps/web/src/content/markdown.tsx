import { memo, type ReactElement, useMemo } from "react";
import { lazyModule } from "./lazy-module.ts";
import styles from "./markdown.module.css";

const MAX_PARSED_CHARACTERS = 200_000;

/** Call it early, so that the parser is there before the first text is. */
export const useMarkdownParser = lazyModule(() => import("./markdown-blocks.tsx"));

interface MarkdownProps {
  text: string;
  /** The text only grows, and may end in the middle of anything. */
  isStreaming?: boolean;
}

/** Untrusted Markdown: HTML in it stays text, and it fetches nothing unasked. */
export const Markdown = memo(function Markdown({ text, isStreaming = false }: MarkdownProps): ReactElement {
  const parser = useMarkdownParser();
  const stream = useMemo(() => parser && isStreaming && new parser.MarkdownStream(), [parser, isStreaming]);
  const drawn = useMemo(() => {
    if (text.length > MAX_PARSED_CHARACTERS) return undefined;
    try {
      return stream ? stream.draw(text) : parser?.drawMarkdown(text);
    } catch {
      // Quotes or lists nested thousands deep overflow the parser's stack.
      return undefined;
    }
  }, [parser, stream, text]);
  return (
    <div className={styles.markdown} data-streaming={isStreaming} dir="auto">
      {drawn ?? <p data-verbatim>{text.trim()}</p>}
    </div>
  );
});
