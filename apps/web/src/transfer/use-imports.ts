import { messageOf, type ResponseOf } from "@coppice/protocol";
import { useEffect, useState } from "react";
import { client, refresh } from "../data/api.ts";
import { openSession } from "../data/navigation.ts";
import { sendFile } from "../files/send-file.ts";

export type Report = ResponseOf<"importSessions">;

export type ImportState =
  | { is: "waiting" }
  | { is: "sending"; sent: number }
  | { is: "done"; report: Report }
  | { is: "failed"; message: string }
  | { is: "cancelled" };

/** Imports the files one after another, and opens the first session. Unmounting cancels. */
export function useImports(files: readonly File[]): { states: ImportState[]; cancel(): void } {
  const [states, setStates] = useState(() => files.map((): ImportState => ({ is: "waiting" })));
  const [cancelled] = useState(() => new AbortController());

  useEffect(() => {
    const unmounted = new AbortController();
    const signal = AbortSignal.any([cancelled.signal, unmounted.signal]);

    async function importAll(): Promise<void> {
      let firstId: string | undefined;
      for (const [index, file] of files.entries()) {
        const show = (state: ImportState): void => {
          if (!unmounted.signal.aborted) setStates((states) => states.with(index, state));
        };
        const onProgress = (sent: number): void => show({ is: "sending", sent });
        try {
          onProgress(0);
          const url = client.url("importSessions", { query: { name: file.name } });
          const report = await sendFile("importSessions", url, file, { signal, onProgress });
          firstId ??= report.sessions[0]?.id;
          show({ is: "done", report });
        } catch (error) {
          show(signal.aborted ? { is: "cancelled" } : { is: "failed", message: messageOf(error) });
        }
      }
      if (firstId && !signal.aborted) openSession(firstId);
      await refresh();
    }

    void importAll();
    return () => unmounted.abort();
  }, [files, cancelled]);

  return { states, cancel: () => cancelled.abort() };
}
