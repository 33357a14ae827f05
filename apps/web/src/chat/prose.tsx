import { memo, type ReactElement } from "react";
import styles from "./prose.module.css";

interface ProseProps {
  text: string;
  isThinking?: boolean;
}

/** What the model wrote, whether streaming or stored. */
export const Prose = memo(function Prose({ text, isThinking = false }: ProseProps): ReactElement | null {
  const trimmed = text.trim();
  if (!trimmed) return null;
  return (
    <div className={styles.prose} data-thinking={isThinking} dir="auto">
      {trimmed}
    </div>
  );
});
