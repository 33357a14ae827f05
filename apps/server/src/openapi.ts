import * as protocol from "@coppice/protocol";
import * as z from "zod";

const SCHEMAS = "#/components/schemas/";

const BYTES = { "application/octet-stream": {} };

const OTLP = { "application/x-protobuf": {}, "application/json": {} };

/** It is in no table of routes, since OpenTelemetry defines what it takes and gives. */
const RECEIVE_TRACES = {
  operationId: "receiveTraces",
  summary: "Takes spans as OTLP over HTTP, plain or gzipped, and makes sessions of those about models and tools.",
  requestBody: { content: OTLP },
  responses: {
    200: { description: "They are stored.", content: OTLP },
    default: { description: "An error.", content: OTLP },
  },
};

function capitalized(name: string): string {
  return name.replace(/^./, (first) => first.toUpperCase());
}

function parametersOf({ path, query }: protocol.Route): object[] {
  const inPath = [...path.matchAll(/[:*](\w+)/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const { properties = {}, required = [] } = query ? z.toJSONSchema(query, { io: "input" }) : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
  return [...inPath, ...inQuery];
}

/** Describes the protocol's table of routes. Each schema that the protocol exports keeps its name. */
export function describeApi(version: string): Record<string, unknown> {
  const registry = z.registry<{ id: string }>();
  const referTo = (schema: z.ZodType, name: string): object => {
    if (!registry.has(schema)) registry.add(schema, { id: name });
    return { schema: { $ref: SCHEMAS + registry.get(schema)?.id } };
  };
  for (const [name, value] of Object.entries(protocol)) if (value instanceof z.ZodType) referTo(value, name);

  const paths: Record<string, Record<string, object>> = { "/v1/traces": { post: RECEIVE_TRACES } };
  for (const [name, route] of Object.entries<protocol.Route>(protocol.routes)) {
    const { method, summary, body, status = 200, response, streams, uploads, downloads } = route;
    const content = downloads
      ? BYTES
      : {
          [streams ? "text/event-stream" : "application/json"]: referTo(response, `${capitalized(name)}Answer`),
        };
    const path = route.path.replace(/[:*](\w+)/g, "{$1}");
    paths[path] = {
      ...paths[path],
      [method.toLowerCase()]: {
        operationId: name,
        summary,
        description: route.access === "administrator" ? "Only for the administrator." : undefined,
        parameters: parametersOf(route),
        requestBody: uploads
          ? { content: BYTES }
          : body && { content: { "application/json": referTo(body, `${capitalized(name)}Body`) } },
        responses: {
          [status]: { description: streams ? "Server-Sent Events, each with this as its data." : "Success.", content },
          default: { description: "An error.", content: { "application/json": referTo(protocol.ErrorResponse, "") } },
        },
      },
    };
  }

  // As input, an object is open unless it is strict: answers may gain fields, and requests may not.
  const { schemas } = z.toJSONSchema(registry, { io: "input", uri: (id) => SCHEMAS + id });
  return {
    openapi: "3.1.0",
    info: { title: "Coppice", version, license: { name: "MIT", identifier: "MIT" } },
    security: [{}, { token: [] }],
    paths,
    components: {
      securitySchemes: {
        token: { type: "http", scheme: "bearer", description: "COPPICE_TOKEN, if one is set, or a user's token." },
      },
      schemas: Object.fromEntries(
        Object.entries(schemas).map(([id, { $id: _, $schema: __, ...schema }]) => [id, schema]),
      ),
    },
  };
}
