import { ensureBuilt, root } from "./ensure.mjs";

ensureBuilt();
process.env.COPPICE_HOME ||= root;
// npm moves to the checkout, but a folder given after `--` is meant from where the user stands.
process.chdir(process.env.INIT_CWD ?? root);
process.argv.splice(2, 0, "serve");
await import("../dist/cli.js");

// npm passes a signal to its shell alone, and some shells then die without passing it on.
const shell = process.ppid;
const stopIfOrphaned = () => process.ppid !== shell && process.kill(process.pid, "SIGTERM");
if (process.env.npm_lifecycle_event === "start") setInterval(stopIfOrphaned, 500).unref();
