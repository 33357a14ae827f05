import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** The schemas' descriptions are for OpenAPI. The page never reads them, and they would be in its first load. */
const withoutDescriptions: Plugin = {
  name: "without-descriptions",
  apply: "build",
  enforce: "pre",
  transform(code, id) {
    if (!id.includes("/packages/protocol/src/")) return undefined;
    return { code: code.replaceAll(/\.describe\(\s*"(?:[^"\\]|\\.)*",?\s*\)/g, ""), map: null };
  },
};

export default defineConfig({
  plugins: [withoutDescriptions, react()],
  server: {
    // The API checks that Origin and Host agree, so Host stays the page's own.
    proxy: {
      "^/(api|vendor)/": { target: process.env.COPPICE_API_URL ?? "http://127.0.0.1:4317", changeOrigin: false },
    },
  },
  build: { emptyOutDir: true, chunkSizeWarningLimit: 800 },
});
