import { Eye, Pencil } from "lucide-react";
import type { ReactElement } from "react";
import { useTools } from "../data/server-queries.ts";
import { Pane, Placeholder } from "../ui/pane.tsx";
import styles from "./tools-pane.module.css";

export function ToolsPane(): ReactElement {
  const { data: tools, error } = useTools();
  return (
    <Pane title="Tools" aside={tools?.length}>
      {tools ? (
        <ul className={styles.list}>
          {tools.map(({ name, description, readOnly }) => (
            <li key={name} className={styles.tool} title={description}>
              <span role="img" aria-label={readOnly ? "Only reads" : "Makes changes"}>
                {readOnly ? <Eye /> : <Pencil />}
              </span>
              <code>{name}</code>
              <span className="truncate">{description}</span>
            </li>
          ))}
        </ul>
      ) : (
        <Placeholder error={error}>Loading…</Placeholder>
      )}
    </Pane>
  );
}
