import { rmSync } from "node:fs";
import { requireSshServer, type SshServer, startSshServer } from "@coppice/testing";
import { afterAll, beforeEach, onTestFinished } from "vitest";
import { launchOverSsh } from "../src/remote/index.ts";
import { machineSuite } from "./machine-suite.ts";
import { startRemote } from "./remote-support.ts";

let ssh: SshServer;
beforeEach(async (context) => {
  requireSshServer(context);
  ssh ??= await startSshServer();
});
afterAll(() => ssh?.stop());

machineSuite(async (setup) => {
  // One root, so that the programs are sent once.
  const { root } = ssh.settings;
  onTestFinished(() => rmSync(`${root}/coppice-remote/sessions`, { recursive: true, force: true }));
  return startRemote(setup, { root, launch: async (args) => launchOverSsh(ssh.settings, args, process.env) });
});
