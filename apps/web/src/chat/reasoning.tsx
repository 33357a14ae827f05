import { ChevronRight } from "lucide-react";
import type { ReactElement } from "react";
import { Markdown } from "../content/markdown.tsx";
import { useDisclosure } from "../ui/disclosure.ts";
import styles from "./messages.module.css";
import foldStyles from "./steps-line.module.css";

interface ReasoningProps {
  text: string;
  foldKey: string;
  isStreaming?: boolean;
}

export function Reasoning({ text, foldKey, isStreaming = false }: ReasoningProps): ReactElement | null {
  const [isOpen, toggle] = useDisclosure(`reasoning ${foldKey}`);
  if (!text.trim()) return null;
  return (
    <div className={styles.reasoning}>
      <button type="button" className={foldStyles.line} aria-expanded={isOpen} onClick={toggle}>
        <ChevronRight />
        {isStreaming ? "Reasoning…" : "Reasoning"}
      </button>
      {isOpen && <Markdown text={text} isStreaming={isStreaming} />}
    </div>
  );
}
