import { hash } from "node:crypto";
import type { Identity } from "@coppice/features/users";
import { fetchFor, type NetworkOptions } from "@coppice/models/providers";
import { CoppiceError, describeProblems, JsonScanner, MAX_JSON_DEPTH, messageOf } from "@coppice/protocol";
import * as oidc from "openid-client";
import * as z from "zod";
import { isSafe, type OidcSettings } from "./settings.ts";

const TIMEOUT_SECONDS = 10;
/** Cached, since anyone can begin a sign-in, and each one must not cause a request to the provider. */
const METADATA_KEPT_MS = 60_000;

const MOST_ANSWER_BYTES = 2 ** 20;

/** The library takes these as they come. */
const Metadata = z.object({
  authorization_endpoint: z.string(),
  token_endpoint: z.string(),
  userinfo_endpoint: z.string().optional(),
  token_endpoint_auth_methods_supported: z.array(z.unknown()).nullish(),
});

const USED_OR_EXPIRED = "This sign-in has been used already, or has expired. Sign in again.";

/**
 * All that a sign-in must remember follows from its ticket, a random secret that only its browser keeps. So any server
 * can finish it, and what shows in an address is of no use without the ticket.
 */
function checksOf(ticket: string): { state: string; nonce: string; verifier: string } {
  const derive = (purpose: string): string => hash("sha256", `${purpose} ${ticket}`, "base64url");
  return { state: derive("state"), nonce: derive("nonce"), verifier: derive("verifier") };
}

function refusesClient(error: unknown): boolean {
  if (error instanceof oidc.ResponseBodyError) return ["invalid_client", "unauthorized_client"].includes(error.error);
  return error instanceof oidc.WWWAuthenticateChallengeError;
}

/** The libraries wrap what went wrong, so the innermost error says most. */
function causeOf(error: unknown): string {
  const cause = error instanceof Error ? error.cause : undefined;
  if (cause instanceof Response) return `it answered with status ${cause.status}`;
  return cause instanceof Error ? causeOf(cause) : messageOf(error);
}

function limited(response: Response): Response {
  const scanner = new JsonScanner();
  let size = 0;
  const body = response.body?.pipeThrough(
    new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        size += chunk.length;
        if (size > MOST_ANSWER_BYTES) throw new Error("its answer is over 1 MiB");
        if (scanner.feed(Buffer.from(chunk).toString("latin1")).deepest > MAX_JSON_DEPTH)
          throw new Error("its answer is nested too deep");
        controller.enqueue(chunk);
      },
    }),
  );
  return new Response(body, response);
}

/** The code flow with one OpenID Connect provider. */
export class OidcProvider {
  readonly #host: string;
  #discovered?: { metadata: oidc.ServerMetadata; at: number };

  constructor(
    private readonly settings: OidcSettings,
    private readonly network: NetworkOptions,
  ) {
    this.#host = new URL(settings.issuer).host;
  }

  /** With `asksWho`, the provider asks which account to use instead of taking the one that it remembers. */
  async begin(redirectUri: string, asksWho: boolean): Promise<{ url: string; state: string; ticket: string }> {
    const ticket = oidc.randomState();
    const { state, nonce, verifier } = checksOf(ticket);
    const { href } = oidc.buildAuthorizationUrl(await this.#configuration(), {
      redirect_uri: redirectUri,
      scope: "openid email profile",
      state,
      nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      ...(asksWho && { prompt: "login" }),
    });
    return { url: href, state, ticket };
  }

  /** `callback` is the redirect address with the query that the provider sent the browser back with. */
  async finish(callback: URL, ticket: string): Promise<Identity> {
    const { state, nonce, verifier } = checksOf(ticket);
    if (callback.searchParams.get("state") !== state) throw new CoppiceError("unauthorized", USED_OR_EXPIRED);
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    try {
      const tokens = await this.#asClient((client) => oidc.authorizationCodeGrant(client, callback, checks));
      const idToken = tokens.claims() as oidc.IDToken;
      const client = await this.#configuration();
      const isComplete = idToken.email !== undefined && idToken.email_verified !== undefined;
      const asksUserInfo = !isComplete && client.serverMetadata().userinfo_endpoint;
      const userInfo = asksUserInfo ? await oidc.fetchUserInfo(client, tokens.access_token, idToken.sub) : undefined;
      const sources = userInfo ? [userInfo, idToken] : [idToken];
      const textOf = (claim: string): string | undefined =>
        sources.map((source) => source[claim]).find((value): value is string => typeof value === "string" && !!value);
      return {
        issuer: idToken.iss,
        subject: idToken.sub,
        email: textOf("email"),
        name: textOf("name"),
        // Some providers send it as text.
        isUnverified: sources.some(({ email_verified: said }) => String(said).toLowerCase() === "false"),
      };
    } catch (error) {
      throw this.#explained(error);
    }
  }

  /** Throws unless the provider answers and knows the client. It checks the client before it refuses the made-up code. */
  async check(redirectUri: string): Promise<void> {
    const grant = { code: "coppice-doctor", redirect_uri: redirectUri, code_verifier: oidc.randomPKCECodeVerifier() };
    await this.#asClient((client) => oidc.genericGrantRequest(client, "authorization_code", grant)).catch((error) => {
      if (refusesClient(error) || !(error instanceof oidc.ResponseBodyError)) throw this.#explained(error);
    });
  }

  /** A provider may hold a client to either way of sending its secret, and its metadata does not say which. */
  async #asClient<Result>(request: (client: oidc.Configuration) => Promise<Result>): Promise<Result> {
    const methods = (await this.#metadata()).token_endpoint_auth_methods_supported;
    if (methods?.includes("client_secret_post")) {
      try {
        return await request(await this.#configuration(oidc.ClientSecretPost));
      } catch (error) {
        if (!refusesClient(error)) throw error;
      }
    }
    return request(await this.#configuration());
  }

  async #configuration(method = oidc.ClientSecretBasic): Promise<oidc.Configuration> {
    const { clientId, clientSecret } = this.settings;
    const client = new oidc.Configuration(await this.#metadata(), clientId, undefined, method(clientSecret));
    client[oidc.customFetch] = this.#fetch;
    client.timeout = TIMEOUT_SECONDS;
    for (const setting of this.#relaxations) setting(client);
    return client;
  }

  get #relaxations(): ((client: oidc.Configuration) => void)[] {
    return new URL(this.settings.issuer).protocol === "http:" ? [oidc.allowInsecureRequests] : [];
  }

  async #metadata(): Promise<oidc.ServerMetadata> {
    if (this.#discovered && Date.now() - this.#discovered.at < METADATA_KEPT_MS) return this.#discovered.metadata;
    const { issuer, clientId } = this.settings;
    const options = { [oidc.customFetch]: this.#fetch, timeout: TIMEOUT_SECONDS, execute: this.#relaxations };
    try {
      const metadata = (
        await oidc.discovery(new URL(issuer), clientId, undefined, undefined, options)
      ).serverMetadata();
      const { data, error } = Metadata.safeParse(metadata);
      if (error) throw new Error(`its metadata is not valid: ${describeProblems(error)}`);
      const { authorization_endpoint: page, token_endpoint: token, userinfo_endpoint: info = page } = data;
      if (![page, token, info].every((url) => URL.canParse(url) && isSafe(new URL(url))))
        throw new Error("it names an endpoint that is not https");
      this.#discovered = { metadata, at: Date.now() };
      return metadata;
    } catch (error) {
      const message = `Cannot use the sign-in provider at ${issuer}: ${causeOf(error)}. Try again later, or have the administrator check COPPICE_OIDC_ISSUER.`;
      throw new CoppiceError("provider_error", message);
    }
  }

  /** Through the proxy, if one is set. */
  readonly #fetch: oidc.CustomFetch = (url, { body, ...init }) =>
    fetchFor(new URL(url), this.network)(url, { ...init, body: body?.toString() }).then(limited);

  #explained(error: unknown): CoppiceError {
    if (error instanceof CoppiceError) return error;
    if (refusesClient(error)) {
      const message = `${this.#host} refused this server's client. The administrator must check COPPICE_OIDC_CLIENT_ID and COPPICE_OIDC_CLIENT_SECRET.`;
      return new CoppiceError("provider_error", message);
    }
    if (error instanceof oidc.AuthorizationResponseError || error instanceof oidc.ResponseBodyError) {
      if (error.error === "invalid_grant") return new CoppiceError("unauthorized", USED_OR_EXPIRED);
      const said = [error.error_description, `(${error.error})`].join(" ").trim().slice(0, 300);
      return new CoppiceError("unauthorized", `${this.#host} did not sign you in: ${said}.`);
    }
    return new CoppiceError("provider_error", `Signing in at ${this.#host} failed: ${causeOf(error)}. Try again.`);
  }
}
