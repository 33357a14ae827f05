import type { UserMessage } from "@coppice/protocol";
import type { SessionState } from "@coppice/store";

export type AttachUploads = (message: UserMessage) => UserMessage;

/** For a run that starts at `parentId`: gives each of its user messages the uploads not yet told of. */
export function uploadNews(session: SessionState, parentId: string | null): AttachUploads {
  const told = new Map(session.uploadsToldOnPath(parentId).map(({ path, timestamp }) => [path, timestamp]));
  return (message) => {
    const latest = new Map(session.files.uploads.map(({ type: _, copy: __, ...upload }) => [upload.path, upload]));
    const uploads = [...latest.values()].filter(({ path, timestamp }) => told.get(path) !== timestamp);
    for (const { path, timestamp } of uploads) told.set(path, timestamp);
    return uploads.length ? { ...message, uploads } : message;
  };
}
