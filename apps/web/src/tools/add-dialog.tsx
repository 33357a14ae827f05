import type { ReactElement } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { useServerInfo } from "../data/server-queries.ts";
import { Button } from "../ui/button.tsx";
import styles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";

const EXAMPLE = `import { z } from "zod";

export default {
  name: "count_letter",
  description: "Count how often a letter occurs in a word.",
  schema: z.object({ word: z.string(), letter: z.string() }),
  readOnly: true, // runs without asking
  execute({ word, letter }) {
    return { count: word.split(letter).length - 1 };
  },
};`;

const TRIAL = 'use count_letter {"word": "coppice", "letter": "c"}';

export function AddDialog({ onClose }: { onClose(): void }): ReactElement {
  const home = useServerInfo()?.home ?? "";
  return (
    <Dialog title="Add a tool" isWide onClose={onClose}>
      <div className={styles.form}>
        <p>
          A tool is one file. It joins the list when you save it, and runs with your rights. Make this file, and its
          folder if need be:
        </p>
        <CodeBlock code={`${home}/tools/count-letter.ts`} />
        <CodeBlock code={EXAMPLE} language="ts" />
        <p>
          To try it, ask <code>{TRIAL}</code>, or open it in the list and press Run. MCP servers go in{" "}
          <code>coppice.json</code> and skills in <code>skills/</code>, both beside <code>tools/</code>.
        </p>
        <div className={styles.actions}>
          <Button onClick={onClose}>Close</Button>
        </div>
      </div>
    </Dialog>
  );
}
