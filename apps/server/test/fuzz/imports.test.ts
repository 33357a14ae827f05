import { ACCIDENT, damaged, FUZZ_TIMEOUT_MS, fuzzRuns, mutatedRecords } from "@coppice/testing";
import fc from "fast-check";
import { zipSync } from "fflate";
import { afterEach, describe, expect, test } from "vitest";
import { raw, sessionOf, sharedProduct } from "../support.ts";
import { SAMPLES } from "./samples.ts";
import { expectUsable, recordedSession } from "./usable.ts";

const product = await sharedProduct();
const { log } = await recordedSession(product);

afterEach(() => expect(product.server?.stderr).toBe(""));

async function expectResultOrClearError(body: Buffer) {
  const { status, text, error } = await raw(product, "/api/sessions/import", { body });
  expect(text).not.toMatch(ACCIDENT);
  if (error) return void expect([400, 409, 413]).toContain(status);
  for (const { id } of JSON.parse(text).sessions) {
    await expectUsable(product, id, { isImported: true });
    await product.client.call("deleteSession", { id });
  }
}

describe.each([{ format: "coppice", records: log, write: (lines) => lines.join("\n") }, ...SAMPLES])(
  "$format",
  ({ format, records, write }) => {
    const clean = write(records.map((record) => JSON.stringify(record)));

    test("is read alike with CR for its line ends, and in UTF-16", async () => {
      const readings = [];
      for (const body of [clean, clean.replaceAll("\n", "\r"), Buffer.from(`\ufeff${clean}`, "utf16le")]) {
        const { sessions, ...report } = JSON.parse((await raw(product, "/api/sessions/import", { body })).text);
        readings.push({ ...report, messages: (await sessionOf(product, sessions[0].id)).messages });
        await product.client.call("deleteSession", { id: sessions[0].id });
      }
      expect(readings[0]).toMatchObject({ format, counts: { imported: 1, failed: 0 } });
      expect(readings.slice(1)).toEqual([readings[0], readings[0]]);
    });

    test("gives a session that works, or a clear error, whatever was done to it", {
      timeout: FUZZ_TIMEOUT_MS,
    }, async () => {
      const files = damaged(mutatedRecords(records).map(write));
      await fc.assert(fc.asyncProperty(files, expectResultOrClearError), fuzzRuns(15));
    });
  },
);

test("a damaged zip gives sessions that work, or a clear error", { timeout: FUZZ_TIMEOUT_MS }, async () => {
  const conversations = Buffer.from(JSON.stringify(SAMPLES.find(({ format }) => format === "chatgpt")?.records));
  const zip = zipSync(
    { "conversations.json": conversations, "file-1.png": Buffer.from("iVBORw0KGgo=", "base64") },
    { mtime: "2026-03-01" },
  );
  const zips = fc.tuple(fc.noBias(fc.nat(zip.length - 1)), fc.nat(255)).map(([at, byte]) => zip.with(at, byte));
  await fc.assert(fc.asyncProperty(damaged(zips), expectResultOrClearError), fuzzRuns(15));
});
