import { expect, test } from "vitest";
import { CoppiceError, writing } from "../src/errors.ts";

test("a write that fails for want of the database may be tried again, unlike one that the disk refuses", async () => {
  const codeOf = (error: Error) => writing("f", () => Promise.reject(error)).catch(({ code }) => code);
  expect(await codeOf(new CoppiceError("unavailable", "Away."))).toBe("unavailable");
  expect(await codeOf(new Error("Broken."))).toBe("storage_failed");
});
