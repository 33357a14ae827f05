import { CoppiceError, isLoopbackName } from "@coppice/protocol";
import * as z from "zod";

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** The origin at which browsers reach the page. Absent: this server's own loopback address. */
  publicUrl?: string;
}

const NAMES = ["COPPICE_OIDC_ISSUER", "COPPICE_OIDC_CLIENT_ID", "COPPICE_OIDC_CLIENT_SECRET"] as const;

/** Other names under `.localhost` are left out, since a resolver may send them anywhere. */
export function isThisMachine({ hostname }: URL): boolean {
  return isLoopbackName(hostname);
}

/** Whether secrets may be sent to this URL. */
export function isSafe(url: URL): boolean {
  return url.protocol === "https:" || (url.protocol === "http:" && isThisMachine(url));
}

function plainUrl(isRight: (url: URL) => boolean, problem: string): z.ZodOptional<z.ZodString> {
  const isPlain = (url: URL): boolean => url.href === url.origin + url.pathname;
  const holds = (text: string): boolean => URL.canParse(text) && isPlain(new URL(text)) && isRight(new URL(text));
  return z.string().refine(holds, problem).optional();
}

export const OIDC_VARIABLES = {
  COPPICE_OIDC_ISSUER: plainUrl(
    (url) => isSafe(url) && !url.pathname.includes("/.well-known/"),
    "must be an https URL without /.well-known/, such as https://id.example.com. Plain http is only for this machine",
  ).describe("The OpenID Connect provider at which people sign in."),
  COPPICE_OIDC_CLIENT_ID: z.string().optional().describe("Coppice's client there."),
  COPPICE_OIDC_CLIENT_SECRET: z.string().optional().describe("That client's secret."),
  COPPICE_PUBLIC_URL: plainUrl(
    (url) => /^https?:$/.test(url.protocol) && url.pathname === "/",
    "must be the page's address with no path, such as https://coppice.example.com",
  ).describe("The page's address, for signing in. Default: the server's own loopback address."),
};

type Variables = Partial<Record<keyof typeof OIDC_VARIABLES | "COPPICE_TOKEN", string>>;

export function oidcSettingsOf(variables: Variables): OidcSettings | undefined {
  const [issuer, clientId, clientSecret] = NAMES.map((name) => variables[name]);
  const missing = NAMES.filter((name) => !variables[name]);
  if (missing.length === NAMES.length) return undefined;
  if (!issuer || !clientId || !clientSecret)
    throw new CoppiceError("invalid_request", `Signing in by OpenID Connect needs ${missing.join(" and ")} too.`);
  if (!variables.COPPICE_TOKEN) {
    throw new CoppiceError(
      "invalid_request",
      "Signing in by OpenID Connect needs COPPICE_TOKEN, or everyone is the administrator. Set it to a long random text, such as `openssl rand -hex 24` prints.",
    );
  }
  const { COPPICE_PUBLIC_URL: url } = variables;
  return { issuer, clientId, clientSecret, publicUrl: url && new URL(url).origin };
}
