import type { Tool } from "@coppice/agent";
import type { Workspace } from "@coppice/machine";
import { isToolOn, type RunSettings } from "@coppice/protocol";
import type { SessionState } from "@coppice/session";
import { deferringMany, type MaskedToolbox, type ToolCatalog } from "@coppice/tools";
import { watchingFiles } from "../checkpoints/artifacts.ts";
import type { RunCheckpoints } from "../checkpoints/run-checkpoints.ts";
import { bringingInstructions, readRootInstructions } from "./instruction-files.ts";
import type { AsSubagent } from "./parent.ts";
import { DEFAULT_SYSTEM_PROMPT, SUBAGENT_PROMPT } from "./system-prompt.ts";

/** Where a run works. */
export interface Workplace {
  workspace: Workspace;
  /** Absent for a run that leaves the files alone, and so has no tool that could change them. */
  checkpoints?: RunCheckpoints;
  subagent?: AsSubagent;
}

/** What a run's model is given beside the path. */
interface Equipment {
  tools: Tool[];
  /** The parts of the system prompt, each with where it came from. */
  instructions: { source: string; text: string }[];
}

export async function equip(
  { workspace, checkpoints, subagent }: Workplace,
  session: SessionState,
  settings: RunSettings,
  catalog: ToolCatalog,
  toolbox: MaskedToolbox,
  mayExist: (path: string) => boolean,
): Promise<Equipment> {
  const redact = (text: string): string => toolbox.redactor.redact(text);
  const available = checkpoints ? watchingFiles(toolbox, session, checkpoints) : subagent ? toolbox.tools : [];
  const tools = deferringMany(
    bringingInstructions(available, workspace, redact)
      .filter(({ name }) => isToolOn(settings, name))
      .map((tool) => ({ ...tool, description: settings.toolDescriptions?.[tool.name] ?? tool.description })),
  );

  const file = await readRootInstructions(workspace, mayExist);
  const agent = subagent?.agent;
  const parts = [
    settings.systemPrompt === undefined
      ? { source: "Built in", text: DEFAULT_SYSTEM_PROMPT }
      : { source: "This run's settings", text: settings.systemPrompt },
    ...catalog.instructionsFor(
      tools.map(({ name }) => name),
      session.header.owner,
    ),
    file && { source: file.path, text: redact(`The workspace's ${file.path} says:\n\n${file.text}`) },
    subagent && { source: "Built in, for a sub-agent", text: SUBAGENT_PROMPT },
    agent && { source: `The agent "${agent.name}"`, text: redact(agent.instructions) },
  ];
  return { tools, instructions: parts.flatMap((part) => (part?.text ? part : [])) };
}
