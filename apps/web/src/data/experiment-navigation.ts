import { useNavigation } from "./navigation.ts";

export function openUrl(url: string, replace = false): void {
  history[replace || url === location.pathname + location.search ? "replaceState" : "pushState"](null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** With no id, opens their list. */
export function openExperiment(id?: string): void {
  openUrl(id ? `/experiments/${id}` : "/experiments");
}

/** Of `/experiments/<id>`. It is empty for their list. */
export function useExperimentId(): string | undefined {
  return useNavigation(() => location.pathname.match(/^\/experiments(?:\/|$)([^/]*)/)?.[1]);
}
