// What every Machine must do, checked through its interface alone. `local-machine.test.ts` shows how to run it.

import { describeCommands } from "./machine-suite/commands.ts";
import { describeConfinement } from "./machine-suite/confinement.ts";
import { describeFiles } from "./machine-suite/files.ts";
import { fixturesOf, type Start } from "./machine-suite/fixtures.ts";
import { describeSnapshots } from "./machine-suite/snapshots.ts";
import { describeWorkspaces } from "./machine-suite/workspaces.ts";

/** Without `hasOwnFolders`, the machine lets no user name a folder, and a session's whole disk goes with it. */
export function machineSuite(start: Start, { hasOwnFolders = true } = {}) {
  const fixtures = fixturesOf(start, hasOwnFolders);
  describeWorkspaces(fixtures);
  describeFiles(fixtures);
  describeConfinement(fixtures);
  describeCommands(fixtures);
  describeSnapshots(fixtures);
}
