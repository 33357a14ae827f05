import type { ReactElement } from "react";
import { isAnswerLost } from "../data/api.ts";
import { useDisk } from "../data/disk-query.ts";
import { useOverview } from "../data/session-queries.ts";
import { lazyModule } from "../ui/lazy-module.ts";

const useFilesBars = lazyModule(() => import("./files-bars.tsx"));

/** What the user should know of the files on disk, whichever view they are in. */
export function FilesNotices(): ReactElement | undefined {
  const { data: overview } = useOverview();
  const { data: disk, error } = useDisk();
  const { problem, lastRestore } = overview?.files ?? {};
  // A lost connection has its own banner.
  const compareError = error && !isAnswerLost(error) ? error.message : disk?.problem;
  const bars = useFilesBars(Boolean(disk?.matchLeaf === false || compareError || problem || lastRestore));
  if (overview?.subagent) return undefined;
  return overview && bars && <bars.FilesBars overview={overview} disk={disk} compareError={compareError} />;
}
