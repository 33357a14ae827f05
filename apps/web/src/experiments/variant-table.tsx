import { type CaseFilter, type Experiment, percent, type VariantResult } from "@coppice/protocol";
import type { ReactElement, ReactNode } from "react";
import { SETTING_LABELS, type SettingName } from "../data/settings-form.ts";
import { formatCost, formatDuration } from "../ui/format.ts";
import type { Filter } from "./queries.ts";
import styles from "./variant-table.module.css";

function wordsFor(value: unknown): string {
  if (typeof value === "boolean") return value ? "on" : "off";
  if (value instanceof Object) return (Array.isArray(value) ? value : Object.keys(value)).join(", ") || "none";
  return String(value ?? "default");
}

/** The settings in which a variant differs from some other one. */
function differencesOf({ settings }: VariantResult, all: VariantResult[]): string[] {
  if (settings.external) return ["Your own agent"];
  return Object.entries(settings).flatMap(([name, value]) => {
    const text = JSON.stringify(value);
    const isShared = all.every((other) => JSON.stringify(other.settings[name as SettingName]) === text);
    if (value === undefined || (isShared && all.length > 1)) return [];
    return `${SETTING_LABELS[name as SettingName]}: ${wordsFor(value)}`;
  });
}

function Rate({ passRate, interval: [low, high], passed, failed, versusFirst }: VariantResult): ReactElement {
  if (!passed && !failed) return <span className={styles.faint}>None graded</span>;
  const range = `${percent(low)} to ${percent(high)}`;
  return (
    <div className={styles.rate} data-verdict={versusFirst?.verdict}>
      <strong>{percent(passRate)}</strong>
      <span className={styles.scale} role="img" aria-label={`Likely ${range}`}>
        <i style={{ left: `${low * 100}%`, right: `${100 - high * 100}%` }} />
        <b style={{ left: `${passRate * 100}%` }} />
      </span>
      <span className={styles.faint}>
        {passed.toLocaleString("en")} of {(passed + failed).toLocaleString("en")} · likely {range}
      </span>
    </div>
  );
}

interface VariantTableProps {
  experiment: Experiment;
  filter: Filter;
  onFilter(filter: Filter): void;
}

export function VariantTable({ experiment: { variants }, filter, onFilter }: VariantTableProps): ReactElement {
  function chip(variant: string, only: CaseFilter, count = 0, words: string = only): ReactNode {
    const isOn = filter.only === only && filter.variant === variant;
    if (!count && !isOn) return null;
    return (
      <button
        type="button"
        data-kind={only}
        aria-pressed={isOn}
        onClick={() => onFilter(isOn ? {} : { only, variant })}
      >
        {count.toLocaleString("en")} {words}
      </button>
    );
  }
  return (
    <table className={styles.table} aria-label="Variants">
      <thead>
        <tr>
          <th scope="col">Variant</th>
          <th scope="col">Pass rate, with its 95% interval</th>
          <th scope="col" title="The share of cases that pass every time">
            Always pass
          </th>
          <th scope="col">Cost</th>
          <th scope="col">Median time</th>
          <th scope="col">Show only</th>
        </tr>
      </thead>
      <tbody>
        {variants.map((variant) => {
          const { name, passed, failed, errors, flaky, versusFirst, cost, medianMs, alwaysPassRate } = variant;
          const differences = differencesOf(variant, variants);
          const isGraded = passed + failed > 0;
          return (
            <tr key={name}>
              <th scope="row" title={differences.join("\n")}>
                <div className="truncate">{name}</div>
                <div className={`${styles.faint} truncate`}>{differences.join(" · ").slice(0, 200)}</div>
              </th>
              <td>
                <Rate {...variant} />
              </td>
              <td data-label="Always pass">{isGraded ? percent(alwaysPassRate) : "–"}</td>
              <td data-label="Cost">{cost === undefined ? "unknown" : formatCost(cost)}</td>
              <td data-label="Median time">{isGraded ? formatDuration(medianMs) : "–"}</td>
              <td className={styles.chips}>
                {chip(name, "better", versusFirst?.better)}
                {chip(name, "worse", versusFirst?.worse)}
                {chip(name, "flaky", flaky)}
                {chip(name, "failing", failed, failed === 1 ? "failed trial" : "failed trials")}
                {chip(name, "errors", errors, "not graded")}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
