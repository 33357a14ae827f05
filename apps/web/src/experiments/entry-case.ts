// Where a trial starts in order to try an entry again.
import {
  messageIn,
  type NewKeptCase,
  previewOf,
  type Recorded,
  type SettingsChange,
  textOf,
  treeNodeOf,
} from "@coppice/protocol";
import { client } from "../data/api.ts";
import { titleOf } from "../data/node-text.ts";
import { changeOf, differingNames, formOf } from "../data/settings-form.ts";
import type { TreeIndex } from "../data/tree-index.ts";

export interface Start {
  /** In words, what is tried. */
  label: string;
  testCase: Omit<NewKeptCase, "graders">;
  /** What the run had changed, which a trial from before it would not inherit. */
  settings: SettingsChange;
}

/** The task that a recorded agent was started with. */
export interface AgentTask {
  entryId: string;
  text: string;
  recorded?: Recorded;
}

export interface EntryCases {
  /** The usual one first. */
  starts: Start[];
  isRecorded?: boolean;
  /** Absent after a conversation's first task, since a command can only begin one. */
  agentTask?: AgentTask;
  model?: string;
  systemPrompt?: string;
}

/** A model cannot go on while a call of its last reply has no result. */
function lastResultFrom(tree: TreeIndex, id: string): string {
  const next = tree.childrenOf(id).find(({ kind }) => kind === "toolResult");
  return next ? lastResultFrom(tree, next.id) : id;
}

/** With `wantsTask`, the first start offered for an answer is the task that led to it. */
export async function casesAt(
  sessionId: string,
  entryId: string,
  tree: TreeIndex,
  wantsTask: boolean,
): Promise<EntryCases> {
  const pageTo = (to: string, limit = 1) => client.call("sessionPath", { id: sessionId, query: { to, limit } });
  const { entries, settings, isRecorded, runs } = await pageTo(entryId, 1000);
  const nodes = entries.map(treeNodeOf);
  const [node, prompt] = [nodes.at(-1), nodes.findLast(({ kind }) => kind === "user")];
  if (!node) throw new Error("This node is no longer in the session.");
  const message = messageIn(entries.find(({ id }) => id === prompt?.id));
  const task = prompt?.preview || "A message";

  const settingsAt = async (id: string | null) => formOf(id ? (await pageTo(id)).settings : {});

  async function startAt(label: string, name: string, parentId: string | null, text?: string): Promise<Start> {
    const change = changeOf(formOf(settings));
    const differing = differingNames(formOf(settings), await settingsAt(parentId)).map((each) => [each, change[each]]);
    const testCase = { name: previewOf(name, 80), sessionId, parentId, text };
    return { label, testCase, settings: Object.fromEntries(differing) };
  }

  const starts: Promise<Start>[] = [];
  if (prompt && message?.role === "user") {
    // A case's text cannot carry images, uploads, a recorded request or the settings that it was sent with.
    const isText =
      !isRecorded &&
      !message.uploads &&
      message.content.every(({ type }) => type === "text") &&
      !differingNames(await settingsAt(prompt.id), await settingsAt(prompt.parentId)).length;
    const label = `${isRecorded ? "The agent's request with" : "The whole task, from"} ${titleOf(prompt)}`;
    starts.push(isText ? startAt(label, task, prompt.parentId, textOf(message)) : startAt(label, task, prompt.id));
  }
  const isReply = node.kind === "answer" || node.kind === "toolCalls";
  const from = isReply ? node.parentId : node.kind === "toolResult" ? lastResultFrom(tree, node.id) : node.id;
  if (from && from !== prompt?.id && node.kind !== "verdict") {
    const place = node.kind === "answer" ? "the answer" : (!isReply && node.toolName) || titleOf(node);
    const label = `${isReply ? "From just before" : "On from"} ${place}`;
    const step = startAt(label, `${previewOf(task, 40)}, ${isReply ? "before" : "after"} ${place}`, from);
    // A recorded agent's trial is one request, so only this one gives the same reply.
    if (node.kind === "answer" && wantsTask && !isRecorded) starts.push(step);
    else starts.unshift(step);
  }
  if (!starts.length) throw new Error("No message comes before this node, so there is nothing to try again.");
  const model = settings.model ?? (isRecorded ? runs.at(-1)?.model : undefined);
  const recorded = runs.findLast((run) => run.recorded?.command)?.recorded;
  const beginsRecording = isRecorded && prompt?.parentId === null && message;
  const agentTask = beginsRecording ? { entryId: prompt.id, text: textOf(message), recorded } : undefined;
  return { starts: await Promise.all(starts), isRecorded, agentTask, model, systemPrompt: settings.systemPrompt };
}
