import { createHash } from "node:crypto";
import { parseJson } from "@coppice/protocol";
import { ACCIDENT, damaged, FUZZ_TIMEOUT_MS, fuzzRuns, mutatedRecords } from "@coppice/testing";
import fc from "fast-check";
import { strFromU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { eventfulSession } from "../sharing-support.ts";
import { raw, sharedProduct } from "../support.ts";
import { expectReadable } from "./usable.ts";

const MANIFEST = "coppice-bundle.json";

const product = await sharedProduct();

test("whatever was done to a bundle, it comes in whole or not at all", { timeout: FUZZ_TIMEOUT_MS }, async () => {
  const { client } = product;
  const { id } = await eventfulSession(product);
  const zip = new Uint8Array(
    await (await fetch(`${product.url}/api/sessions/${id}/export?format=bundle`)).arrayBuffer(),
  );
  const parts = unzipSync(zip);
  const listed = async () => (await client.call("listSessions", {})).sessions.map((session) => session.id);
  const before = await listed();

  // The manifest is made to agree, or no change would get past its hashes.
  const withPart = (name: string, bytes: Buffer) => {
    const manifest = JSON.parse(strFromU8(parts[MANIFEST]));
    manifest.sha256[name] = createHash("sha256").update(bytes).digest("hex");
    return zipSync({ ...parts, [MANIFEST]: Buffer.from(JSON.stringify(manifest)), [name]: bytes }, { level: 0 });
  };
  const changed = Object.keys(parts)
    .filter((name) => !name.startsWith("objects/"))
    .map((name) => {
      const text = strFromU8(parts[name]).trim();
      const records = (name === MANIFEST ? [text] : text.split("\n")).map(parseJson);
      return damaged(mutatedRecords(records).map((lines) => lines.join("\n"))).map((bytes) => ({ name, bytes }));
    });
  const flipped = fc.record({ at: fc.noBias(fc.nat(zip.length - 1)), byte: fc.nat(255) });

  await fc.assert(
    fc.asyncProperty(fc.oneof(flipped, ...changed), async (change) => {
      const body = Buffer.from(
        "name" in change ? withPart(change.name, change.bytes) : zip.with(change.at, change.byte),
      );
      const { status, text, error } = await raw(product, "/api/sessions/import", { body });
      expect(text).not.toMatch(ACCIDENT);
      expect(status, text).toBeLessThan(500);
      for (const session of error ? [] : JSON.parse(text).sessions) {
        await expectReadable(product, session.id);
        await client.call("deleteSession", { id: session.id });
      }
      expect([await listed(), product.server?.stderr]).toEqual([before, ""]);
    }),
    fuzzRuns(8),
  );
});
