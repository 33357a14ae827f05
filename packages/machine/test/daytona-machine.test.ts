import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DaytonaServer } from "@coppice/testing";
import { afterAll, onTestFinished } from "vitest";
import { startDaytona } from "./daytona-support.ts";
import { machineSuite } from "./machine-suite.ts";

// One root for all sandboxes, so that the programs are sent once.
const root = realpathSync(mkdtempSync(join(tmpdir(), "coppice-root-")));
afterAll(() => rmSync(root, { recursive: true, force: true }));

machineSuite(
  async (setup) => {
    const daytona = Object.assign(await DaytonaServer.start(), { changeMs: 0 });
    onTestFinished(async () => {
      await daytona.close();
      rmSync(`${root}/coppice-remote/sessions`, { recursive: true, force: true });
    });
    return startDaytona(daytona, { root }, setup);
  },
  { hasOwnFolders: false },
);
