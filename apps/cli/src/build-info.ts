import { fileURLToPath } from "node:url";
import type { Build } from "@coppice/server";
import manifest from "../../../package.json" with { type: "json" };

export const build: Build = { version: manifest.version, pageFolder: fileURLToPath(new URL("web", import.meta.url)) };
