// The pages of docs/reference that are made from the code.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { SettingsFile } from "../../apps/server/src/home/settings-file.ts";
import { Variables } from "../../apps/server/src/home/variables.ts";
import { PRESETS } from "../../packages/models/src/providers/provider.ts";
import { AgentEvent, AgentMessage, Notice } from "../../packages/protocol/src/index.ts";
import { LogRecord, SessionHeader } from "../../packages/session/src/records.ts";
import { builtInTools } from "../../packages/tools/src/built-in.ts";
import { code, fieldRows, fieldTable, jsonSchemaOf, membersOf, table, typeSections } from "./fields.ts";
import { routesPage } from "./routes.ts";

const MARK = "<!-- Made from the code by `npm run reference`. Do not edit. -->";

function settingsPage(): string[] {
  const variables = fieldRows(jsonSchemaOf(Variables)).map(([name = "", type = "", meaning = ""]) => [
    name.replace("?", ""),
    type.startsWith("`") ? `${meaning} One of ${type}.` : meaning,
  ]);
  const keys = Object.entries(SettingsFile.shape).flatMap(([key, schema]) => [
    `### ${code(key)}`,
    schema.description ?? "",
    fieldTable(fieldRows(jsonSchemaOf(schema), 4, `${key}.`), "Key"),
  ]);
  const presets = PRESETS.map(({ id, protocol, baseUrl }) => [id, protocol, baseUrl].map(code));
  return [
    "# Settings",
    "[The home](storage.md#the-home) says where settings are read from.",
    "## Variables",
    table(["Variable", "Meaning"], variables),
    "## coppice.json",
    ...keys,
    "## Presets",
    table(["Preset", "Protocol", "Address"], presets),
  ];
}

function eventsPage(): string[] {
  return [
    "# Events",
    "[The API](api.md#events) says how to read them, and [Architecture](../architecture.md#the-order-of-events) has their order.",
    "## Events of a run",
    ...typeSections(AgentEvent, ["runId", "seq", "timestamp"]),
    "## Notices on the shared stream",
    ...typeSections(Notice, []),
  ];
}

function recordsPage(): string[] {
  return [
    "# Records",
    "[Storage](storage.md#the-log) says how a session's log is read.",
    "## Lines of the log",
    ...typeSections(z.union([SessionHeader, LogRecord]), ["timestamp"]),
    "## Messages",
    ...membersOf(jsonSchemaOf(AgentMessage)).map((message) => fieldTable(fieldRows(message, 2))),
  ];
}

function toolsPage(): string[] {
  return [
    "# Built-in tools",
    "This is what the model is told. [Tools](tools.md) has the rules that they share.",
    ...builtInTools.flatMap(({ definition: { name, description, parameters } }) => [
      `## ${code(name)}`,
      description,
      fieldTable(fieldRows(parameters), "Argument"),
    ]),
  ];
}

function commandPage(): string[] {
  const built = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
  const help = (...words: string[]): string =>
    execFileSync(process.execPath, [built, ...words, "--help"], { encoding: "utf8" });
  const fenced = (text: string): string => `\`\`\`text\n${text}\`\`\``;
  const overview = help();
  const names = (overview.split("Commands:")[1]?.match(/(?<=^ {2})[a-z]+/gm) ?? []).filter((name) => name !== "help");
  return ["# The command", fenced(overview), ...names.flatMap((name) => [`## ${name}`, fenced(help(name))])];
}

/** Each page's text, by its path from the repository's root. */
export function referencePages(): [path: string, text: string][] {
  const pages = {
    settings: settingsPage(),
    routes: routesPage(),
    events: eventsPage(),
    records: recordsPage(),
    "built-in-tools": toolsPage(),
    command: commandPage(),
  };
  return Object.entries(pages).map(([name, blocks]) => [
    `docs/reference/${name}.md`,
    `${[MARK, ...blocks].filter(Boolean).join("\n\n")}\n`,
  ]);
}
