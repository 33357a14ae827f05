import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

const FORM = `<!doctype html><title>Provider</title><form method="post"><input name="account" aria-label="Account">
<button>Continue</button><button name="refuse" value="yes">Refuse</button></form>`;

export interface IdentityProvider {
  /** The variables that make the product sign in here. */
  env: Record<"COPPICE_OIDC_ISSUER" | "COPPICE_OIDC_CLIENT_ID" | "COPPICE_OIDC_CLIENT_SECRET", string>;
  /** The claims of each subject. A test may change them. */
  accounts: Record<string, Record<string, unknown>>;
  /** Until this is called with the redirect address, and again after `goDown`, every request gets 503. */
  serve(redirectUri: string): Promise<void>;
  goDown(): void;
  stop(): void;
}

/** A real `oidc-provider` on loopback. Its name is `localhost`, so that to a browser 127.0.0.1 is another site. */
export async function startIdentityProvider(accounts: IdentityProvider["accounts"]): Promise<IdentityProvider> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://localhost:${(server.address() as AddressInfo).port}`;
  const client = { client_id: "coppice", client_secret: "a-client-secret-4e1b9c70" };
  const goDown = (): void =>
    void server.removeAllListeners("request").on("request", (_request, response) => response.writeHead(503).end());
  goDown();

  async function serve(redirectUri: string): Promise<void> {
    const { default: Provider } = await import("oidc-provider");
    const provider = new Provider(issuer, {
      clients: [{ ...client, redirect_uris: [redirectUri] }],
      claims: { email: ["email", "email_verified"], profile: ["name"] },
      ttl: { Interaction: 600, Grant: 600, Session: 600, AccessToken: 600, IdToken: 600 },
      pkce: { required: () => true },
      // Its own pages load a font from the web.
      features: { devInteractions: { enabled: false } },
      findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ ...accounts[sub], sub }) }),
    });
    const answer = provider.callback();
    server.removeAllListeners("request").on("request", async (request, response) => {
      if (!request.url?.startsWith("/interaction/")) return answer(request, response);
      if (request.method === "GET") return response.setHeader("content-type", "text/html").end(FORM);
      const form = new URLSearchParams(await text(request));
      const accountId = form.get("account") ?? "";
      const grant = new provider.Grant({ accountId, clientId: client.client_id });
      grant.addOIDCScope("openid email profile");
      const result = form.has("refuse")
        ? { error: "access_denied", error_description: "Not assigned to this application" }
        : { login: { accountId }, consent: { grantId: await grant.save() } };
      return provider.interactionFinished(request, response, result);
    });
  }

  return {
    env: {
      COPPICE_OIDC_ISSUER: issuer,
      COPPICE_OIDC_CLIENT_ID: client.client_id,
      COPPICE_OIDC_CLIENT_SECRET: client.client_secret,
    },
    accounts,
    serve,
    goDown,
    stop: () => server.close().closeAllConnections(),
  };
}
