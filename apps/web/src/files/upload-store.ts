import { create } from "zustand";

type UploadState =
  | { is: "sending"; sent: number }
  | { is: "asking"; replace(): void }
  | { is: "failed" | "noted"; message: string; retry?(): void };

export interface PendingUpload {
  id: string;
  sessionId: string | undefined;
  file: File;
  state: UploadState;
  /** Cancels it if it is under way, and takes it off the list. */
  dismiss(): void;
}

/** Outside any component, so that an upload goes on while the user looks elsewhere. */
export const useUploads = create<{ uploads: readonly PendingUpload[] }>(() => ({ uploads: [] }));

/** Clears the notes on finished uploads, which the user has read by the time they send a message. */
export function dismissUploadNotes(sessionId: string | undefined): void {
  for (const upload of useUploads.getState().uploads)
    if (upload.sessionId === sessionId && upload.state.is === "noted") upload.dismiss();
}
