import {
  CoppiceError,
  describeProblems,
  type JsonRouteName,
  type ParamsOf,
  PLAIN_WORDS,
  type ResponseOf,
  type Route,
  type RouteName,
  type Routes,
  routes,
} from "@coppice/protocol";
import { type Request, type Response, Router } from "express";
import type * as z from "zod";
import { readJsonBody } from "./body.ts";
import type { Caller } from "./caller.ts";
import { refuseAdministratorsFields, refuseByRole, refuseOthersSession, sessionIdIn } from "./guard.ts";
import type { RequestNotes } from "./monitoring/requests.ts";
import type { Parts } from "./parts.ts";

type Parsed<Name extends RouteName, Part extends string> =
  Routes[Name] extends Record<Part, infer Schema> ? z.output<Schema> : undefined;

export type Call<Name extends RouteName> = ParamsOf<Name> & {
  query: Parsed<Name, "query">;
  body: Parsed<Name, "body">;
  caller: Routes[Name]["access"] extends "anyone" ? undefined : Caller;
  request: Request;
  response: Response;
};

type Answer<Name extends RouteName> = Name extends JsonRouteName ? ResponseOf<Name> : unknown;

/** A JSON route returns its answer. Any other writes to the response itself. */
type Handlers = { [Name in RouteName]: (call: Call<Name>) => Answer<Name> | Promise<Answer<Name>> };

export type HandlersOf<Table> = Pick<Handlers, keyof Table & RouteName>;

type ReaderRoute = {
  [Name in RouteName]: Routes[Name]["access"] extends "caller" | { share: true } ? Name : never;
}[RouteName];

/** Each route that a share link may call has a separate handler for the link's reader. */
export type ReaderHandlers = Pick<Handlers, ReaderRoute>;

export function parseOrRefuse<Output>(schema: z.ZodType<Output>, value: unknown): Output {
  const { data, error } = schema.safeParse(value, PLAIN_WORDS);
  if (error) throw new CoppiceError("invalid_request", describeProblems(error));
  return data;
}

/** Serves the protocol's table of routes: checks the caller and the request, then calls the route's handler. */
export function apiRouter(
  handlers: Handlers,
  forReaders: () => Promise<ReaderHandlers>,
  { login, sessions }: Pick<Parts, "login" | "sessions">,
): Router {
  const router = Router();
  for (const [name, route] of Object.entries(routes) as [RouteName, Route][]) {
    const method = route.method.toLowerCase() as Lowercase<Route["method"]>;
    router[method](route.path, async (request, response) => {
      const caller = route.access === "anyone" ? undefined : await login.require(request, response);
      const params = Object.fromEntries(
        Object.entries(request.params).map(([key, value]) => [key, [value].flat().join("/")]),
      );
      if (caller) refuseByRole(route.access, caller);
      const given = { id: params.id, query: request.query, body: route.body && (await readJsonBody(request)) };
      const place = typeof route.access === "object" ? route.access.session : undefined;
      Object.assign(response.locals, {
        userId: caller?.kind === "user" ? caller.owner : undefined,
        sessionId: place && sessionIdIn(place, given),
        runId: place === "run" ? params.id : undefined,
      } satisfies RequestNotes);
      if (caller && (login.isNeeded || caller.kind === "share"))
        await refuseOthersSession(route.access, caller, given, sessions);
      if (caller) refuseAdministratorsFields(caller, given.body);
      const query = route.query && parseOrRefuse(route.query, given.query);
      const body = route.body && parseOrRefuse(route.body, given.body);
      response.status(route.status ?? 200).set("Cache-Control", "no-store");
      const table: Partial<Handlers> = caller?.kind === "share" ? await forReaders() : handlers;
      const handle = table[name] as (call: object) => unknown;
      const answer = await handle({ ...params, query, body, caller, request, response });
      if (!route.streams && !route.downloads) response.json(answer);
    });
  }
  router.use("/api", async (request, response) => {
    await login.require(request, response);
    throw new CoppiceError(
      "not_found",
      `There is no route ${request.method} /api${request.path.slice(0, 200)}. GET /api/openapi.json lists them.`,
    );
  });
  return router;
}
