import { hasCode, MAX_UPLOAD_BYTES, messageOf, type Upload } from "@coppice/protocol";
import { client, keys, refresh } from "../data/api.ts";
import { useNavigation } from "../data/navigation.ts";
import { ensureSession } from "../data/new-session.ts";
import { newRequestId } from "../data/run-actions.ts";
import { formatBytes } from "../ui/format.ts";
import { sendFile } from "./send-file.ts";
import { type PendingUpload, useUploads } from "./upload-store.ts";

type OnStored = (sessionId: string, paths: string[]) => void;

/** One at a time, since a browser has few connections to a server and the page needs the others. */
let queue: Promise<unknown> = Promise.resolve();

function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = queue.then(work);
  queue = result.catch(() => undefined);
  return result;
}

async function checkReadable(file: File): Promise<void> {
  if (file.size > MAX_UPLOAD_BYTES)
    throw new Error(`It is over the limit of ${formatBytes(MAX_UPLOAD_BYTES)}. Copy it into the folder instead.`);
  const head = await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => undefined);
  if (!head) throw new Error("It cannot be read. If it is a folder, drop the files inside it.");
}

/** Asks the server, since the list of files leaves out ignored ones such as `.env`. */
async function exists(sessionId: string, path: string): Promise<boolean> {
  const url = client.url("readFile", { id: sessionId, path });
  const response = await fetch(url, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
  if (!response) throw new Error("Cannot reach the Coppice server.");
  return response.ok;
}

async function upload(file: File, onStored: OnStored): Promise<void> {
  const id = newRequestId();
  const cancelled = new AbortController();
  const { signal } = cancelled;
  const change = (fields: Partial<PendingUpload>): void =>
    useUploads.setState(({ uploads }) => ({
      uploads: uploads.map((one) => (one.id === id ? { ...one, ...fields } : one)),
    }));
  const onProgress = (sent: number): void => change({ state: { is: "sending", sent } });
  function dismiss(): void {
    cancelled.abort();
    useUploads.setState(({ uploads }) => ({ uploads: uploads.filter((one) => one.id !== id) }));
  }
  const added: PendingUpload = {
    id,
    file,
    sessionId: useNavigation.getState().sessionId,
    state: { is: "sending", sent: 0 },
    dismiss,
  };
  useUploads.setState(({ uploads }) => ({ uploads: [...uploads, added] }));

  try {
    await checkReadable(file);
    const sessionId = added.sessionId ?? (await ensureSession());
    change({ sessionId });
    const url = client.url("uploadFile", { id: sessionId, path: file.name });
    const send = async (): Promise<Upload[]> =>
      (await sendFile("uploadFile", url, file, { signal, onProgress })).uploads;
    // The check is queued too, so that it sees a file of the same name from the same drop.
    let stored = await inTurn(async () => ((await exists(sessionId, file.name)) ? undefined : send()));
    if (!stored) {
      await new Promise<void>((replace) => change({ state: { is: "asking", replace } }));
      onProgress(0);
      stored = await inTurn(send);
    }
    await refresh(keys.files(sessionId));
    const message = stored[0]?.note;
    if (message) change({ state: { is: "noted", message } });
    else dismiss();
    onStored(
      sessionId,
      stored.map(({ path }) => path),
    );
  } catch (error) {
    function retry(): void {
      dismiss();
      void upload(file, onStored);
    }
    change({
      state: { is: "failed", message: messageOf(error), ...(hasCode(error, "machine_unreachable") && { retry }) },
    });
  }
}

/** Puts files into the open session's workspace. How each one fares is in `useUploads`. */
export function uploadFiles(files: readonly File[], onStored: OnStored): void {
  for (const file of files) void upload(file, onStored);
}

addEventListener("beforeunload", (event) => {
  if (useUploads.getState().uploads.some(({ state }) => state.is === "sending")) event.preventDefault();
});
