import type { CaseFilter, Experiment } from "@coppice/protocol";
import { type ReactElement, useEffect, useLayoutEffect, useState } from "react";
import { hasStatus } from "../data/api.ts";
import { Button } from "../ui/button.tsx";
import { formatCost, formatCount, formatMoment } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { Placeholder } from "../ui/pane.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { Actions } from "./actions.tsx";
import { BisectChart } from "./bisect-chart.tsx";
import { kindOf } from "./graders-editor.tsx";
import { FIRST_RANGE, Grid } from "./grid.tsx";
import { scrollTops, urlToReturnTo, useFilter } from "./place.ts";
import { useResults } from "./queries.ts";
import { VariantTable } from "./variant-table.tsx";
import styles from "./view.module.css";

const FILTER_WORDS: Record<CaseFilter, string> = {
  better: "got better",
  worse: "got worse",
  flaky: "both passed and failed",
  failing: "failed at least once",
  errors: "had a trial that was not graded",
};

function Progress({ status, finished, planned, bisect, cost, createdAt }: Experiment): ReactElement {
  const ofAll = `${finished.toLocaleString("en")} of ${bisect ? "about " : ""}${formatCount(planned, "trial")}`;
  const state = {
    running: ofAll,
    cancelled: `Stopped after ${bisect ? formatCount(finished, "trial") : ofAll}`,
    completed: `Finished ${formatCount(finished, "trial")}`,
  };
  return (
    <p className={styles.progress}>
      {status === "running" && <Spinner />}
      {[state[status], formatCost(cost), formatMoment(createdAt)].join(" · ")}
      {status === "running" && <progress aria-label="Trials finished" value={finished} max={planned} />}
    </p>
  );
}

function Verdict({ verdict, status, bisect, finished, graders }: Experiment): ReactElement {
  const isEarly = status === "running" && !bisect;
  return (
    <section className={styles.verdict} aria-label="Verdict" data-early={isEarly}>
      <p>{isEarly ? (finished ? `So far: ${verdict}` : "The first trials are running.") : verdict}</p>
      {graders.length > 0 && (
        <small className="truncate">
          Graded by: {graders.map((each) => `${kindOf(each)} “${each.value.slice(0, 200)}”`).join(" · ")}
        </small>
      )}
    </section>
  );
}

export function ExperimentView({ id }: { id: string }): ReactElement {
  const [filter, setFilter] = useFilter(id);
  const [range, setRange] = useState(FIRST_RANGE);
  const [viewport, setViewport] = useState<HTMLElement | null>(null);
  const { data: results, error } = useResults(id, { ...filter, ...range });
  const name = results?.experiment.name;
  useEffect(() => {
    if (name) document.title = `${name} · Coppice`;
  }, [name]);
  // The grid is drawn with the viewport, so by now there is room to scroll.
  useLayoutEffect(() => {
    viewport?.scrollTo({ top: scrollTops.get(urlToReturnTo(id)) });
    viewport?.focus();
  }, [viewport, id]);

  if (hasStatus(error, 404)) return <Placeholder>There is no such experiment. It may have been deleted.</Placeholder>;
  if (!results) return <Placeholder error={error}>Loading…</Placeholder>;
  const { experiment, total } = results;
  const { bisect, stoppedBecause, verdict } = experiment;
  return (
    <div
      ref={setViewport}
      className={styles.viewport}
      tabIndex={-1}
      onScroll={({ currentTarget }) => scrollTops.set(urlToReturnTo(id), currentTarget.scrollTop)}
    >
      <div className={styles.summary}>
        <div className={styles.heading}>
          <div>
            <h2 dir="auto">{name}</h2>
            <Progress {...experiment} />
          </div>
          <Actions experiment={experiment} />
        </div>
        {stoppedBecause && stoppedBecause !== verdict && <Notice tone="warning">{stoppedBecause}</Notice>}
        <Verdict {...experiment} />
        {bisect ? (
          <BisectChart results={results} bisect={bisect} />
        ) : (
          <VariantTable experiment={experiment} filter={filter} onFilter={setFilter} />
        )}
        {filter.only && (
          <Notice action={<Button onClick={() => setFilter({})}>Show all</Button>}>
            {total.toLocaleString("en")} of {formatCount(experiment.caseCount, "case")} {FILTER_WORDS[filter.only]}
            {filter.variant && ` with “${filter.variant}”`}.
          </Notice>
        )}
      </div>
      {!bisect && viewport && <Grid results={results} viewport={viewport} onRangeShown={setRange} />}
    </div>
  );
}
