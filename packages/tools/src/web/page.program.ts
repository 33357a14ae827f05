// A thread for one page, since a page can be made to take any time and memory.
import { parentPort, workerData } from "node:worker_threads";
import { markdownOf } from "./page-markdown.ts";

parentPort?.postMessage(markdownOf(workerData));
