import { writeFile } from "node:fs/promises";
import { extname } from "node:path";
import { type ExportFormat, LEFT_OUT_HEADER, messageOf, systemCodeOf } from "@coppice/protocol";
import { Connection } from "./connection.ts";
import { escapeControls } from "./terminal.ts";

const FORMAT_BY_EXTENSION: Record<string, ExportFormat> = {
  ".md": "markdown",
  ".html": "html",
  ".json": "openai",
  ".zip": "bundle",
};

async function print(response: Response): Promise<void> {
  if (process.stdout.isTTY) return console.log(escapeControls(await response.text()).trimEnd());
  for await (const chunk of response.body ?? []) {
    const error = await new Promise((resolve) => process.stdout.write(chunk, resolve));
    if (systemCodeOf(error) === "EPIPE") return;
    if (error) throw error;
  }
}

async function save(response: Response, path: string): Promise<void> {
  await writeFile(path, response.body ?? "").catch((error: unknown) => {
    throw new Error(`Cannot write ${path}: ${messageOf(error)}`);
  });
  console.error(escapeControls(`Wrote ${path}.`));
}

export async function exportSession(id: string, options: { format?: ExportFormat; output?: string }): Promise<void> {
  const { output, format = FORMAT_BY_EXTENSION[extname(output ?? "").toLowerCase()] } = options;
  if (format === "bundle" && !output && process.stdout.isTTY)
    throw new Error("A bundle is a zip. Name its file with -o.");
  await Connection.with(async (connection) => {
    const response = await connection.use((client) => client.download("exportSession", { id, query: { format } }));
    await (output ? save(response, output) : print(response));
    for (const note of new URLSearchParams(response.headers.get(LEFT_OUT_HEADER) ?? "").values())
      console.error(escapeControls(note));
  });
}
