import type { RestoreResponse } from "@coppice/protocol";
import type { ReactElement } from "react";
import { ShowMore, useLineLimit } from "../content/show-more.tsx";
import { formatCount } from "../ui/format.ts";
import styles from "./restore-dialog.module.css";

const EFFECTS = { added: "comes back", modified: "is reverted", deleted: "is deleted" };

interface ChoicesProps {
  files: RestoreResponse["files"];
  /** The paths that the restore is to leave alone. */
  kept: ReadonlySet<string>;
  onChange(kept: ReadonlySet<string>): void;
}

function Group({ title, files, kept, onChange }: ChoicesProps & { title: string }): ReactElement | null {
  const [limit, showMore] = useLineLimit();
  const keptCount = files.filter(({ path }) => kept.has(path)).length;

  function choose(some: typeof files, isChosen: boolean): void {
    const next = new Set(kept);
    for (const { path } of some) next[isChosen ? "delete" : "add"](path);
    onChange(next);
  }

  if (!files.length) return null;
  return (
    <fieldset className={styles.group} aria-label={title}>
      <label className={styles.heading}>
        <input
          type="checkbox"
          checked={!keptCount}
          ref={(box) => {
            if (box) box.indeterminate = keptCount > 0 && keptCount < files.length;
          }}
          onChange={({ target }) => choose(files, target.checked)}
        />
        <strong>{title}</strong>{" "}
        <span>{keptCount ? `${keptCount} of ${files.length} kept` : formatCount(files.length, "file")}</span>
      </label>
      <div className={styles.rows}>
        {files.slice(0, limit).map((file) => (
          <label key={file.path}>
            <input
              type="checkbox"
              checked={!kept.has(file.path)}
              onChange={({ target }) => choose([file], target.checked)}
            />
            <code className="truncate" title={file.path}>
              {file.path}
            </code>{" "}
            <span data-effect={kept.has(file.path) ? "kept" : file.status}>
              {kept.has(file.path) ? "stays as it is" : EFFECTS[file.status]}
            </span>
          </label>
        ))}
        {files.length > limit && <ShowMore count={files.length - limit} unit="file" onClick={showMore} />}
      </div>
    </fieldset>
  );
}

/** The user's own changes come first, since those are the ones that they may not expect to go. */
export function FileChoices({ files, ...rest }: ChoicesProps): ReactElement {
  return (
    <>
      <Group title="Your own changes" files={files.filter(({ changedBy }) => changedBy === "user")} {...rest} />
      <Group title="The agent's changes" files={files.filter(({ changedBy }) => changedBy === "agent")} {...rest} />
    </>
  );
}
