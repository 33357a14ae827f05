import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/{src,test}/**/*.test.ts"],
    setupFiles: ["scripts/seed-properties.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
