import type { Recalled } from "@coppice/protocol";
import { ChevronRight, Pencil } from "lucide-react";
import type { ReactElement } from "react";
import { openMemory } from "../data/overlays.ts";
import { IconButton } from "../ui/button.tsx";
import { useDisclosure } from "../ui/disclosure.ts";
import { formatCount } from "../ui/format.ts";
import styles from "./recalled.module.css";

/** The memories that the model was shown with a message. */
export function RecalledList({ entryId, memories }: { entryId: string; memories: Recalled[] }): ReactElement {
  const [isOpen, toggle] = useDisclosure(`recalled ${entryId}`);
  return (
    <div className={styles.recalled}>
      <button type="button" aria-expanded={isOpen} onClick={toggle}>
        <ChevronRight /> Recalled {formatCount(memories.length, "memory", "memories")}
      </button>
      {isOpen && (
        <ul aria-label="Recalled">
          {memories.map(({ id, text }) => (
            <li key={id}>
              <span dir="auto">{text}</span>
              <IconButton icon={Pencil} label="Edit this memory" onClick={() => openMemory(id)} />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
