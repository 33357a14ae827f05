import type { ReactElement } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { useServerInfo } from "../data/server-queries.ts";
import { Button } from "../ui/button.tsx";
import styles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";

const EXAMPLE = `import { z } from "zod";

export default {
  name: "word_count",
  description: "Count the words in a text.",
  schema: z.object({ text: z.string() }),
  readOnly: true, // runs without asking
  execute({ text }) {
    return { words: text.split(/\\s+/).filter(Boolean).length };
  },
};`;

export function AddDialog({ onClose }: { onClose(): void }): ReactElement {
  const home = useServerInfo()?.home ?? "";
  return (
    <Dialog title="Add a tool" isWide onClose={onClose}>
      <div className={styles.form}>
        <p>A tool is one file. It joins the list when you save it, and runs with your rights. Make this file:</p>
        <CodeBlock code={`${home}/tools/word-count.ts`} />
        <CodeBlock code={EXAMPLE} language="ts" />
        <p>
          Beside <code>tools/</code>, MCP servers go in <code>coppice.json</code> under <code>mcpServers</code>, and
          skills in <code>skills/</code>.
        </p>
        <div className={styles.actions}>
          <Button onClick={onClose}>Close</Button>
        </div>
      </div>
    </Dialog>
  );
}
