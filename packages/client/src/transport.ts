import {
  ErrorResponse,
  type ParamsOf,
  parseJson,
  type Route,
  type RouteName,
  type Routes,
  routes,
  systemCodeOf,
} from "@coppice/protocol";
import type * as z from "zod";

/** A request that did not succeed. `status` is 0, and `code` is "unreachable", when no answer came. */
export class ApiError extends Error {
  override readonly name = "ApiError";

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  /** The server, or the proxy before it, may answer if asked again. */
  get isPassing(): boolean {
    return this.status === 0 || (this.status >= 502 && !["provider_error", "machine_unreachable"].includes(this.code));
  }
}

export interface ClientOptions {
  /** The server's address. In a page that the server serves, "". */
  url: string;
  token?: string;
}

/** A route's path parameters by name, its `query` and its `body`. */
export type InputOf<Name extends RouteName> = ParamsOf<Name> &
  (Routes[Name] extends { query: infer Query } ? { query?: z.input<Query> } : unknown) &
  (Routes[Name] extends { body: infer Body } ? { body: z.input<Body> } : unknown) &
  (Routes[Name] extends { uploads: true } ? { file: Blob } : unknown) & { signal?: AbortSignal };

interface AnyInput {
  query?: Record<string, unknown>;
  body?: unknown;
  file?: Blob;
  signal?: AbortSignal;
}

export function unreachable({ url }: ClientOptions, cause?: unknown): ApiError {
  return new ApiError(0, "unreachable", `Cannot reach the Coppice server${url && ` at ${url}`}.`, { cause });
}

export function urlOf(options: ClientOptions, name: RouteName, input: AnyInput): string {
  const path = routes[name].path.replace(/([:*])(\w+)/g, (_, kind: string, param: string) => {
    const encoded = encodeURIComponent(Reflect.get(input, param));
    return kind === "*" ? encoded.replaceAll("%2F", "/") : encoded;
  });
  const given = Object.entries(input.query ?? {}).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([key, value]): [string, string] => [key, String(value)])).toString();
  return `${options.url.replace(/\/$/, "")}${path}${query && `?${query}`}`;
}

export async function send(options: ClientOptions, name: RouteName, input: AnyInput): Promise<Response> {
  const route: Route = routes[name];
  try {
    return await fetch(urlOf(options, name, input), {
      method: route.method,
      headers: {
        ...(options.token && { authorization: `Bearer ${options.token}` }),
        ...(route.body && { "content-type": "application/json" }),
      },
      body: route.body ? JSON.stringify(input.body) : input.file,
      // No redirects for an upload, since Node would keep a copy of the whole file in memory to be able to follow one.
      redirect: input.file ? "error" : "follow",
      signal: input.signal,
    });
  } catch (error) {
    input.signal?.throwIfAborted();
    // Node's fetch waits five minutes. The server may well be at work, so this is no reason to ask again.
    if (error instanceof Error && systemCodeOf(error.cause) === "UND_ERR_HEADERS_TIMEOUT") {
      throw new ApiError(408, "timeout", "The server has not answered in five minutes. It may still be at work.", {
        cause: error,
      });
    }
    throw unreachable(options, error);
  }
}

export function refusal({ status }: Response, text: string): ApiError {
  const { code, message } = ErrorResponse.safeParse(parseJson(text)).data?.error ?? {
    code: "bad_response",
    message: `The server answered ${status}, and not as Coppice does.`,
  };
  return new ApiError(status, code, message);
}
