import { type Access, type Route, RunSettings, routes, STATUS_BY_CODE } from "../../packages/protocol/src/index.ts";
import { code, fieldRows, fieldTable, jsonSchemaOf, table } from "./fields.ts";

const settingRows = fieldRows(jsonSchemaOf(RunSettings));

function callersOf(access: Access): string {
  if (typeof access === "object") return access.share ? "the session's owner, or a share" : "the session's owner";
  const callers = {
    anyone: "anyone",
    caller: "any user, or a share",
    user: "any user",
    administrator: "the administrator",
  };
  return callers[access];
}

function answerOf({ status = 200, response, streams, downloads }: Route): string {
  if (downloads) return "It answers with a file.";
  if (streams) return "It answers with a stream of events.";
  const names = new Set(fieldRows(jsonSchemaOf(response)).map(([name]) => name));
  return names.size ? `It answers ${status} with ${[...names].join(", ")}.` : "";
}

function sectionOf([name, route]: [string, Route]): string[] {
  const body = route.body ? fieldRows(jsonSchemaOf(route.body), 2) : [];
  const own = body.filter(([field]) => !settingRows.some(([setting]) => setting === field));
  const takesSettings = body.length - own.length === settingRows.length;
  return [
    `### ${code(`${route.method} ${route.path}`)}`,
    `${route.summary} ${answerOf(route)}`.trim(),
    `Client: ${code(name)}. Open to ${callersOf(route.access)}.`,
    route.query ? fieldTable(fieldRows(jsonSchemaOf(route.query)), "Query") : "",
    fieldTable(takesSettings ? own : body, "Body"),
    takesSettings ? "The body also takes [run settings](#run-settings)." : "",
  ];
}

export function routesPage(): string[] {
  const errors = Object.entries(STATUS_BY_CODE).map(([name, status]) => [String(status), code(name)]);
  return [
    "# Routes",
    "[The API](api.md) has the rules that all routes share, and `GET /api/openapi.json` has the nested fields.",
    "## Run settings",
    fieldTable(settingRows),
    "## Errors",
    table(["Status", "Code"], errors),
    "## All routes",
    ...Object.entries<Route>(routes).flatMap(sectionOf),
  ];
}
