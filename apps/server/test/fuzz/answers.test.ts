// The answers of the services that a server is set up with.
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { Readable } from "node:stream";
import { ACCIDENT, damaged, FUZZ_TIMEOUT_MS, fuzzRuns, mutatedRecords } from "@coppice/testing";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { BucketObjects } from "../../../../packages/store/src/objects/bucket-objects.ts";
import { OidcProvider } from "../../src/oidc/provider.ts";

async function serving(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const endless =
  (status: number, start: string): RequestListener =>
  (_, response) => {
    response.writeHead(status, { "content-type": "application/json" }).write(start);
    new Readable({
      read() {
        this.push(" ".repeat(2 ** 16));
      },
    }).pipe(response);
  };

const REDIRECT = "https://coppice.example.com/signin";
const providerAt = (issuer: string) => new OidcProvider({ issuer, clientId: "coppice", clientSecret: "s" }, {});

test("whatever a sign-in provider answers, it gives an identity or says what is wrong", {
  timeout: FUZZ_TIMEOUT_MS,
}, async () => {
  let answers: Record<string, string> = {};
  let nonce = "";
  const issuer = await serving(({ url }, response) => {
    const encoded = (part: string) => Buffer.from(answers[part].replace("NONCE", nonce)).toString("base64url");
    const body = answers[/token|userinfo/.exec(url)?.[0] ?? "metadata"];
    response.setHeader("content-type", "application/json");
    response.end(body.replace("JWT", `${encoded("header")}.${encoded("claims")}.c2ln`));
  });
  const valid = {
    metadata: {
      issuer,
      authorization_endpoint: `${issuer}/page`,
      token_endpoint: `${issuer}/token`,
      userinfo_endpoint: `${issuer}/userinfo`,
      token_endpoint_auth_methods_supported: ["client_secret_post"],
      id_token_signing_alg_values_supported: ["RS256"],
    },
    token: { access_token: "a", token_type: "Bearer", expires_in: 60, id_token: "JWT" },
    header: { alg: "RS256" },
    claims: { iss: issuer, aud: ["coppice"], sub: "one", nonce: "NONCE", iat: 1, exp: 4e9, email: "a@example.com" },
    userinfo: { sub: "one", email_verified: true, name: "A" },
  };
  const signIn = async (change: object) => {
    const texts = Object.entries(valid).map(([part, value]) => [part, JSON.stringify(value)]);
    answers = { ...Object.fromEntries(texts), ...change };
    const provider = providerAt(issuer);
    const { url, state, ticket } = await provider.begin(REDIRECT, false);
    nonce = new URL(url).searchParams.get("nonce");
    return provider.finish(new URL(`${REDIRECT}?code=c&state=${state}`), ticket);
  };
  expect(await signIn({})).toMatchObject({ subject: "one", email: "a@example.com", name: "A" });

  const changes = Object.entries(valid).map(([part, value]) =>
    damaged(mutatedRecords([value]).map((records) => records.join(""))).map((bytes) => ({ [part]: String(bytes) })),
  );
  await fc.assert(
    fc.asyncProperty(fc.oneof(...changes), async (change) => {
      const { subject, code, message } = await signIn(change).catch((error) => error);
      if (message === undefined) return void expect(subject).toBe("one");
      expect(["provider_error", "unauthorized"], message).toContain(code);
      expect(message).not.toMatch(ACCIDENT);
    }),
    fuzzRuns(50),
  );
});

test("an answer that never ends is given up", async () => {
  await expect(providerAt(await serving(endless(200, "{"))).begin(REDIRECT, false)).rejects.toThrow("over 1 MiB");
  const url = await serving(endless(403, "<Error><Code>AccessDenied</Code>"));
  const opening = BucketObjects.open({ url, region: "r", accessKeyId: "a", secretAccessKey: "s" });
  await expect(opening).rejects.toThrow("answered 403 AccessDenied");
  const page = BucketObjects.open({
    url: await serving(endless(200, "<html>")),
    region: "r",
    accessKeyId: "a",
    secretAccessKey: "s",
  });
  await expect(page).rejects.toThrow("other bytes than were stored");
});
