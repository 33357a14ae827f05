import { lookup } from "node:dns/promises";
import { isPrivateHost } from "@coppice/machine";
import type { Provider } from "@coppice/models/providers";
import { hostsCover, portOf } from "@coppice/protocol";
import { refusal, type Upstream } from "./upstream.ts";

const MODEL_CALL = /\/(chat\/completions|responses|messages(\/count_tokens)?|embeddings|models)\/?$/;

/** What a user's request may reach beside the public internet. */
export interface Reach {
  providers: { all: Provider[] };
  sharedHosts: readonly string[];
}

/**
 * Requires https, since a host name can resolve to a private address on a second lookup, but no private server has its
 * certificate. An administrator's provider may be private, and is then open for model calls only.
 */
async function isOpen(url: URL, { providers, sharedHosts }: Reach): Promise<boolean> {
  if (hostsCover(sharedHosts, `${url.hostname}:${portOf(url)}`)) return true;
  const isProviders = providers.all.some(({ baseUrl }) => url.href.startsWith(`${baseUrl}/`));
  if (isProviders && MODEL_CALL.test(url.pathname)) return true;
  if (url.protocol !== "https:" || isPrivateHost(url.hostname)) return false;
  const addresses = await lookup(url.hostname, { all: true }).catch(() => []);
  return !addresses.some(({ address }) => isPrivateHost(address));
}

/** A user chooses where the server sends the request, so this keeps it out of the server's own network. */
export function upstreamFor(owner: string | undefined, upstream: Upstream, reach: Reach): Upstream {
  if (owner === undefined || !upstream.baseUrl) return upstream;
  const message = `A user's requests go only to the server's providers, and by https to public hosts, so nothing was sent to ${upstream.baseUrl}. The administrator can share that host.`;
  return {
    ...upstream,
    send: async (request, signal) =>
      (await isOpen(new URL(upstream.url), reach))
        ? upstream.send(request, signal)
        : refusal(403, "forbidden", message),
  };
}
