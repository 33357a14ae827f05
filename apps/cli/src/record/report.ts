import type { Client } from "@coppice/client";
import { counted, type RecordingReport } from "@coppice/protocol";
import { type Style, styled } from "../terminal.ts";

export function say(text: string, style: Style = "dim"): void {
  console.error(styled(style, `coppice: ${text}`));
}

export function originOf(client: Client): string {
  return new URL(client.url("health", {})).origin;
}

export function printReport({ requests, replayed, departures }: RecordingReport, isRerun: boolean): void {
  if (!requests) {
    const advice = "The agent must take its base URL from OPENAI_BASE_URL or ANTHROPIC_BASE_URL, not from its code";
    say(`No request came, so nothing was recorded. ${advice}, or be run as claude, codex or pi.`, "yellow");
    return;
  }
  const fromRecord = isRerun || replayed ? `; ${counted(replayed, "reply", "replies")} came from the record` : "";
  say(`The agent made ${counted(requests, "request")}${fromRecord}.`);
  for (const reason of new Set(departures)) say(`It left the record: ${reason}`, "yellow");
}
