import * as z from "zod";
import { MachineInfo, MachineReport, MachineSettings } from "../machines.ts";
import { Ok, type Route } from "./route.ts";

export const machineRoutes = {
  listMachines: {
    method: "GET",
    path: "/api/machines",
    access: "user",
    summary: "The machines that a session can be on, beside the server's own.",
    response: z.object({ machines: z.array(MachineInfo) }),
  },
  testMachine: {
    method: "POST",
    path: "/api/machines/test",
    access: "administrator",
    summary: "Connects to a machine, and says what it lacks. Stores no setting.",
    body: MachineSettings,
    response: MachineReport,
  },
  addMachine: {
    method: "PUT",
    path: "/api/machines/:name",
    access: "administrator",
    summary: "Adds or replaces a machine.",
    body: MachineSettings,
    response: Ok,
  },
  removeMachine: {
    method: "DELETE",
    path: "/api/machines/:name",
    access: "administrator",
    summary: "Forgets a machine. Its sessions can still be read, and go on once a machine has that name again.",
    response: Ok,
  },
} as const satisfies Record<string, Route>;
