import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { MAX_UPLOAD_BYTES } from "@coppice/protocol";
import { calling, type Product } from "@coppice/testing";
import { expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { ask, lastSent, ownProduct, raw, sharedProduct, startPausedRun, take } from "./support.ts";

const product = await sharedProduct({ files: { ".gitignore": "private/\n", ".git/config": "", "old.html": "" } });

const newSession = async (on = product) => (await on.client.call("createSession", { body: {} })).sessionId;
const upload = (id: string, path: string, content: string | Uint8Array<ArrayBuffer> = "x") =>
  product.client.call("uploadFile", { id, path, file: new Blob([content]) });
const read = (id: string, path: string, download?: "1") =>
  fetch(product.client.url("readFile", { id, path, query: { download } }));
const write = (path: string, content = "x") => ({ name: "write_file", args: { path, content } });

function draftsOf({ home }: Product) {
  const folder = join(home, "sessions/.uploads");
  return existsSync(folder) ? readdirSync(folder) : [];
}

function beginUpload(on: Product, id: string, path: string, length: number) {
  const url = on.client.url("uploadFile", { id, path });
  const sending = request(url, { method: "PUT", headers: { "content-length": length }, agent: false });
  sending.on("error", () => undefined).write("the beginning");
  return sending;
}

test("an upload comes back byte for byte, is listed even if ignored, and is recorded", async () => {
  const id = await newSession();
  const bytes = Uint8Array.from({ length: 300_000 }, (_, index) => index % 251);
  const path = 'private/销售 "50%" #1?\n.bin';
  await upload(id, path, "earlier");
  await upload(id, path, bytes);
  await upload(id, "empty", "");

  const response = await read(id, path, "1");
  expect(Buffer.from(await response.arrayBuffer()).equals(bytes)).toBe(true);
  expect(response.headers.get("content-disposition")).toMatch(/^attachment;.*UTF-8''%E9%94%80%E5%94%AE/);
  expect(response.headers.get("content-security-policy")).toMatch(/^sandbox;/);
  expect(await (await read(id, "empty")).text()).toBe("");
  const { files } = await product.client.call("listFiles", { id });
  expect(files.filter((file) => /^(private|\.git)\//.test(file.path))).toMatchObject([{ path, size: 300_000 }]);
  const lastRecord = readFileSync(product.logPath(id), "utf8").trimEnd().split("\n").at(-1) ?? "";
  expect(JSON.parse(lastRecord)).toMatchObject({
    type: "upload",
    path: "empty",
    size: 0,
    timestamp: expect.any(String),
  });
});

test("no path leads out, into the home's own files or, for writing, into .git", async () => {
  const id = await newSession();
  symlinkSync(product.home, join(product.folder, "out"));
  for (const [method, path, status] of [
    ["PUT", "..%2Fplanted", 403],
    ["PUT", "out/planted", 403],
    ["PUT", ".git/config", 403],
    ["PUT", "old.html/below", 400],
    ["PUT", "folder/", 400],
    ["PUT", "nul%00", 400],
    ["GET", `out/sessions/${id}.jsonl`, 403],
    ["GET", ".git", 400],
    ["GET", "missing.txt", 404],
  ] as const) {
    const body = method === "PUT" ? "x" : undefined;
    expect((await raw(product, `/api/sessions/${id}/files/${path}`, { method, body })).status, path).toBe(status);
  }

  const inHome = await product.client.call("createSession", { body: { workspace: product.home } });
  expect((await product.client.call("listFiles", { id: inHome.sessionId })).files).toEqual([]);
  expect((await read(inHome.sessionId, `sessions/${id}.jsonl`)).status).toBe(403);
});

test("an upload that declares too much is refused before it is sent", async () => {
  const sending = beginUpload(product, await newSession(), "huge/file", MAX_UPLOAD_BYTES + 1);
  const [response] = await once(sending, "response");
  sending.destroy();
  expect(response.statusCode).toBe(413);
  expect(existsSync(join(product.folder, "huge"))).toBe(false);
});

test("an upload that is cut off, by its sender or by a crash, leaves nothing behind", async () => {
  const own = await ownProduct({ files: { "kept.txt": "kept" } });
  const id = await newSession(own);
  const sendings = ["new/folder/file", "kept.txt"].map((path) => beginUpload(own, id, path, 1000));
  await expect.poll(() => draftsOf(own)).toHaveLength(2);
  sendings[0]?.destroy();
  await expect.poll(() => draftsOf(own)).toHaveLength(1);
  await own.restart();
  await expect.poll(() => draftsOf(own)).toEqual([]);
  expect(readdirSync(own.folder)).toEqual(["kept.txt"]);
  expect(statSync(join(own.folder, "kept.txt")).size).toBe(4);
  expect(readFileSync(own.logPath(id), "utf8")).not.toContain('"upload"');
});

test("the model is told of an upload once on each path, and the user's text stays as typed", async () => {
  const sessionId = await newSession();
  const mentions = () => JSON.stringify(lastSent(product)).split("notes.txt").length - 1;
  await upload(sessionId, "notes.txt");
  const { messages } = await ask(product, { sessionId, text: "first" });
  expect(messages[0]).toMatchObject({ content: [{ text: "first" }], uploads: [{ path: "notes.txt", size: 1 }] });
  await ask(product, { sessionId, text: "second" });
  expect(mentions()).toBe(1);

  await ask(product, { sessionId, text: "first, edited", parentId: null });
  expect(mentions()).toBe(1);
  await upload(sessionId, "notes.txt", "newer");
  await ask(product, { sessionId, text: "again" });
  expect(mentions()).toBe(2);
});

test("a table is described to the model, and a file that is not what its name says is kept, with the cause", async () => {
  const sessionId = await newSession();
  await upload(sessionId, "prices.csv", "\uFEFFRegion;Price\r\nnorth;1,5\r\nsouth;2,25\r\n");
  const { uploads } = await upload(sessionId, "broken.xlsx", "no workbook");
  expect(uploads).toMatchObject([{ size: 11, note: expect.stringContaining("Cannot read broken.xlsx as a workbook") }]);
  await ask(product, { sessionId, text: "sum it" });
  expect(JSON.stringify(lastSent(product))).toMatch(/prices\.csv.*2 rows.*Region.*VARCHAR.*Price.*decimal commas/);
}, 30_000);

test("a workbook is read where it lies, also after a new version and after undoing that", async () => {
  const id = await newSession();
  const uploadBook = async (amount: number) => {
    const sheets = ["Orders", "Returns"].map((sheet, index) => ({ sheet, data: [["amount"], [amount + index]] }));
    return upload(id, "shop.xlsx", new Uint8Array(await writeWorkbook(sheets).toBuffer()));
  };
  const preview = (sheet?: string) => product.client.call("previewTable", { id, query: { path: "shop.xlsx", sheet } });
  await uploadBook(10);
  expect(await preview()).toMatchObject({ rows: [[10]], sheet: "Orders", sheets: ["Orders", "Returns"] });

  const { uploads, undo } = await uploadBook(20);
  expect(uploads).toMatchObject([{ path: "shop.xlsx", note: expect.stringContaining("'Orders', 'Returns'") }]);
  expect(await preview("Returns")).toMatchObject({ rows: [[21]], sheet: "Returns" });

  const chosen = await product.client.call("restore", {
    id,
    body: { undo, paths: ["shop.xlsx", "old.html"], dryRun: true },
  });
  expect(chosen.files.map(({ path }) => path)).toEqual(["shop.xlsx"]);
  await product.client.call("restore", { id, body: { undo } });
  expect(await preview("Returns")).toMatchObject({ rows: [[11]] });
}, 60_000);

test("a steering message brings the uploads made during its run", async () => {
  const { sessionId, runId, pause, stream } = await startPausedRun(product);
  await upload(sessionId, "late.txt");
  await product.client.call("steerRun", { id: runId, body: { text: "use this" } });
  pause.resume();
  await take(stream);
  expect(JSON.stringify(lastSent(product)?.at(-1))).toMatch(/late\.txt.*use this/);
});

test("a result's artifacts are what that call wrote, but for ignored files and uploads", async () => {
  const sessionId = await newSession();
  product.model.script(
    calling(write("a b/#1.html", "<p>one")),
    async (reply) => {
      await upload(sessionId, "uploaded.png");
      calling(write("code.ts"), write("private/hidden.html"), write("sums.CSV"))(reply);
    },
    "Done.",
  );
  const { messages } = await ask(product, { sessionId, text: "go" });
  const found = messages.flatMap((message) => (message.role === "toolResult" ? [message.details?.artifacts] : []));
  expect(found).toMatchObject([[{ name: "a b/#1.html", size: 6 }], undefined, undefined, [{ name: "sums.CSV" }]]);
  expect(await (await fetch(product.url + found[0]?.[0]?.url)).text()).toBe("<p>one");
});
