// A separate entry point, so that it loads only when recording is first used.
import { Names } from "./names.ts";
import { Recorder, type RecorderParts } from "./recorder.ts";
import { Recordings } from "./recordings.ts";
import { ResendRuns } from "./resend-runs.ts";
import { SessionFinder } from "./session-finder.ts";

export interface Recording {
  recorder: Recorder;
  recordings: Recordings;
  resend: ResendRuns;
}

export function createRecording(parts: RecorderParts): Recording {
  const names = new Names(parts.store.documents, parts.queue, parts.token !== undefined, parts.users);
  const finder = new SessionFinder(parts.store, parts.queue, parts.sessions);
  const recorder = new Recorder(parts, names, finder);
  return { recorder, recordings: new Recordings(parts, names, finder, recorder), resend: new ResendRuns(parts) };
}
