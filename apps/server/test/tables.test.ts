import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ask, raw, sessionOf, sharedProduct, textsOf } from "./support.ts";

const product = await sharedProduct({ demo: true });

async function sessionWith(path, content) {
  const { sessionId } = await product.client.call("createSession", { body: {} });
  await raw(product, `/api/sessions/${sessionId}/files/${path}`, { method: "PUT", body: content });
  return sessionId;
}

async function answerTo(sessionId, text) {
  await ask(product, { sessionId, text });
  return textsOf((await sessionOf(product, sessionId)).entries).at(-1);
}

describe("tables", { timeout: 120_000 }, () => {
  test("a preview has the first rows and the true count", async () => {
    const id = await sessionWith("many.csv", `n\n${"7\n".repeat(5000)}`);
    const preview = (path) => product.client.call("previewTable", { id, query: { path, limit: 2 } });
    expect(await preview("many.csv")).toEqual({
      columns: [{ name: "n", type: "BIGINT" }],
      rows: [[7], [7]],
      rowCount: 5000,
      isCut: true,
      notes: [],
    });
    await expect(preview("none.csv")).rejects.toMatchObject({ code: "not_found" });
    await expect(preview("../up.csv")).rejects.toMatchObject({ code: "forbidden" });
    await expect(preview("README.md")).rejects.toThrow("not a CSV");
  });

  test("the demo model ranks the sample, and runs a query", async () => {
    const id = await sessionWith("notes.txt", "no table");
    expect(await answerTo(id, "哪个类别卖得最好？")).toMatch(/`Plants` 卖得最好.*231\.00/s);
    expect(await answerTo(id, "query select 6 * 7")).toContain("\n42\n");
  });

  test("the demo model ranks an upload, and charts it with its text kept as text", async () => {
    const id = await sessionWith("mine.csv", "Kind;Revenue\n</script>;1,5\ntea;1,25\n</script>;2\n");
    expect(await answerTo(id, "Which category sells best?")).toMatch(
      /^`<\/script>` sells best.*3\.50.*decimal commas/s,
    );
    expect(await answerTo(id, "make a chart")).toContain("report.html");
    const { folder } = await product.client.call("sessionOverview", { id });
    expect(readFileSync(join(folder, "report.html"), "utf8")).toContain(String.raw`["\u003c/script>","tea"]`);
  });
});
