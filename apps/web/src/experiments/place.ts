// The filter and the scrolling of an experiment, so that coming back from a trial finds the grid as it was left.
import { CaseFilter } from "@coppice/protocol";
import { useState } from "react";
import type { Filter } from "./queries.ts";

const queries = new Map<string, string>();

/** By URL. */
export const scrollTops = new Map<string, number>();

export function urlToReturnTo(id: string): string {
  return `/experiments/${id}${queries.get(id) ?? ""}`;
}

/** It is in the URL, as `?only=worse&variant=NAME`. */
export function useFilter(id: string): [Filter, (filter: Filter) => void] {
  const [filter, setFilter] = useState((): Filter => {
    const query = new URLSearchParams(location.search);
    queries.set(id, location.search);
    return { only: CaseFilter.safeParse(query.get("only")).data, variant: query.get("variant") ?? undefined };
  });
  function change({ only, variant }: Filter): void {
    queries.set(id, only ? `?${new URLSearchParams({ only, ...(variant && { variant }) })}` : "");
    history.replaceState(null, "", urlToReturnTo(id));
    setFilter({ only, variant });
  }
  return [filter, change];
}
