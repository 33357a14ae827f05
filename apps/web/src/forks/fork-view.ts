import { create } from "zustand";
import { useNavigation } from "../data/navigation.ts";

interface ForkView {
  /** The fork that the timeline follows, and that a narrow window shows. */
  chosenRunId?: string;
  keepsSide: boolean;
}

export const useForkView = create<ForkView>(() => ({ keepsSide: false }));

/** The side panes give way to the columns, until the user asks for them. */
export function useHidesSide(): boolean {
  const showsForks = useNavigation(({ forkId, pane, view }) => Boolean(forkId) && pane === "chat" && view === "chat");
  return useForkView(({ keepsSide }) => showsForks && !keepsSide);
}
