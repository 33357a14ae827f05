import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { textOf } from "@coppice/protocol";
import { freePort, type Product, requireSandbox } from "@coppice/testing";
import { expect, test } from "vitest";
import { ownProduct, raw } from "./support.ts";
import { eventually, newSession } from "./tool-support.ts";

const SECRET = "hazel-0123456789-secret";
const TOKEN = "a-token-0123456789abcdef";
const SERVER = `require("http").createServer((request, response) => {
  if (request.url === "/away") return response.writeHead(302, { location: "http://" + request.headers.host + "/back" }).end();
  response.write(JSON.stringify([request.url, request.headers.host, request.headers.cookie]));
  request.pipe(response);
}).on("upgrade", (_, socket) => {
  socket.write("HTTP/1.1 101 OK\\r\\nConnection: upgrade\\r\\nUpgrade: websocket\\r\\n\\r\\n");
  socket.pipe(socket);
}).listen(process.argv[2], "127.0.0.1", () => console.log("up"));`;
const files = { ".env": `API_KEY=${SECRET}\n`, "server.cjs": SERVER };

async function sessionIn(product: Product) {
  const id = await newSession(product);
  return {
    id,
    async bash(command: string, more = {}) {
      const body = { arguments: { command, ...more }, confirmed: true };
      return textOf((await product.client.call("runTool", { id, name: "bash", body })).result);
    },
    list: async () => (await product.client.call("listBackground", { id })).commands,
  };
}

test("a background command goes on with masked, bounded output, until it ends or is stopped", async (context) => {
  await requireSandbox(context);
  const product = await ownProduct({ files });
  const { id, bash, list } = await sessionIn(product);
  const background = { background: true };
  expect(await bash("echo no; exit 3", background)).toBe("no\n[Exit code 3. It has ended already.]");

  const gated = "echo first; until [ -e /tmp/go ]; do sleep 0.05; done; seq 1500000; cat .env; exit 7";
  const [, log] = /^first\n\[Running.*tail (\S+)\. /.exec(await bash(gated, background));
  await bash("touch /tmp/go");
  await eventually(list).toMatchObject([{ status: "exited", exitCode: 7 }]);
  const [{ output }] = await list();
  expect([output.length < 33_000, output.slice(-27)]).toEqual([true, "1500000\nAPI_KEY=[redacted]\n"]);
  expect(await bash(`tail -n 1 ${log}; find ${log} -size +5M`)).toBe("[Ended with exit code 7.]\n");

  // One with more rights shares no processes with the command that stops it.
  const [, stop] = /To stop it: (sh \S+)\./.exec(await bash("echo a; sleep 999", { ...background, hosts: ["a.test"] }));
  expect(await bash(stop)).toBe("Stopped.\n");
  await bash("echo b; sleep 998 > /dev/null 2>&1 &", background);
  await product.client.call("stopBackground", { id, commandId: (await list()).at(-1).id });
  expect((await list()).map(({ status }) => status)).toEqual(["exited", "cancelled", "cancelled"]);
  expect(await bash("grep -al '99[8]' /proc/[0-9]*/cmdline | wc -l")).toBe("0\n");
});

test.for(["a sandbox", "no sandbox"])("with %s, a port is reached by its link alone", async (kind, context) => {
  if (kind === "a sandbox") await requireSandbox(context);
  const env = {
    COPPICE_TOKEN: TOKEN,
    COPPICE_PREVIEW_URL: "https://p.test",
    ...(kind === "no sandbox" && { PATH: "/nowhere" }),
  };
  const product = await ownProduct({ files, env });
  expect((await product.client.call("health", {})).sandbox).toBe(kind === "a sandbox");
  const { id, bash, list } = await sessionIn(product);
  const port = await freePort();
  expect(await bash(`${process.execPath} server.cjs ${port}`, { background: true, port })).toContain(
    "The user has a link",
  );
  expect(await bash("true", { port })).toContain(`has port ${port} already`);
  const link = new URL((await list())[0].url);
  expect(link.hostname).toMatch(/^preview-\w+\.localhost$/);
  const afar = { host: "box.test", authorization: `Bearer ${TOKEN}` };
  expect((await raw(product, `/api/sessions/${id}/background`, { headers: afar })).text).toMatch(
    /https:..preview-\w+\.p\.test/,
  );

  const { host } = link;
  const entered = await raw(product, link.pathname + link.search, { headers: { host } });
  const cookie = `${entered.headers["set-cookie"][0].split(";")[0]}; own=1`;
  const visit = (path: string, headers = {}, body?: string) =>
    raw(product, path, { headers: { host, cookie, ...headers }, body });
  await eventually(async () => (await visit("/api/sessions", {}, "sent")).text).toBe(
    `["/api/sessions","localhost:${port}","own=1"]sent`,
  );
  expect((await visit("/away")).headers.location).toBe("/back");
  const refused = [
    visit("/", { cookie: "" }),
    visit(`${link.pathname}?key=wrong`, { cookie: "" }),
    visit("/", { host: `preview-${"0".repeat(24)}.localhost` }),
    visit("/", { origin: "https://evil.test" }),
    visit("/", { "sec-fetch-site": "same-site", "sec-fetch-dest": "script" }),
    raw(product, "/api/sessions", { headers: { origin: link.origin, authorization: afar.authorization } }),
  ];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([401, 401, 401, 403, 403, 403]);

  const upgrade = { connection: "upgrade", upgrade: "websocket" };
  expect((await visit("/", { ...upgrade, cookie: "" })).status).toBe(401);
  expect((await raw(product, "/api/login", { headers: upgrade, body: JSON.stringify({ token: TOKEN }) })).status).toBe(
    200,
  );
  const [, socket] = await once(request(product.url, { headers: { host, cookie, ...upgrade } }).end(), "upgrade");
  expect(await text(socket.end("ping"))).toBe("ping");

  await product.client.call("deleteSession", { id });
  expect((await visit("/api/health")).status).toBe(404);
});

test("a job keeps its sandbox from idling out, and a server that no one uses does not", async (context) => {
  await requireSandbox(context);
  const product = await ownProduct({ files, env: { COPPICE_SANDBOX_IDLE_SECONDS: "0.3" } });
  const [job, server] = [await sessionIn(product), await sessionIn(product)];
  await job.bash("echo a; sleep 999", { background: true });
  await server.bash(`${process.execPath} server.cjs 8000`, { port: 8000 });
  // Listing counts as use, so each look comes later than the idle time.
  await expect.poll(server.list, { interval: 1000, timeout: 30_000 }).toMatchObject([{ status: "lost" }]);
  expect(await job.list()).toMatchObject([{ status: "running" }]);
});

test("a server that the sandbox shows on localhost gets a browser's cookies, but never the login", async (context) => {
  await requireSandbox(context);
  const home = { "coppice.json": JSON.stringify({ sandbox: { network: true } }) };
  const product = await ownProduct({ home, env: { COPPICE_TOKEN: TOKEN } });
  const port = await freePort();
  await (await sessionIn(product)).bash(`node -e 'net.createServer((c) => c.pipe(c)).listen(${port})'`, { port });
  const { headers } = await raw(product, "/api/login", { body: JSON.stringify({ token: TOKEN }) });
  const [name, value] = headers["set-cookie"][0].split(/[=;]/);
  const head = (login) => `GET /api HTTP/1.1\r\nCookie: a=1; ${name}=${login}; b=2\r\n\r\n`;
  /** Each piece is echoed before the next is sent, so each is a chunk of its own. */
  async function echoOf(pieces: string[]) {
    const socket = connect(port, "127.0.0.1");
    let echo = "";
    for (const piece of pieces) {
      socket.write(piece);
      echo += (await once(socket, "data"))[0];
    }
    socket.destroy();
    return echo;
  }
  const blanked = head("x".repeat(value.length));
  await eventually(() => echoOf([head(value), head(value)]).catch(String)).toBe(blanked + blanked);
  expect(await echoOf([...head(value)])).toBe(blanked);
  // A TLS handshake gets no echo.
  expect(await text(connect(port, "127.0.0.1").end("\x16\x03\x01")).catch(() => "")).toBe("");
});
