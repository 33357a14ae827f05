import type { Client } from "@coppice/client";
import { type EventOf, messageOf, sessionIdOfRun } from "@coppice/protocol";
import type { Attachment } from "../platform.ts";

/** As it was when it was written. A report carries the chart library, so that it opens by itself. */
export async function fetchArtifact(client: Client, { runId, name, url }: EventOf<"artifact">): Promise<Uint8Array> {
  const at = new URLSearchParams(url.split("?")[1]).get("at") ?? undefined;
  const input = { id: sessionIdOfRun(runId), path: name, query: { at, download: "1" as const } };
  return new Uint8Array(await (await client.download("readFile", input)).arrayBuffer());
}

/** Puts it at the top of the workspace, and gives its name there. */
export async function upload(client: Client, sessionId: string, attachment: Attachment): Promise<string> {
  const path = attachment.name.replace(/[/\\]|^\.+$/g, "_") || "file";
  const file = await attachment.download().catch((error: unknown) => {
    throw new Error(`I could not fetch ${path}, so I did nothing with your message. ${messageOf(error)}`);
  });
  await client.call("uploadFile", { id: sessionId, path, file });
  return path;
}
