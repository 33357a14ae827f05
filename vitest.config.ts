import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/{src,test}/**/*.test.ts"],
    setupFiles: ["scripts/seed-properties.ts"],
    // Most tests wait for a server that they started, so no core is kept free.
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // The default of one second would make each wait a test of the machine's speed.
    expect: { poll: { timeout: 30_000 } },
  },
});
