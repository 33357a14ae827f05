import { Download } from "lucide-react";
import type { ReactElement } from "react";
import { client } from "../data/api.ts";
import { useNavigation } from "../data/navigation.ts";
import { useShownLeafId } from "../data/session-context.ts";
import { useIsSubagent } from "../data/session-queries.ts";
import { Button } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";
import styles from "./import-export.module.css";

const FORMATS = [
  { format: "html", name: "HTML", use: "One page with every branch, which opens offline" },
  { format: "markdown", name: "Markdown", use: "The branch on screen, to read or paste" },
  {
    format: "bundle",
    name: "Bundle",
    use: "Everything, with requests and files, for another Coppice. No secret or ignored files",
  },
  { format: "jsonl", name: "JSONL", use: "The whole tree, with no requests or files" },
  { format: "openai", name: "OpenAI messages", use: "The branch on screen, to use in code" },
] as const;

export function ExportDialog({ onClose }: { onClose(): void }): ReactElement | null {
  const id = useNavigation((navigation) => navigation.sessionId);
  const leafId = useShownLeafId() ?? undefined;
  const isSubagent = useIsSubagent();
  if (!id) return null;
  return (
    <Dialog title="Export session" onClose={onClose}>
      <div className={dialogStyles.form}>
        <div className={styles.formats}>
          {FORMATS.filter(({ format }) => format !== "bundle" || !isSubagent).map(({ format, name, use }) => (
            // Closes a moment later: a link that is removed during its click downloads nothing.
            <a
              key={format}
              href={client.url("exportSession", { id, query: { format, leafId } })}
              download
              onClick={() => setTimeout(onClose)}
            >
              <Download />
              <strong>{name}</strong>
              <span>{use}</span>
            </a>
          ))}
        </div>
        <div className={dialogStyles.actions}>
          <Button onClick={onClose}>Cancel</Button>
        </div>
      </div>
    </Dialog>
  );
}
