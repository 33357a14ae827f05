import { type AssistantMessage, type ToolDefinition, textOf } from "@coppice/protocol";

/** The markers that chat templates put before a tool call. A server that knows the template removes them. */
const OPENERS = [
  /<\|?(?:\w+[:_])?(?:tool|function)_?calls?(?:_\w+)?\|?>/, // Hermes, Qwen, GLM, Granite, Gemma, Kimi, MiniMax
  /<｜(?:tool▁calls?▁begin|DSML｜\w+)｜?>/, // DeepSeek
  /\[TOOL_(?:CALLS|REQUEST)\]/, // Mistral, and LM Studio's own
  /<\|(?:python_tag|python_start|action_start|start_action)\|>/, // Llama, InternLM, Command R
  /<tools>|\bfunctools(?=\[)/, // Qwen Coder, Phi
];
/** An opener counts only if this follows: arguments, another tag, or a name and then its arguments. */
const PAYLOAD = /\s*(?:[{[]|<(?!\/)|[\w.:-]+(?:[{[(]|\s*<arg|<[|｜]|\s+\{|\n?<\/tool_call>))/;
/** Openers that hold the tool's name. */
const NAMING_OPENERS = [
  /<function=[\w.-]+>?\s*[{<(]/, // Llama, Qwen Coder
  /<(?:｜DSML｜)?invoke name="/, // DeepSeek, MiniMax
  /(?:<\|\w+\|>|\b(?:assistant|analysis|commentary) ?){0,5}\bto=functions\.[\w.-]+[ <]/, // gpt-oss
];

const CODE_BLOCK = /^ *```.*\n([\s\S]*?)(?:^ *```|$(?![\s\S]))/gm;
const QUOTATION = /(?<!`)(``?)[^`\n]+\1(?!`)|^ *> .*/gm;
const OPEN_FENCE = /```[\w-]* *\n\s*$/;
const LAST_BRACKET = /^[\s\S]*(?:[}>\]]|(?:["'\d(]|True|False)\))/;

const ANNOUNCES =
  /\b(?:I['’]ll|I will|I['’]m going to|I need to|let me|let['’]s)\b(?! (?:\w+ )?(?:show|explain|illustrate|demonstrate|give))|我来|我将|让我/i;
const SHOWS =
  /\b(?:examples?|for instance|looks?|like|such as|would|format|syntax|holds|contains|says)\b|\be\.g\.|例如|示例|格式/i;

/** A pattern for the start of a call. Text with no opener counts as a call only if it names an offered tool. */
function startOfCall(tools: readonly Pick<ToolDefinition, "name">[]): RegExp {
  const name = `(?:functions\\.)?(?:${tools.map((tool) => tool.name.replace(/[^\w-]/g, ".")).join("|")})`;
  const named = `["'](?:name|tool|tool_name|function|action)["']\\s*:\\s*["']${name}["']`;
  // A tool's definition has `parameters` too, but there they are a schema.
  const args = `["'](?:arguments|parameters|params|args|input|action_input)["']\\s*:(?!\\s*\\{\\s*"type"\\s*:\\s*"object")`;
  const wrapping = `(?:[[{]\\s*|"(?:id|type)"\\s*:\\s*"[^"]*",\\s*|"(?:function|function_call|tool_calls?)"\\s*:\\s*){1,10}`;
  const forms = [
    `(?:${OPENERS.map(({ source }) => source).join("|")})${PAYLOAD.source}`,
    ...NAMING_OPENERS.map(({ source }) => source),
    `${wrapping}(?:${named}\\s*,\\s*${args}|${args}[^\\n]{0,2000}?${named}\\s*\\})`,
    `^ *\\[?${name}(?:\\(\\s*(?:\\w+\\s*=|[{)])|(?:\\[ARGS\\])? ?\\{\\s*")`,
    `^ *<${name}>\\s*[<{]`,
  ];
  return new RegExp(forms.join("|"), "im");
}

/** Removes quoted text. A code block stays if it starts with a call, since some models put their calls in one. */
function withoutQuotations(text: string, start: RegExp): string {
  return text
    .replace(CODE_BLOCK, (block, code: string) => (code.trimStart().search(start) === 0 ? block : "(code)"))
    .replace(QUOTATION, "(quote)");
}

/**
 * Whether a reply tries to call a tool in its text, as happens when a server does not know the model's template. A call
 * that is only shown as an example is recognized by its position and the sentence before it.
 */
export function hasCallInText(reply: AssistantMessage, tools: readonly Pick<ToolDefinition, "name">[]): boolean {
  if (!tools.length || reply.content.some(({ type }) => type === "toolCall")) return false;
  // A call written before the model closed its reasoning stays in the reasoning, and the reply's text is empty.
  const reasoning = reply.content.findLast((block) => block.type === "thinking")?.thinking ?? "";
  const said = textOf(reply)
    .replace(/^\s*<think>[\s\S]*?<\/think>/, "")
    .trim();
  const start = startOfCall(tools);
  const text = withoutQuotations(said || reasoning, start);
  const at = text.search(start);
  if (at < 0) return false;

  const before = text.slice(Math.max(0, at - 500), at);
  const isInBlock = OPEN_FENCE.test(before);
  const lead = before.replace(OPEN_FENCE, "").trim();
  const isCutOff = reply.stopReason === "length";
  const after = isCutOff
    ? ""
    : text
        .slice(at)
        .replace(LAST_BRACKET, "")
        .replace(/^\s*```/, "");
  if (/^["”,.;:]* +\p{L}/u.test(after)) return false;

  const sentence = lead.split(/(?<!e\.g)[.!?]\s|[。\n]+(?=.)/).at(-1) ?? "";
  if (ANNOUNCES.test(sentence)) return true;
  const goesOn = /\p{L}/u.test(after);
  if (isInBlock) return !lead && !goesOn;
  return !SHOWS.test(sentence) && !(goesOn && /[:：]$/.test(lead));
}
