// Asks a running server two things from the same point, so its tree branches. Run it with `npx tsx client.ts [url]`.
import { Client } from "coppice/client";

const client = new Client({ url: process.argv[2] ?? "http://127.0.0.1:4317", token: process.env.COPPICE_TOKEN });
const { sessionId, leafId } = await client.call("prompt", { body: { sessionId: "new", text: "list files" } });

for (const text of ["calculate 6*7", "calculate 2^10"]) {
  const { runId } = await client.call("startRun", { body: { sessionId, parentId: leafId, text } });
  for await (const event of client.follow(runId)) {
    if (event.type === "message_update" && event.kind === "text") process.stdout.write(event.delta);
    if (event.type === "run_done") console.log(` (${event.status})`);
  }
}

const { nodes } = await client.call("sessionTree", { id: sessionId });
console.log(`${nodes.filter((node) => node.parentId === leafId).length} branches grow from the first answer.`);
