import { parse } from "node:path/posix";
import type { Client } from "@coppice/client";
import { type EventOf, messageOf, sessionIdOfRun } from "@coppice/protocol";
import type { Attachment } from "../platform.ts";

/** As it was when it was written. A report carries the chart library, so that it opens by itself. */
export async function fetchArtifact(client: Client, { runId, name, url }: EventOf<"artifact">): Promise<Uint8Array> {
  const at = new URLSearchParams(url.split("?")[1]).get("at") ?? undefined;
  const input = { id: sessionIdOfRun(runId), path: name, query: { at, download: "1" as const } };
  return new Uint8Array(await (await client.download("readFile", input)).arrayBuffer());
}

/** Pictures that are pasted into one message all have the same name. */
function freeName(given: string, taken: string[]): string {
  const plain = given.replace(/[/\\]|^\.+$/g, "_") || "file";
  const { name, ext } = parse(plain);
  let free = plain;
  for (let number = 2; taken.includes(free); number++) free = `${name}-${number}${ext}`;
  return free;
}

/** Puts one message's files at the top of the workspace, and gives their names there. */
export async function upload(client: Client, sessionId: string, attachments: Attachment[]): Promise<string[]> {
  const paths: string[] = [];
  for (const attachment of attachments) {
    const path = freeName(attachment.name, paths);
    const file = await attachment.download().catch((error: unknown) => {
      throw new Error(`I could not fetch ${path}, so I did not act on your message. ${messageOf(error)}`);
    });
    await client.call("uploadFile", { id: sessionId, path, file });
    paths.push(path);
  }
  return paths;
}
