import type { MachineReport } from "@coppice/protocol";
import type { MachineFacts } from "./link.ts";

const WITHOUT: Record<MachineFacts["lacks"][number], string> = {
  bash: "It has no bash, so no command can run.",
  rg: "It has no ripgrep, and the server's does not fit its system, so files cannot be searched. Install `rg` there.",
  git: "It has no git, so an agent cannot use that.",
  python3: "It has no python3, so an agent cannot use that, as for a chart.",
};

export function reportOf({ platform, arch, node, sandbox, lacks }: MachineFacts): MachineReport {
  const { works, problem = "", advice = "" } = sandbox;
  const noSandbox =
    `${problem} Commands have all the rights of the account there, and each asks first. ${advice}`.trim();
  return {
    system: `${platform} ${arch}, Node.js ${node}, ${works ? "with" : "no"} sandbox`,
    lacks: [...(works ? [] : [noSandbox]), ...lacks.map((name) => WITHOUT[name])],
  };
}
