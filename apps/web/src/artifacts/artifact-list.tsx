import { artifactKindOf } from "@coppice/protocol";
import type { ReactElement } from "react";
import type { ShownArtifact } from "../chat/chat-rows.ts";
import { useSessionStore } from "../data/session-context.ts";
import { Button } from "../ui/button.tsx";
import { useDisclosure } from "../ui/disclosure.ts";
import { formatCount } from "../ui/format.ts";
import styles from "./artifact-card.module.css";
import { ArtifactCard } from "./artifact-card.tsx";

const MOST_UNFOLDED = 5;
const MOST_BYTES_SHOWN_UNASKED = 5 * 2 ** 20;

interface ArtifactListProps {
  foldKey: string;
  artifacts: ReadonlyMap<string, ShownArtifact>;
}

/** The files that a run's steps wrote. Reports lead, and the first of them is shown without a click. */
export function ArtifactList({ foldKey, artifacts }: ArtifactListProps): ReactElement | null {
  const { sessionId } = useSessionStore();
  const [showsAll, toggle] = useDisclosure(foldKey);
  if (!sessionId) return null;
  const isReport = ({ name }: ShownArtifact): boolean => artifactKindOf(name) === "report";
  const sorted = [...artifacts.values()].sort((a, b) => Number(isReport(b)) - Number(isReport(a)));
  const folded = sorted.length - MOST_UNFOLDED;
  return (
    <div className={styles.list}>
      <ul aria-label="Artifacts">
        {(showsAll ? sorted : sorted.slice(0, MOST_UNFOLDED)).map((artifact, index) => (
          <ArtifactCard
            key={artifact.name}
            sessionId={sessionId}
            artifact={artifact}
            startsOpen={index === 0 && isReport(artifact) && artifact.size <= MOST_BYTES_SHOWN_UNASKED}
          />
        ))}
      </ul>
      {folded > 0 && (
        <Button variant="quiet" aria-expanded={showsAll} onClick={toggle}>
          {showsAll ? "Show fewer" : `Show ${formatCount(folded, "more file")}`}
        </Button>
      )}
    </div>
  );
}
