import { useMemo } from "react";
import { useSession } from "../data/session-context.ts";
import { type PlacedNotices, placeNotices } from "./run-notices.ts";

/** Those of the runs whose outlines are loaded. A row loads its run's when it comes into view. */
export function useRunNotices(): PlacedNotices {
  const outlines = useSession((state) => state.outlines);
  return useMemo(() => placeNotices(outlines.current), [outlines]);
}
