import { CircleAlert, Search, Tag } from "lucide-react";
import type { KeyboardEvent, ReactElement, Ref } from "react";
import { IconButton } from "../ui/button.tsx";
import { isComposing } from "../ui/is-composing.ts";
import { type Filter, NO_FILTER } from "./filter-rows.ts";
import styles from "./tree-pane.module.css";

interface FilterBarProps {
  ref: Ref<HTMLInputElement>;
  filter: Filter;
  onChange(filter: Filter): void;
  /** The user wants to go on in the rows. */
  onLeave(): void;
}

export function FilterBar({ ref, filter, onChange, onLeave }: FilterBarProps): ReactElement {
  function onKeyDown(event: KeyboardEvent): void {
    // These keys belong to an input method while it composes.
    if (isComposing(event)) return;
    if (event.key === "Escape") onChange(NO_FILTER);
    else if (event.key === "ArrowDown" || event.key === "Enter") {
      event.preventDefault();
      onLeave();
    }
  }

  return (
    <div className={styles.filter}>
      <label className={styles.search}>
        <Search />
        <input
          ref={ref}
          type="search"
          aria-label="Filter the tree"
          placeholder="Filter"
          value={filter.text}
          onChange={(event) => onChange({ ...filter, text: event.target.value })}
          onKeyDown={onKeyDown}
        />
      </label>
      <IconButton
        label="Only labelled nodes"
        icon={Tag}
        aria-pressed={filter.isLabelled}
        onClick={() => onChange({ ...filter, isLabelled: !filter.isLabelled })}
      />
      <IconButton
        label="Only failed or stopped nodes"
        icon={CircleAlert}
        aria-pressed={filter.isFailed}
        onClick={() => onChange({ ...filter, isFailed: !filter.isFailed })}
      />
    </div>
  );
}
