import { describeProblems, PLAIN_WORDS, previewOf, SessionListQuery, type SessionSummary } from "@coppice/protocol";
import { Connection } from "./connection.ts";
import { escapeControls, jsonLine, styled } from "./terminal.ts";

/** Swedish writes a local time as 2025-01-31 14:05, which sorts and is read alike everywhere. */
function minuteOf(time: string): string {
  return new Date(time).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
}

function lineOf({ id, updatedAt, title, machine, busy, waiting }: SessionSummary, idWidth: number): string {
  const time = styled("dim", minuteOf(updatedAt), process.stdout);
  const state = busy ? styled("green", waiting ? " (waiting)" : " (running)", process.stdout) : "";
  const where = machine ? styled("dim", escapeControls(` on ${machine.name}`), process.stdout) : "";
  return `${escapeControls(id).padEnd(idWidth)}  ${time}  ${previewOf(title) || "Untitled"}${where}${state}`;
}

export async function sessions(
  words: string[],
  { json, limit, finding }: { json?: boolean; limit: string; finding?: string },
): Promise<void> {
  const { data: query, error } = SessionListQuery.safeParse(
    { q: words.join(" ") || undefined, limit, finding },
    PLAIN_WORDS,
  );
  if (error) throw new Error(describeProblems(error));
  await Connection.with(async (connection) => {
    const { sessions, nextCursor } = await connection.call("listSessions", { query });
    const idWidth = Math.max(...sessions.map(({ id }) => id.length));
    if (json) console.log(jsonLine(sessions));
    else if (sessions.length) console.log(sessions.map((session) => lineOf(session, idWidth)).join("\n"));
    else console.error(query.q || finding ? "No session matches." : "There are no sessions yet.");
    if (nextCursor) console.error(`These are the newest ${sessions.length}. Raise --limit to see more.`);
  });
}
