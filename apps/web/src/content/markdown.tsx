import { memo, type ReactElement, useMemo, useState } from "react";
import { lazyModule } from "../ui/lazy-module.ts";
import styles from "./markdown.module.css";
import { drawMarkdown, MarkdownStream } from "./markdown-blocks.tsx";

const MAX_PARSED_CHARACTERS = 200_000;

/** Only streaming text needs the mender. Call this as a run starts, so that it has loaded before the text arrives. */
export const useMender = lazyModule(() => import("remend"));

interface MarkdownProps {
  text: string;
  /** The text only grows, and may end in the middle of anything. */
  isStreaming?: boolean;
}

/** Untrusted Markdown: HTML in it stays text, and it fetches nothing unasked. */
export const Markdown = memo(function Markdown({ text, isStreaming = false }: MarkdownProps): ReactElement {
  const mender = useMender(isStreaming);
  const mend = isStreaming ? mender?.default : undefined;
  const [beganStreaming] = useState(isStreaming);
  const needsStream = beganStreaming || isStreaming;
  const stream = useMemo(() => needsStream && new MarkdownStream(), [needsStream]);
  const drawn = useMemo(() => {
    if (text.length > MAX_PARSED_CHARACTERS) return undefined;
    try {
      if (!stream) return drawMarkdown(text);
      return isStreaming ? stream.draw(text, mend) : stream.drawEnded(text);
    } catch {
      // Quotes or lists nested thousands deep overflow the parser's stack.
      return undefined;
    }
  }, [stream, text, isStreaming, mend]);
  return (
    <div className={styles.markdown} data-streaming={isStreaming} dir="auto">
      {drawn ?? <p data-verbatim>{text.trim()}</p>}
    </div>
  );
});
