import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, gzip } from "node:zlib";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** Descriptions of schemas and routes are for OpenAPI. The page never reads them, and they would be in its first load. */
const withoutDescriptions: Plugin = {
  name: "without-descriptions",
  apply: "build",
  enforce: "pre",
  transform(code, id) {
    if (!id.includes("/packages/protocol/src/")) return undefined;
    const bare = code.replaceAll(/\.describe\(\s*"(?:[^"\\]|\\.)*",?\s*\)/g, "");
    return {
      code: id.includes("/routes/") ? bare.replaceAll(/\bsummary:\s*"(?:[^"\\]|\\.)*",/g, "") : bare,
      map: null,
    };
  },
};

/** Writes `br/assets` and `gzip/assets`, which the server sends. Brotli at its best is too slow to do on request. */
const compressedCopies: Plugin = {
  name: "compressed-copies",
  async writeBundle({ dir = "" }, bundle) {
    const assets = Object.values(bundle).filter(({ fileName }) => /^assets\/.*\.(js|css)$/.test(fileName));
    const writes = Object.entries({ br: brotliCompress, gzip }).flatMap(([encoding, compress]) =>
      assets.map(async (asset) => {
        const path = join(dir, encoding, asset.fileName);
        await mkdir(dirname(path), { recursive: true });
        await writeFile(path, await promisify(compress)(asset.type === "chunk" ? asset.code : asset.source));
      }),
    );
    await Promise.all(writes);
  },
};

export default defineConfig({
  plugins: [withoutDescriptions, react(), compressedCopies],
  server: {
    // The API checks that Origin and Host agree, so Host stays the page's own.
    proxy: {
      "^/(api|vendor)/": { target: process.env.COPPICE_API_URL ?? "http://127.0.0.1:4317", changeOrigin: false },
    },
  },
  build: { emptyOutDir: true, chunkSizeWarningLimit: 900 },
});
