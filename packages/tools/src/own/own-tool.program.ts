import { dirname, sep } from "node:path";
import { messageOf } from "@coppice/protocol";
import { type LoadedTool, loadTool } from "./load-tool.ts";
import type { FromTool, ToTool } from "./messages.ts";

const MOST_RESULT_CHARACTERS = 4_000_000;
const MOST_LIVE_CHARACTERS = 256_000;

const file = process.argv[2] ?? "";
const folder = dirname(file) + sep;
const calls = new Map<number, AbortController>();

function send(message: FromTool): void {
  process.send?.(message);
}

/** The message, with the line of the user's code that it came from. */
function describe(error: unknown): string {
  const [message = ""] = messageOf(error).split("\nRequire stack:");
  const frames = error instanceof Error ? (error.stack ?? "").split("\n") : [];
  const frame = frames.find((line) => /^\s+at /.test(line) && line.includes(folder));
  const place = frame?.split(folder)[1]?.replace(/:\d+\)?$/, "");
  const placed = place ? `${message} (${place})` : message;
  if (/^Cannot find module '[^./]/.test(message)) return `${placed}. Install it with npm, in ${folder}`;
  if (!message.startsWith("ParseError")) return placed;
  return message.replaceAll(folder, "").replace(/^ParseError: (.*?)\s*\n\s*(.*):\d+$/s, "Syntax error: $1 ($2)");
}

async function call(tool: LoadedTool, { id, args, workspace }: Extract<ToTool, { type: "call" }>): Promise<void> {
  const controller = new AbortController();
  calls.set(id, controller);
  let room = MOST_LIVE_CHARACTERS;
  const onOutput = (text: unknown): void => {
    const delta = String(text).slice(0, room);
    room -= delta.length;
    if (delta) send({ type: "output", id, delta: room > 0 ? delta : `${delta}\n[Further output is not shown.]\n` });
  };
  try {
    const value = await tool.execute(args, { workspace, signal: controller.signal, onOutput });
    const json = (): string | undefined =>
      JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part));
    const text = (typeof value === "string" ? value : json()) || "[The tool returned nothing.]";
    if (text.length > MOST_RESULT_CHARACTERS) throw new Error("The result is over 4 million characters. Ask for less.");
    send({ type: "result", id, text, isError: false });
  } catch (error) {
    send({ type: "result", id, text: describe(error), isError: true });
  } finally {
    calls.delete(id);
  }
}

process.on("uncaughtException", (error) => send({ type: "crashed", problem: describe(error) }));

const loading = loadTool(file);
loading
  .then(({ definition }) => send({ type: "loaded", definition }))
  .catch((error: unknown) => send({ type: "crashed", problem: describe(error) }));
process.on("message", async (message: ToTool) => {
  const tool = await loading;
  if (message.type === "call") await call(tool, message);
  else calls.get(message.id)?.abort();
});
