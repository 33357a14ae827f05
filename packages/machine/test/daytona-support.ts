import { DAYTONA_KEY, type DaytonaServer } from "@coppice/testing";
import { onTestFinished } from "vitest";
import { DaytonaMachine, type DaytonaMachineOptions } from "../src/daytona/index.ts";
import { OptionalInstalls } from "../src/index.ts";
import type { MachineSetup } from "./machine-suite/fixtures.ts";
import { remoteParts } from "./remote-support.ts";

type Options = Partial<DaytonaMachineOptions> & { origin?: string; idleSeconds?: number };

export function startDaytona(daytona: DaytonaServer, given: Options = {}, setup?: MachineSetup) {
  const { options, store, top, home } = remoteParts(setup);
  const { origin = "test", idleSeconds = 600, ...more } = given;
  const usual = options.setup();
  const machine = new DaytonaMachine(store, {
    ...{ ...options, root: "~", apiUrl: daytona.settings.apiUrl, apiKey: DAYTONA_KEY },
    setup: () => ({ ...usual, origin, sandbox: { ...usual.sandbox, idleSeconds } }),
    installs: new OptionalInstalls(home),
    installationId: async () => "ours",
    hasSession: async () => true,
    ...more,
  });
  onTestFinished(() => machine.close());
  return { machine, top };
}
