// What bare-sessions.mjs does, by pi's own session manager.
import { createInterface } from "node:readline";
import { SessionManager } from "@earendil-works/pi-coding-agent";

const [name, path] = process.argv.slice(2);
const work = { open: () => SessionManager.open(path).getEntries(), list: () => SessionManager.list(path, path) };

console.log("ready");
for await (const _ of createInterface({ input: process.stdin })) console.log((await work[name]()).length);
