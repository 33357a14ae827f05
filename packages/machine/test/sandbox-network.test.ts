import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { type AddressInfo, connect, createServer, type Server } from "node:net";
import { networkInterfaces } from "node:os";
import { requireSandbox, skipForLackOf } from "@coppice/testing";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { sandboxPlace } from "./sandbox-support.ts";

const lookedUp = vi.hoisted((): string[] => []);
// No name server is asked: names under `.home.test` are this machine's, and the rest of `.test` is unknown.
vi.mock("node:dns/promises", async (original) => {
  const real = await original<typeof import("node:dns/promises")>();
  return {
    async lookup(name: string, options: { all: true }) {
      lookedUp.push(name);
      if (name.endsWith(".home.test")) return [{ address: "127.0.0.1", family: 4 }];
      if (name.endsWith(".test")) throw Object.assign(new Error("unknown"), { code: "ENOTFOUND" });
      return real.lookup(name, options);
    },
  };
});

beforeEach((context) => requireSandbox(context));

async function portOf(server: Server, address = "127.0.0.1") {
  await once(server.listen(0, address), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

const site = (text: string) => portOf(createHttpServer((_, response) => response.end(text)));
const fetching = (url: string) =>
  `node -e 'fetch("${url}").then((r) => r.text()).then(console.log, (e) => console.log(e.cause.message))'`;

test("a command reaches the hosts that it names, and is told which one it lacks", async () => {
  const [named, other] = [await site("named"), await site("other")];
  const { at, open } = sandboxPlace();
  const { run } = await open();
  const hosts = [`localhost:${named}`];
  expect(await run(`curl -s localhost:${named}; curl -s localhost:${other}`, { hosts })).toMatchObject({
    output: "named",
    exitCode: 7,
  });
  const refused = await run(`curl -s https://no.home.test; curl -s --noproxy '' 127.0.0.1:${other}`, { hosts });
  expect(refused.output).not.toContain("other");
  expect(refused.notes).toEqual([
    'no.home.test was refused. To ask for it, add "no.home.test" to hosts.',
    `127.0.0.1:${other} was refused. To ask for it, add "127.0.0.1:${other}" to hosts.`,
  ]);
  expect(lookedUp).not.toContain("no.home.test");
  expect((await run(`curl -s localhost:${named}`)).exitCode).toBe(7);
  expect(readdirSync(at("tmp.gates"))).toEqual([]);
});

test("a name that leads to this machine needs the machine to be allowed too", async () => {
  const port = await site("inner");
  const { run } = await sandboxPlace().open();
  const command = `curl -s a.home.test:${port}`;
  expect((await run(command, { hosts: ["*.home.test"] })).notes[0]).toContain(`add "127.0.0.1:${port}" to hosts`);
  expect((await run(command, { hosts: ["*.home.test", "localhost"] })).output).toBe("inner");
});

test.for([
  ["network: true", {}, { network: true }],
  ["sandbox.network", { network: true }, {}],
  ["hosts", {}, { hosts: ["localhost", "*.home.test", "0.0.0.0", "[::ffff:7f00:1]", "front.test"] }],
] as const)("with %s, no address or name reaches the API, and another port answers", async ([, settings, rights]) => {
  let visits = 0;
  const port = await portOf(
    createServer((socket) => socket.destroy(void visits++)),
    "0.0.0.0",
  );
  const other = await site("other");
  const outside = { api: () => ({ port, names: ["front.test"] }), proxies: {} };
  const { run } = await sandboxPlace().open({ ...settings, outside });
  const own = Object.values(networkInterfaces()).flatMap((all = []) => all.filter(({ family }) => family === "IPv4"));
  const names = [
    "localhost",
    "127.0.0.2",
    "0.0.0.0",
    "[::ffff:127.0.0.1]",
    "api.home.test",
    ...own.map((each) => each.address),
  ];
  const tries = names.flatMap((name) =>
    ["'*'", "''", "'' -p"].map((way) => `curl -sg --noproxy ${way} http://${name}:${port}`),
  );
  await run([...tries, fetching(`http://api.home.test:${port}`)].join("; "), rights);
  expect(visits).toBe(0);
  const { output, notes } = await run(`curl -s https://front.test; curl -s localhost:${other}`, rights);
  expect([output, notes]).toEqual(["other", ["front.test is Coppice's own API, which no command or tool may reach."]]);
});

test("a program that takes no proxy reaches a database by its name, whole and in both directions", async () => {
  const data = randomBytes(3_000_000);
  const port = await portOf(createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket)));
  const client = `const s = net.connect(${port}, process.argv[1]); fs.createReadStream("data").pipe(s).pipe(process.stdout)`;
  const { open } = sandboxPlace({ "work/data": data });
  const { say } = await open({ env: { DATABASE_URL: `postgres://me:word@db.home.test:${port}/app` } });
  const sum = `${createHash("sha256").update(data).digest("hex")}  -\n`;
  const plain = (host: string) => `NODE_OPTIONS= node -e '${client}' ${host} | sha256sum`;
  expect(await say(plain("other.home.test"), { hosts: [`other.home.test:${port}`, "localhost"] })).toBe(sum);
  expect(await say(`${plain("db.home.test")}; ${plain("localhost")}`, { network: true })).toBe(sum + sum);
  expect(await say(`node -e '${client}' any.home.test | sha256sum`, { network: true })).toBe(sum);
});

test("with sandbox.network, a server that starts later is reached, and a command's own from inside and outside", async () => {
  const { say, sandbox } = await sandboxPlace().open({ network: true });
  const spare = createServer();
  const port = await portOf(spare);
  await once(spare.close(), "close");
  const own = `http.createServer((_, r) => r.end("own")).listen(${port}, () => fs.writeFileSync("up", ""))`;
  await say(`node -e '${own}' & until [ -e up ]; do sleep 0.02; done`);
  expect(await say(`curl -s localhost:${await site("late")} localhost:${port}`, { hosts: ["a.test"] })).toBe("lateown");
  const visit = () =>
    fetch(`http://127.0.0.1:${port}`).then(
      (response) => response.text(),
      () => "closed",
    );
  await expect.poll(visit).toBe("own");
  await sandbox.end();
  expect(await visit()).toBe("closed");
});

test("curl, git and Node go through the user's proxy, which commands cannot use themselves", async () => {
  const { at, open } = sandboxPlace();
  const make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=far.test";
  execFileSync("openssl", [...make.split(" "), "-addext", "subjectAltName=DNS:far.test"], {
    cwd: at("work"),
    stdio: "pipe",
  });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(at(`work/${name}`)));
  const refs = `${"1".repeat(40)}\trefs/heads/main\n`;
  const far = await portOf(
    createHttpsServer({ key, cert }, ({ url }, r) => r.end(url === "/" ? "far" : url?.includes("refs") ? refs : "")),
  );
  const logins = new Set<string | undefined>();
  const proxy = createHttpServer(({ url }, response) => response.end(`via ${url}`)).on("connect", (asked, client) => {
    logins.add(asked.headers["proxy-authorization"]);
    client.on("error", () => undefined).write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(connect(far, "127.0.0.1").on("error", () => undefined)).pipe(client);
  });
  const port = await portOf(proxy);
  const proxies = { httpProxy: `http://me:p%40ss@127.0.0.1:${port}`, noProxy: ".exempt.test" };
  const env = { NODE_EXTRA_CA_CERTS: "cert", CURL_CA_BUNDLE: "cert", GIT_SSL_CAINFO: at("work/cert") };
  const { run, say } = await open({ env, outside: { api: () => ({ port: 0, names: [] }), proxies } });
  const hosts = ["far.test"];
  expect(await say("curl -s https://far.test http://far.test/a?b", { hosts })).toBe("farvia http://far.test/a?b");
  expect(await say("git ls-remote https://far.test/r", { hosts })).toBe(refs);
  expect(await say(fetching("https://far.test"), { hosts })).toBe("far\n");
  expect(await say(`node -e 'https.get("https://far.test", (r) => r.pipe(process.stdout))'`, { hosts })).toBe("far");
  expect(await say(fetching("https://near.test"), { hosts })).toContain("near.test:443 (the sandbox refused it)");
  expect([...logins]).toEqual([`Basic ${btoa("me:p@ss")}`]);
  const { notes } = await run(`curl -s http://a.exempt.test; curl -s localhost:${port}`, { network: true });
  expect(notes).toEqual(["a.exempt.test:80 could not be reached: ENOTFOUND.", expect.stringContaining("user's proxy")]);
});

test("a request that announces a trailer, and has none, is passed on", async () => {
  const port = await site("answered");
  const { say } = await sandboxPlace().open();
  const command = `curl -s -m 5 --noproxy '' -H 'Trailer: Expires' localhost:${port}`;
  expect(await say(command, { hosts: [`localhost:${port}`] })).toBe("answered");
});

test("Node reaches a Unix socket, whatever host the request names", async () => {
  const get = `http.get({ socketPath: "/tmp/app", host: "app" }, (r) => r.pipe(process.stdout))`;
  const serve = `const s = http.createServer((_, r) => { r.end("own"); s.close(); }).listen("/tmp/app", () => ${get})`;
  const { say } = await sandboxPlace().open();
  expect(await say(`node -e '${serve}'`, { hosts: ["a.test"] })).toBe("own");
});

test("ssh finds its way", async (context) => {
  if (!existsSync("/usr/bin/ssh")) skipForLackOf("ssh", context);
  let greeting = "";
  const port = await portOf(
    createServer((socket) => {
      socket.on("error", () => undefined).write("SSH-2.0-StandIn\r\n");
      socket.once("data", (chunk) => {
        greeting = String(chunk);
        socket.end();
      });
    }),
  );
  const { say } = await sandboxPlace().open();
  expect(await say(`ssh -v -p ${port} git@code.home.test`, { network: true })).toContain("version StandIn");
  expect(greeting).toMatch(/^SSH-2.0-OpenSSH/);
});
