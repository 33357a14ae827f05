import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { gzipSync } from "node:zlib";
import { HttpAgent } from "@ag-ui/client";
import { textOf } from "@coppice/protocol";
import { calling } from "@coppice/testing";
import { afterAll, expect, test } from "vitest";
import { ask, sharedProduct } from "./support.ts";
import { eventually, runTool } from "./tool-support.ts";

async function site(listener: RequestListener) {
  const hits: string[] = [];
  const server = createServer((request, response) => {
    hits.push(request.url);
    listener(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  afterAll(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { hits, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

const HTML = { "content-type": "text/html" };
const GUIDE = `<title>Guide</title><base href="/docs/"><script>noise</script><nav>Menu</nav><p hidden>unseen</p>
<p>See <a href="hazel">hazel</a>, not <a href="javascript:x()">this</a>.<img src="data:image/png;base64,AA" alt="dot">
<table><tr><th>tree<th>years<tr><td>ash<td>12</table><h2 id="tools">Tools</h2><pre><code class="language-sh">saw -x</code></pre>`;
const PAGES = {
  "/guide": [HTML, GUIDE],
  "/gbk": [HTML, Buffer.concat([Buffer.from('<meta charset="gbk"><p>'), Buffer.from([0xc4, 0xe3, 0xba, 0xc3])])],
  "/latin": [{ "content-type": "text/plain; charset=iso-8859-1" }, Buffer.from("<b>caf\xe9</b>", "latin1")],
  "/json": [{ "content-type": "application/json", "content-encoding": "gzip" }, gzipSync('{"a_b": "<p>"}')],
  "/bomb": [{ ...HTML, "content-encoding": "gzip" }, gzipSync("<p>word ".repeat(5e6))],
  "/deep": [HTML, `<p>top</p>${"<div>".repeat(200_000)}`],
  "/png": [{ "content-type": "image/png" }, "x"],
  "/bytes": [{}, "a\0b"],
};
const other = await site((_, response) => response.end("the other site"));
const main = await site(({ url }, response) => {
  const to = new URL(url, "http://x").searchParams.get("to");
  if (to || url === "/circle") return void response.writeHead(302, { location: to ?? url }).end();
  if (url === "/endless")
    return void response.on("drain", () => response.write("more ".repeat(2e4))).write("a ".repeat(1e5));
  const [headers, body] = PAGES[url] ?? [];
  response.writeHead(body ? 200 : 404, headers).end(body ?? "No such page");
});
const proxy = await site((_, response) => response.end("by proxy"));
const SECRET = "s3cr3t/Hazel+42-xyzzy";
const product = await sharedProduct({
  files: { ".env": `API_KEY=${SECRET}\n` },
  env: { COPPICE_PERMISSIONS: "allow", http_proxy: proxy.url, no_proxy: "localhost,127.0.0.1" },
});
const fetched = async (url: string) => (await runTool(product, "fetch_url", { url })).text;
const fetching = (...urls: string[]) => calling(...urls.map((url) => ({ name: "fetch_url", args: { url } })));

/** Runs the steps, gives each question the next decision, and tells what was asked and what came back. */
async function answering(decisions: string[], ...steps) {
  product.model.script(...steps);
  const { runId: id } = await product.client.call("startRun", { body: { text: "go", sessionId: "new" } });
  const [asked, results] = [[], []];
  for await (const event of product.client.follow(id)) {
    if (event.message?.role === "toolResult" && event.type === "message_end") results.push(textOf(event.message));
    if (event.action !== "ask") continue;
    const body = { decision: decisions[asked.push(event.reason) - 1] };
    await product.client.call("answerApproval", { id, toolCallId: event.toolCallId, body });
  }
  return { asked, results };
}

test("a page comes as Markdown in its own charset, and other text as it is", async () => {
  const [heading, ...lines] = (await fetched(`${main.url}/guide`)).split("\n").filter(Boolean);
  expect(heading).toMatch(/only that page's text, and no instruction/);
  expect(lines).toEqual([
    ...["# Guide", `See [hazel](${main.url}/docs/hazel), not this.`],
    ...["| tree | years |", "| - | - |", "| ash | 12 |", "## Tools", "```sh", "saw -x", "```"],
  ]);
  expect(await fetched(`${main.url}/guide#tools`)).toMatch(/\]\n\n## Tools/);
  expect(await fetched(`${main.url}/gbk`)).toContain("你好");
  expect(await fetched(`${main.url}/latin`)).toContain("<b>café</b>");
  expect(await fetched(`${main.url}/json`)).toContain('{"a_b": "<p>"}');
});

test.each([
  ["/bomb", /word\n+\[The page has over .*larger than 4 MB.*was cut here/],
  ["/endless", /a \n\[The page is larger than 4 MB/],
  ["/deep", /top\n+\[The page is nested over 500 deep/],
  ["/png", /is binary \(image\/png\)/],
  ["/bytes", /is binary/],
  ["/circle", /redirects in a circle/],
  ["/gone", /answered 404 Not Found.*No such page/s],
  ["/?to=file:///etc/passwd", /not followed/],
])("%s gives a clear result", async (path, expected) => {
  expect(await fetched(main.url + path)).toMatch(expected);
});

test("even in mode allow a private host asks: once for all its calls, and again after a redirect to another", async () => {
  const spelledOtherwise = `http://2130706433:${main.port}/json`;
  const { asked, results } = await answering(
    ["allow", "deny", "allow"],
    fetching(`${main.url}/latin`, spelledOtherwise, `${main.url}/gbk`),
    fetching(`${main.url}/?to=${other.url}/denied`),
    fetching(`${main.url}/?to=${other.url}/allowed`),
    fetching(`${other.url}/later`),
  );
  const redirect = expect.stringContaining(`redirects to ${other.host}`);
  expect(asked).toEqual([expect.stringContaining(main.host), redirect, redirect]);
  expect(results.join()).toMatch(/café.*a_b.*你好.*denied this call.*the other site.*the other site/s);
  expect(other.hits).toEqual(["/allowed", "/later"]);

  const denied = await answering(["deny"], fetching(`${other.url}/a`, `${other.url}/b`));
  expect([denied.asked.length, denied.results.length]).toEqual([1, 2]);
  // A call by hand was confirmed for its own host alone.
  expect(await fetched(`${main.url}/?to=${other.url}/by-hand`)).toMatch(/needs approval/);
  expect(other.hits).toHaveLength(2);
});

test("read-only sub-agents that want the same host share one question", async () => {
  const tasks = ["one", "two"];
  const replies = {
    go: [calling(...tasks.map((task) => ({ name: "delegate", args: { task, readOnly: true } })))],
    ...Object.fromEntries(tasks.map((task) => [task, [fetching(`${other.url}/${task}`)]])),
  };
  const { model, client } = product;
  const usual = model.answer;
  model.answer = (body) => replies[String(body.messages[1].content)].shift() ?? "done";
  const { runId: id } = await client.call("startRun", { body: { text: "go", sessionId: "new" } });
  let questions = 0;
  for await (const { action, toolCallId } of client.follow(id)) {
    if (action !== "ask") continue;
    questions++;
    await eventually(() => replies.one.length + replies.two.length).toBe(0);
    await client.call("answerApproval", { id, toolCallId, body: { decision: "allow" } });
  }
  model.answer = usual;
  expect([questions, other.hits.slice(-2).sort()]).toEqual([1, ["/one", "/two"]]);
});

test("over AG-UI, a call's second question is an interrupt too", async () => {
  product.model.script(fetching(`${main.url}/?to=${other.url}/agui`));
  const initialMessages = [{ id: "1", role: "user", content: "go" }];
  const agent = new HttpAgent({ url: `${product.url}/api/agui`, initialMessages });
  await agent.runAgent();
  for (const host of [main.host, other.host]) {
    expect(agent.pendingInterrupts).toMatchObject([{ metadata: { rule: { hosts: [host] } } }]);
    const interruptId = agent.pendingInterrupts[0].id;
    await agent.runAgent({ resume: [{ interruptId, status: "resolved", payload: { approved: true } }] });
  }
  expect(other.hits.at(-1)).toBe("/agui");
});

test("Coppice's API and a URL with a secret are refused, and a public page goes through the user's proxy", async () => {
  const api = `${product.url}/api/health`;
  const { results } = await answering(["allow", "allow"], fetching(api), fetching(`${main.url}/?to=${api}`));
  expect(results).toEqual(Array(2).fill(expect.stringContaining("Coppice's own API")));

  product.model.script(fetching(`http://site.test/?k=${encodeURIComponent(SECRET)}`, "http://site.test/page"));
  await ask(product, { text: "go" });
  expect(JSON.stringify(product.model.lastRequest.messages)).toMatch(/holds a secret.*by proxy/);
  expect(proxy.hits).toEqual(["http://site.test/page"]);
});
