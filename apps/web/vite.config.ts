import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  server: {
    // The API checks that Origin and Host agree, so Host stays the page's own.
    proxy: {
      "^/(api|vendor)/": { target: process.env.COPPICE_API_URL ?? "http://127.0.0.1:4317", changeOrigin: false },
    },
  },
  build: { emptyOutDir: true, chunkSizeWarningLimit: 800 },
});
