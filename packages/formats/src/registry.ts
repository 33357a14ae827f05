import { CoppiceError, type ExportFormat } from "@coppice/protocol";
import type { Exporter } from "./exporter.ts";
import type { Format } from "./imports/format.ts";

export const exporters: Record<Exclude<ExportFormat, "bundle">, () => Promise<{ exporter: Exporter }>> = {
  jsonl: () => import("./coppice/export.ts"),
  markdown: () => import("./markdown/export.ts"),
  html: () => import("./html/export.ts"),
  openai: () => import("./openai/export.ts"),
};

/** The first to recognise a file reads it. Like the exporters, they are loaded when first needed. */
const IMPORTERS: (() => Promise<{ format: Format }>)[] = [
  () => import("./coppice/import.ts"),
  () => import("./pi/import.ts"),
  () => import("./claude-code/import.ts"),
  () => import("./codex/import.ts"),
  () => import("./chatgpt/import.ts"),
  () => import("./openai/import.ts"),
];

/** The format of the file at `path`, which the user knows as `name`. */
export async function recognise(path: string, name: string): Promise<Format> {
  const formats = await Promise.all(IMPORTERS.map(async (load) => (await load()).format));
  const { readHead } = await import("./imports/read-json.ts");
  const head = await readHead(path);
  const format = formats.find((candidate) => candidate.recognises(head));
  if (format) return format;
  const known = formats.map(({ title }) => title).join(", ");
  const fault = head.text ? "is in no format that Coppice knows" : "is empty";
  throw new CoppiceError("unknown_format", `${name} ${fault}, so nothing was imported. The formats are: ${known}.`);
}
