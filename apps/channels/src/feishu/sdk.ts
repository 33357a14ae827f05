import { createRequire } from "node:module";
import { workerData } from "node:worker_threads";
import type * as Sdk from "@larksuiteoapi/node-sdk";

/** An optional install, which the server has found. */
export const sdk: typeof Sdk = createRequire(import.meta.url)(workerData.sdkFile);
