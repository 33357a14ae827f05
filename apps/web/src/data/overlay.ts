import { create } from "zustand";

export type OverlayName = "palette" | "connect" | "forks" | "import" | "export" | "shortcuts";

/** The one dialog that lies over the page, if any. */
export const useOverlay = create<{ name?: OverlayName }>(() => ({}));

export function showOverlay(name: OverlayName | undefined): void {
  useOverlay.setState({ name });
}
