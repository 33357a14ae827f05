import { ErrorResponse, parseJson, routes, type Upload } from "@coppice/protocol";
import { client } from "../data/api.ts";

interface SendOptions {
  signal: AbortSignal;
  onProgress(sent: number): void;
}

/** By XMLHttpRequest, as `fetch` reports no progress. */
export function sendFile(sessionId: string, file: File, { signal, onProgress }: SendOptions): Promise<Upload[]> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("PUT", client.url("uploadFile", { id: sessionId, path: file.name }));
    request.setRequestHeader("content-type", "application/octet-stream");
    request.upload.onprogress = ({ loaded }) => onProgress(loaded);
    request.onabort = () => reject(signal.reason);
    request.onerror = () => reject(new Error("The connection to the server broke. Try again."));
    request.onload = () => {
      const answer = parseJson(request.responseText);
      const { data } = routes.uploadFile.response.safeParse(answer);
      if (data) return resolve(data.uploads);
      reject(
        new Error(ErrorResponse.safeParse(answer).data?.error.message ?? `The server answered ${request.status}.`),
      );
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}
