import { type Finding, isPrompt, messageIn, quoted, textOf, upFrom } from "@coppice/protocol";
import { sentencesOf } from "./prose.ts";
import { fieldOf, partsOf, wordsOf } from "./request-parts.ts";
import { instructionOf, type Reply, type Trace } from "./trace.ts";

const FORBIDS =
  /\b(?:do not|don['’]t|never|avoid|must not|without|no need to|refrain from)\b|不要|不用|禁止|不得|别|无需/i;
const FROM_MEMORY =
  /\b(?:answer|reply|respond|work)\b.{0,40}\b(?:from (?:memory|your own knowledge)|in your head)|\b(?:use|call) no tools|^no tools\b|凭记忆|心算/i;
const ANY_TOOL =
  /\b(?:use|using|call|calling|invoke|invoking|run|running|without|avoid) (?:any |the |your |a |this )?(?:tools?|functions?)\b(?! (?:names?|results?|to)\b)|(?:使用|调用|用)(?:任何)?工具/i;
/** A rule with one of these words limits how tools are used, and does not forbid them. */
const QUALIFIED =
  /\b(?:when|if|instead|that|which|before|until|to (?!use|call)\w+)\b|\b(?:not|never|n['’]t)\b.*\bwithout\b/i;

function ruleAgainstTools(text: string, toolNames: readonly string[]): string | undefined {
  return sentencesOf(text).find((sentence) => {
    const at = sentence.search(FORBIDS);
    if (at < 0) return FROM_MEMORY.test(sentence);
    const rule = sentence.slice(at);
    const used = /^\S+ (?:not )?(?:use|call|using|calling) (?:the )?`?([\w-]+)/i.exec(rule)?.[1] ?? "";
    return !QUALIFIED.test(rule) && (ANY_TOOL.test(rule) || toolNames.includes(used));
  });
}

/** The prompt that a reply answers, unless a tool result came between them, in this run or in the one it continues. */
function promptAnsweredWithoutTools({ entries }: Trace, { entryId }: Reply): string | undefined {
  for (const entry of upFrom(entries, entryId)) {
    const message = messageIn(entry);
    if (message?.role === "toolResult") return undefined;
    if (entry.parentId === null || isPrompt(entry)) return message ? textOf(message) : "";
  }
  return undefined;
}

function causesOf(trace: Trace, answer: Reply, prompt: string): string[] {
  const { settings, toolsOff = [], recorded } = trace;
  const request = trace.requests?.at(-1);
  const parts = request && partsOf(request);
  const names = (parts?.tools ?? []).map((tool) => String(fieldOf(fieldOf(tool, "function") ?? tool, "name")));
  const system = parts
    ? wordsOf(parts.system)
    : (settings?.systemPrompt ?? instructionOf(trace, answer, "systemPrompt"));
  const texts = [
    ["The system prompt", system ?? ""],
    ["The message", prompt],
    ...Object.entries(settings?.toolDescriptions ?? {}).map(([name, text]) => [`The description of ${name}`, text]),
  ];
  const causes = texts.flatMap(([where, text = ""]) => {
    const rule = ruleAgainstTools(text, names);
    return rule ? `${where} says ${quoted(rule)}. Try without that.` : [];
  });
  if (toolsOff.length)
    causes.push(`${toolsOff.join(", ")} ${toolsOff.length > 1 ? "were" : "was"} off. Switch on what the task needs.`);
  if (recorded && !instructionOf(trace, answer, "tools")?.length) causes.push("The agent offered it none.");
  const choice = request?.body.tool_choice;
  if ((fieldOf(choice, "type") ?? choice) === "none") causes.push('The request set tool_choice to "none".');
  return causes;
}

export function noToolCall(trace: Trace): Finding[] {
  const { answer, steps } = trace;
  const prompt = answer && !steps.length ? promptAnsweredWithoutTools(trace, answer) : undefined;
  if (!answer || prompt === undefined) return [];
  const message = ["The model answered without calling a tool.", ...causesOf(trace, answer, prompt)].join(" ");
  return [{ kind: "no_tool_call", severity: "note", seq: answer.seq, entryId: answer.entryId, message }];
}
