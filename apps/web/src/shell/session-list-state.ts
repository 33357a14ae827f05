import { create } from "zustand";
import { useNavigation } from "../data/navigation.ts";
import { useMediaQuery } from "../ui/media-query.ts";
import { usePreferences } from "./preferences.ts";

interface SessionListState {
  /** The window is so narrow that the list lies over the page. */
  isDrawer: boolean;
  isShown: boolean;
  setShown(isShown: boolean): void;
}

const useDrawer = create(() => ({ isOpen: false }));

useNavigation.subscribe((now, before) => {
  if (now.latestRequest !== before.latestRequest || now.sessionId !== before.sessionId)
    useDrawer.setState({ isOpen: false });
});

export function useSessionListState(): SessionListState {
  const isDrawer = useMediaQuery("(width < 1100px)");
  const { isOpen } = useDrawer();
  const showsSessions = usePreferences((preferences) => preferences.showsSessions);
  return isDrawer
    ? { isDrawer, isShown: isOpen, setShown: (isOpen) => useDrawer.setState({ isOpen }) }
    : { isDrawer, isShown: showsSessions, setShown: (showsSessions) => usePreferences.setState({ showsSessions }) };
}
