import { create } from "zustand";

/** What the user has typed and not sent, by session. */
const useDrafts = create<Record<string, string>>(() => ({}));

export function useDraftText(sessionId = "new"): string {
  return useDrafts((drafts) => drafts[sessionId] ?? "");
}

export function draftTextOf(sessionId = "new"): string {
  return useDrafts.getState()[sessionId] ?? "";
}

export function setDraftText(sessionId: string | undefined, text: string): void {
  useDrafts.setState({ [sessionId ?? "new"]: text });
}
