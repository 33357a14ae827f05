import fc from "fast-check";
import { expect, test } from "vitest";
import { fillVariables, McpSettings, secretsOf } from "../src/mcp/settings.ts";
import { mcpToolName } from "../src/mcp/tool-names.ts";

const part = fc.oneof(
  fc.string({ unit: fc.constantFrom("a", "_", ".", "中"), minLength: 1, maxLength: 4 }),
  fc.string({ minLength: 1, maxLength: 3 }).map((end) => "long".repeat(30) + end),
);

test("every tool of every server gets a safe name of its own", () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.tuple(part, part), { selector: String, minLength: 30 }), (pairs) => {
      const names = pairs.map(([server, tool]) => mcpToolName(server, tool));
      for (const name of names) expect(name).toMatch(/^mcp__[\w-]{1,59}$/);
      expect(new Set(names).size).toBe(pairs.length);
    }),
  );
});

test("keys count as secrets wherever they are given, and paths do not", () => {
  const written = McpSettings.parse({
    serverUrl: "https://example.com/mcp?k=k-1",
    args: ["--api-key", "k-2", "--token=k-3", "--root", "my-folder"],
    headers: { Authorization: `Bearer \${env:KEY}`, Accept: "application/json" },
    env: { ROOT: "/home/me/project", DATABASE: "postgres://me:k-5@db/shop" },
  });
  expect(new Set(secretsOf(fillVariables(written, { KEY: "k-4" }).settings))).toEqual(
    new Set(["k-1", "k-2", "k-3", "k-4", "Bearer k-4", "postgres://me:k-5@db/shop"]),
  );
});
