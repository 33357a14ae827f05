import type { ModelRequest } from "@coppice/agent";
import { type AgentMessage, type ToolResultMessage, textOf, toolCallsOf } from "@coppice/protocol";
import { isNote } from "./conversation.ts";
import { code, codeBlock, codeList } from "./markdown.ts";
import { answerFromMemory } from "./memory.ts";
import type { Rule, Say, Script, Turn } from "./rule.ts";
import { RULES, USE_TOOL } from "./rules.ts";
import { stopsInside } from "./side-requests.ts";
import { taskIn } from "./task.ts";
import { TROUBLE_RULES } from "./trouble.ts";

function introduction(say: Say): string {
  const apology = say(
    "I am the demo model: a short table of rules, not a language model. The tools that I call are real, though. I understand only prompts like these:",
    "我是演示模型，只有一张简短的规则表，不是语言模型。不过我调用的工具是真的。我只听得懂这样的话：",
  );
  const howToConnect = say(
    "For a real model, choose **Connect a model** on the page. Or set `MODEL_NAME` and `OPENAI_API_KEY`, or `OPENAI_BASE_URL` for a local server.",
    "要连接真正的模型，请在页面上选择 **Connect a model**，或者设置 `MODEL_NAME` 和 `OPENAI_API_KEY`；本地服务则设置 `OPENAI_BASE_URL`。",
  );
  const trouble = say("Or have me go wrong, and find it in the timeline:", "也可以让我故意出错，再到时间线里找出来：");
  const examples = (rules: Rule[]): string => codeList(rules.map(({ example }) => say(...example)));
  return [apology, examples([...RULES, USE_TOOL]), trouble, examples(TROUBLE_RULES), howToConnect].join("\n\n");
}

/** The results of each turn that called tools. */
function resultsByTurn(messages: readonly AgentMessage[]): ToolResultMessage[][] {
  const turns: ToolResultMessage[][] = [];
  for (const message of messages) {
    if (toolCallsOf(message).length > 0) turns.push([]);
    else if (message.role === "toolResult") turns.at(-1)?.push(message);
  }
  return turns;
}

/** Plays the script against the results so far, up to the first turn that has none. */
function replay(script: Script, steps: readonly AgentMessage[], say: Say): Turn {
  let step = script.next();
  for (const results of resultsByTurn(steps)) {
    if (step.done) break;
    const failed = step.value.expectsFailure ? undefined : results.find(({ isError }) => isError);
    if (failed) {
      const heading = say(`The call to ${code(failed.toolName)} failed:`, `调用 ${code(failed.toolName)} 失败：`);
      return { text: `${heading}\n\n${codeBlock(textOf(failed))}` };
    }
    // Another model may have taken some of these steps, with other tools.
    const isOwn = step.value.calls?.every(({ name }, position) => results[position]?.toolName === name);
    if (isOwn) step = script.next(results.map(textOf));
  }
  return step.done ? { text: step.value } : step.value;
}

/** Leaves out what has been said already, as when the output limit cut an answer short. */
function restOf(answer: string, steps: readonly AgentMessage[], say: Say): string {
  const draft = steps.slice(steps.findLastIndex((step) => isNote(step, "Review")) + 1);
  const said = draft.filter((step) => step.role === "assistant" && toolCallsOf(step).length === 0).map(textOf);
  const rest = said.reduce((left, part) => (left.startsWith(part) ? left.slice(part.length) : left), answer);
  return rest || say("That was all. Ask me something else.", "已经说完了，问点别的吧。");
}

/** A bisect needs a run that went wrong where most others do not. Of any three in a row, at most one slips. */
const SLIPS_EVERY = 4;
let chancesToSlip = 0;

/** What to say next. Except for a slip, it follows from the user's last request and the steps taken since. */
export function nextTurn({
  messages,
  tools,
  systemPrompt = "",
}: ModelRequest): Turn & Pick<Rule, "slowness" | "failsOnce"> {
  const { prompt, say, found, steps } = taskIn(messages);
  if (messages.some((message) => isNote(message, "Summary") && stopsInside(textOf(message), prompt))) {
    return {
      text: say(
        "My first steps were summarised to make room, and my rules need their exact results. Going on from a summary takes a real model.",
        "为了腾出空间，我之前的步骤已被总结，而我的规则需要它们的原始结果。从摘要继续需要真正的模型。",
      ),
    };
  }
  const turn = found
    ? replay(found.rule.play(found.groups, say, systemPrompt, messages), steps, say)
    : { text: answerFromMemory(messages.at(-steps.length - 1), say) ?? introduction(say) };
  const { slowness, failsOnce } = found?.rule ?? {};
  if (!turn.calls) return { text: restOf(turn.text ?? "", steps, say), slowness, failsOnce };

  const off = turn.calls.find((call) => !tools.some(({ name }) => name === call.name));
  if (!off && turn.slip && chancesToSlip++ % SLIPS_EVERY === 0) return { ...turn, calls: turn.slip, slowness };
  if (!off) return { ...turn, slowness };
  return {
    text: say(
      `That takes the tool ${code(off.name)}, which is switched off or does not exist. See the tool list.`,
      `这需要 ${code(off.name)} 工具，但它已被关闭或不存在。请查看工具列表。`,
    ),
  };
}
