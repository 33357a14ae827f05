import type { IncomingMessage } from "node:http";
import type { Json } from "@coppice/formats/wire";
import { DEMO, type Providers } from "@coppice/models/providers";
import type { NetworkOptions } from "@coppice/models/recording";
import { CoppiceError, type NewRecording, USER_TOKEN_PREFIX } from "@coppice/protocol";
import type { Call } from "./call.ts";
import { demoAt, HOP_HEADERS, type Outgoing, serverAt, type Upstream } from "./upstream.ts";

/** The parts of `/record/<name>/<provider>/<path>`. The path is as it came, with its query. */
export interface RecorderUrl {
  name: string;
  provider: string;
  path: string;
}

/** The request as it goes to the provider. The server's `token` is never passed on, nor is a user's. */
export function outgoingOf({ method, rawHeaders, body }: Call, token: string | undefined, mended?: Json): Outgoing {
  const headers: string[] = [];
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const [name = "", value = ""] = [rawHeaders[index], rawHeaders[index + 1]];
    const isOutdated = mended && /^content-(length|encoding)$/i.test(name);
    const given = value.replace(/^Bearer /, "");
    const isOwnToken = token && (given === token || given.startsWith(USER_TOKEN_PREFIX));
    if (!HOP_HEADERS.test(name) && !isOutdated && !isOwnToken) headers.push(name, value);
  }
  return { method, headers, body: mended ? Buffer.from(JSON.stringify(mended)) : body };
}

export function upstreamOf(
  { upstreams = {} }: Pick<NewRecording, "upstreams">,
  { provider, path }: RecorderUrl,
  { socket }: IncomingMessage,
  { providers, network }: { providers: Providers; network: NetworkOptions },
): Upstream {
  const given = Object.hasOwn(upstreams, provider) ? upstreams[provider] : undefined;
  const baseUrl = given ?? providers.all.find(({ name }) => name === provider)?.baseUrl;
  if (baseUrl === undefined) {
    if (provider === DEMO) return demoAt(path);
    const known = [...Object.keys(upstreams), ...providers.all.map(({ name }) => name), DEMO];
    throw new CoppiceError(
      "not_found",
      `There is no provider "${provider.slice(0, 100)}" to pass this on to. There are: ${[...new Set(known)].join(", ")}. Connect it in Coppice, or use \`coppice record\`.`,
    );
  }
  if (!given && baseUrl.includes(`:${socket.localPort}/record/`))
    throw new CoppiceError(
      "invalid_request",
      `The provider "${provider}" leads back to the recorder. Start Coppice with the provider's own base URL.`,
    );
  return serverAt(baseUrl, path, network);
}
