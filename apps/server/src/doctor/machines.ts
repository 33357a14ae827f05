import { readMachines } from "@coppice/features";
import { FileCheckpointStore } from "@coppice/machine";
import { type MachineSettings, messageOf } from "@coppice/protocol";
import { FileStore } from "@coppice/store";
import { Secrets } from "@coppice/tools";
import type { Config } from "../home/config.ts";
import type { Verdict } from "./doctor.ts";

async function machinesOf({ home, file, databaseUrl }: Config): Promise<Map<string, MachineSettings>> {
  if (!databaseUrl) return readMachines(FileStore.documentsIn(home.sessions), file.machines);
  const { Database, PostgresStore } = await import("@coppice/store/postgres");
  // Opening an outdated database would migrate it, and the doctor must change nothing.
  if (!(await Database.isUpToDate(databaseUrl))) return new Map(Object.entries(file.machines));
  const database = await Database.open(databaseUrl);
  return readMachines(new PostgresStore(database).documents, file.machines).finally(() => database.close());
}

function checkDaytona({ home, variables }: Config): Verdict {
  if (!variables.DAYTONA_API_KEY) return { state: "failed", finding: "DAYTONA_API_KEY is not set." };
  try {
    home.optionalInstalls.find("daytona");
  } catch (error) {
    return { state: "failed", finding: messageOf(error) };
  }
  return { state: "ok", finding: "Not tried, since a sandbox costs money. Test it on the page, under Machines." };
}

async function checkMachine(config: Config, name: string, settings: MachineSettings): Promise<Verdict> {
  if (settings.type === "daytona") return checkDaytona(config);
  const { makeSshMachine } = await import("../other-machines.ts");
  const secrets = new Secrets(config.secrets);
  const parts = {
    ...{ config, states: new FileCheckpointStore(config.home.checkpoints), origin: "doctor" },
    ...{ apiPort: () => config.port, startingFiles: () => ({}) },
    holdsKey: (text: string) => secrets.redact(text) !== text,
  };
  const machine = makeSshMachine(parts, name, settings, () => undefined);
  try {
    const { system, lacks } = await machine.test();
    if (name === config.machine && config.workspace) await machine.resolveFolder(config.workspace);
    return { state: lacks.length ? "warning" : "ok", finding: [system, ...lacks].join("\n") };
  } catch (error) {
    return { state: "failed", finding: messageOf(error) };
  } finally {
    await machine.close();
  }
}

/** Connects to each SSH machine. */
export async function checkMachines(config: Config): Promise<Record<string, Verdict | Promise<Verdict>>> {
  // The database has a check of its own.
  const machines = await machinesOf(config).catch(() => new Map(Object.entries(config.file.machines)));
  const verdicts = [...machines].map(([name, settings]) => [`machine ${name}`, checkMachine(config, name, settings)]);
  const finding = `COPPICE_MACHINE names "${config.machine}", which is neither in coppice.json nor added on the page.`;
  const isUnknown = config.machine !== undefined && !machines.has(config.machine);
  return { ...Object.fromEntries(verdicts), ...(isUnknown && { machine: { state: "failed", finding } }) };
}
