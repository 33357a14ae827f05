import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { FlaskConical, Plus, Sparkles } from "lucide-react";
import { type ReactElement, useEffect } from "react";
import { client, keys } from "../data/api.ts";
import { openExperiment } from "../data/navigation.ts";
import { openExperimentDialog } from "../data/overlays.ts";
import { Button } from "../ui/button.tsx";
import { formatMoment } from "../ui/format.ts";
import { Link } from "../ui/link.tsx";
import { Placeholder } from "../ui/pane.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { EXAMPLE } from "./examples.ts";
import styles from "./view.module.css";

function StartButtons(): ReactElement {
  const example = useMutation({
    mutationFn: () => client.call("startExperiment", { body: EXAMPLE }),
    onSuccess: ({ experimentId }) => openExperiment(experimentId),
  });
  return (
    <div className={styles.actions}>
      <Button variant="primary" icon={Plus} onClick={() => openExperimentDialog({ kind: "new" })}>
        New experiment
      </Button>
      <Button icon={Sparkles} disabled={example.isPending} onClick={() => example.mutate()}>
        Run the example
      </Button>
    </div>
  );
}

function focus(element: HTMLElement | null): void {
  element?.focus();
}

export function ExperimentList(): ReactElement {
  const { data, error, hasNextPage, fetchNextPage } = useInfiniteQuery({
    // An experiment's notices are those of a session.
    queryKey: [...keys.sessionLists, { experiments: true }],
    queryFn: ({ pageParam: cursor, signal }) => client.call("listExperiments", { query: { cursor }, signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    gcTime: 0,
  });
  useEffect(() => {
    document.title = "Experiments · Coppice";
  }, []);
  const experiments = data?.pages.flatMap((page) => page.experiments);
  if (!experiments) return <Placeholder error={error}>Loading…</Placeholder>;
  if (!experiments.length)
    return (
      <div ref={focus} className={styles.empty} tabIndex={-1}>
        <FlaskConical />
        <h2>See whether a change helps</h2>
        <p>
          An experiment runs your cases with two or more prompts, models or settings, grades each run, and says which
          does better. Type the cases, or choose <strong>Keep as a test case</strong> in any message's menu.
        </p>
        <StartButtons />
        <p>The example uses the demo model, so it needs no key and costs nothing.</p>
      </div>
    );
  return (
    <div ref={focus} className={styles.viewport} tabIndex={-1}>
      <div className={styles.list}>
        <StartButtons />
        <ul aria-label="Experiments">
          {experiments.map(({ experimentId, name, createdAt, isRunning }) => (
            <li key={experimentId}>
              <Link href={`/experiments/${experimentId}`}>
                <span className="truncate">{name}</span>
                <small>
                  {isRunning && <Spinner />}
                  {isRunning ? "Running" : formatMoment(createdAt)}
                </small>
              </Link>
            </li>
          ))}
        </ul>
        {hasNextPage && <Button onClick={() => fetchNextPage()}>Show older ones</Button>}
      </div>
    </div>
  );
}
