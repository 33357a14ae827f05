import { ApiError } from "@coppice/client";
import { ErrorResponse, parseJson, type ResponseOf, routes } from "@coppice/protocol";

interface SendOptions {
  signal: AbortSignal;
  onProgress(sent: number): void;
}

/** By XMLHttpRequest, as `fetch` reports no progress. */
export function sendFile<Name extends "uploadFile" | "importSessions">(
  route: Name,
  url: string,
  file: File,
  { signal, onProgress }: SendOptions,
): Promise<ResponseOf<Name>> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open(routes[route].method, url);
    request.setRequestHeader("content-type", "application/octet-stream");
    request.upload.onprogress = ({ loaded }) => onProgress(loaded);
    request.onabort = () => reject(signal.reason);
    request.onerror = () => reject(new Error("The connection to the server broke. Try again."));
    request.onload = () => {
      const answer = parseJson(request.responseText);
      const { data } = routes[route].response.safeParse(answer);
      if (data) return resolve(data as ResponseOf<Name>);
      const { code = "bad_response", message } = ErrorResponse.safeParse(answer).data?.error ?? {};
      reject(new ApiError(request.status, code, message ?? `The server answered ${request.status}.`));
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}
