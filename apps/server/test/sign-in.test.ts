import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Product, startIdentityProvider } from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";
import { raw } from "./support.ts";
import { ADMINISTRATOR, holderOf, newUser, teamProduct } from "./team-support.ts";

const PUBLIC_URL = "https://coppice.example.com";
const LIST = { emails: ["Guest@example.org"], domains: ["Example.com", "work.example"], limits: { runsAtOnce: 2 } };
const verified = (email: string) => ({ email, email_verified: true });

async function setUp(accounts = {}) {
  const provider = await startIdentityProvider(accounts);
  onTestFinished(provider.stop);
  await provider.serve(`${PUBLIC_URL}/signin`);
  const env = { ...provider.env, COPPICE_PUBLIC_URL: PUBLIC_URL };
  return { provider, env, product: await teamProduct({ env }, { signIn: LIST }) };
}

const post = (product: Product, path: string, body: object, headers = {}) =>
  raw(product, `/api/${path}`, { body: JSON.stringify(body), headers });

/** Does what a browser does at the provider, and gives what the page then sends to finish. */
async function visitProvider(product: Product, account: string) {
  const begun = JSON.parse((await post(product, "signin", {})).text);
  const cookies: string[] = [];
  let url = new URL(begun.url);
  while (url.origin !== PUBLIC_URL) {
    const form = url.pathname.startsWith("/interaction/") && { method: "POST", body: `account=${account}` };
    const { headers } = await fetch(url, { ...form, redirect: "manual", headers: { cookie: cookies.join("; ") } });
    cookies.push(...headers.getSetCookie().map((cookie) => cookie.split(";")[0]));
    url = new URL(headers.get("location"), url);
  }
  return { ticket: begun.ticket, query: url.search };
}

async function signIn(product: Product, account: string) {
  const { error, headers } = await post(product, "signin/finish", await visitProvider(product, account));
  const cookie = headers["set-cookie"]?.[0].split(";")[0] ?? "";
  const me = async () => JSON.parse((await raw(product, "/api/me", { headers: { cookie } })).text).user;
  const newToken = async () => JSON.parse((await post(product, "me/token", {}, { cookie })).text).token;
  return { refusal: error?.message, user: await me(), me, newToken };
}

const statusOf = async (product: Product, token: string) =>
  (await holderOf(product, token).send("GET", "/api/me")).status;

test("only those who are listed get in, and an address takes over nobody's user", async () => {
  const refused = {
    below: [verified("a@sub.example.com"), "may not sign in"],
    longer: [verified("a@notexample.com"), "may not sign in"],
    beside: [verified("other@example.org"), "may not sign in"],
    twice: [verified("a@example.com@example.net"), "no usable email"],
    kelvin: [verified("a@wor\u212a.example"), "no usable email"],
    none: [{}, "no usable email"],
    unverified: [{ email: "a@example.com", email_verified: false }, "is not verified"],
    inWords: [{ email: "a@example.com", email_verified: "false" }, "is not verified"],
  };
  const { provider, product } = await setUp({
    ...Object.fromEntries(Object.entries(refused).map(([account, [claims]]) => [account, claims])),
    first: { ...verified("First@EXAMPLE.com"), name: "First" },
    second: verified("first@example.com"),
    guest: { email: "guest@example.org" },
  });
  for (const [account, [, why]] of Object.entries(refused))
    expect([account, await signIn(product, account)]).toMatchObject([
      account,
      { refusal: expect.stringContaining(why), user: undefined },
    ]);
  expect((await product.client.call("listUsers")).users).toEqual([]);

  const prepared = await newUser(product, { email: "guest@example.org", limits: { monthlyCost: 1 } });
  expect((await signIn(product, "guest")).user).toMatchObject({ id: prepared.id, limits: { monthlyCost: 1 } });
  const { user } = await signIn(product, "first");
  expect(user).toMatchObject({ name: "First", email: "first@example.com", limits: LIST.limits });
  const second = (await signIn(product, "second")).user;
  expect(second.id).not.toBe(user.id);
  provider.accounts.second = verified("guest@example.org");
  expect((await signIn(product, "second")).user).toMatchObject({ id: second.id, email: "guest@example.org" });

  const other = await startIdentityProvider({ first: verified("first@example.com") });
  onTestFinished(other.stop);
  await other.serve(`${PUBLIC_URL}/signin`);
  Object.assign(product.env, other.env);
  await product.restart();
  expect((await signIn(product, "first")).user.id).not.toBe(user.id);
});

test("who is removed or taken off the list loses their login and token, and signing in does not undo it", async () => {
  const accounts = { first: verified("first@example.com"), anew: verified("first@example.com") };
  const { product } = await setUp(accounts);
  const first = await signIn(product, "first");
  const { id } = first.user;
  const older = await first.newToken();
  const { token } = await holderOf(product, older).call("renewOwnToken");
  expect([await statusOf(product, older), await statusOf(product, token), (await first.me()).id]).toEqual([
    401,
    200,
    id,
  ]);

  await product.client.call("deleteUser", { id });
  for (const account of ["first", "anew"]) expect((await signIn(product, account)).refusal).toContain("was removed");
  const given = await product.client.call("renewUserToken", { id });
  expect([await first.me(), await statusOf(product, token)]).toEqual([undefined, 401]);
  const back = await signIn(product, "first");
  expect([back.user.id, await statusOf(product, given.token)]).toEqual([id, 200]);

  const withTokenOnly = await newUser(product);
  writeFileSync(join(product.home, "coppice.json"), "{}");
  await product.restart();
  expect([await back.me(), await statusOf(product, given.token)]).toEqual([undefined, 401]);
  expect((await signIn(product, "first")).refusal).toContain("may not sign in");
  expect((await product.client.call("listUsers")).users[0]).toMatchObject({ id, isUnlisted: true });
  expect(await statusOf(product, withTokenOnly.token)).toBe(200);
});

test("another server finishes a sign-in, once and only with its ticket, and no Host chooses where it returns", async () => {
  const { provider, product, env } = await setUp({ first: verified("first@example.com") });
  const other = await teamProduct({ env }, { signIn: LIST });
  const [answer, unrelated] = [await visitProvider(product, "first"), await visitProvider(product, "first")];
  const finish = (body: object) => post(other, "signin/finish", body);
  const stolen = new URLSearchParams(unrelated.query);
  stolen.set("code", new URLSearchParams(answer.query).get("code"));
  expect((await finish({ ...answer, ticket: unrelated.ticket })).status).toBe(401);
  expect((await finish({ ...unrelated, query: `?${stolen}` })).status).toBe(401);
  expect((await finish(answer)).status).toBe(200);
  expect((await finish(answer)).error.message).toContain("used already");

  const begin = (server: Product, headers: object) => post(server, "signin", {}, headers);
  const { url } = JSON.parse((await begin(product, { host: "forged.example" })).text);
  expect(new URL(url).searchParams.get("redirect_uri")).toBe(`${PUBLIC_URL}/signin`);
  expect((await begin(product, { origin: product.url })).error.message).toContain(`only at ${PUBLIC_URL}`);
  const bare = await teamProduct({ env: provider.env });
  for (const host of ["forged.example", "localhost:1"])
    expect((await begin(bare, { host })).error.message).toContain("COPPICE_PUBLIC_URL");
});

test("wrong settings are named at the start and by doctor, and the secret shows nowhere", async () => {
  const { provider, product, env } = await setUp({ first: verified("first@example.com") });
  const secret = env.COPPICE_OIDC_CLIENT_SECRET;
  const idle = await Product.prepare({ demo: true, env: { ...env, COPPICE_TOKEN: ADMINISTRATOR } });
  onTestFinished(() => idle.dispose());
  for (const [change, said] of [
    [{ COPPICE_OIDC_CLIENT_ID: "" }, "needs COPPICE_OIDC_CLIENT_ID too"],
    [{ COPPICE_TOKEN: "" }, "needs COPPICE_TOKEN"],
    [{ COPPICE_OIDC_ISSUER: "http://id.invalid" }, "must be an https URL"],
  ])
    expect(await idle.run(["serve"], change)).toMatchObject({ code: 1, stderr: expect.stringContaining(said) });

  const doctor = async (change = {}) => (await idle.run(["doctor"], change)).stdout;
  expect(await doctor()).toContain("nobody is listed");
  expect(await doctor({ COPPICE_OIDC_CLIENT_SECRET: "another-secret" })).toContain("refused this server's client");
  provider.goDown();
  expect(await doctor()).toContain("status 503");

  const user = await newUser(product);
  const { sessionId } = await user.call("createSession", { body: {} });
  await fetch(`${product.url}/api/sessions/${sessionId}/files/note.txt`, {
    method: "PUT",
    headers: { authorization: `Bearer ${user.token}` },
    body: `before ${secret} after`,
  });
  const read = await user.call("runTool", {
    id: sessionId,
    name: "read_file",
    body: { arguments: { path: "note.txt" } },
  });
  expect(JSON.stringify(read)).toContain("before ");
  expect(JSON.stringify(read)).not.toContain(secret);
});
