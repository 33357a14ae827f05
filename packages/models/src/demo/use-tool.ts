import { parseJson } from "@coppice/protocol";
import * as z from "zod";
import { code, codeBlock } from "./markdown.ts";
import { type Rule, use } from "./rule.ts";

const Arguments = z.record(z.string(), z.unknown());

/** Calls any tool, so that one's own can be tried without a language model. */
export const USE_TOOL: Rule = {
  patterns: [/^(?:(?:use|call) |(?:使用|调用)\s*)(?<name>[\w-]+)\s*(?<json>\{.*)?$/is],
  example: ['use calculator {"expression": "2^10"}', '调用 calculator {"expression": "2^10"}'],
  *play({ name = "", json = "{}" }, say) {
    const { data: args } = Arguments.safeParse(parseJson(json));
    const sample = code('{"text": "hello"}');
    if (!args)
      return say(`The arguments must be a JSON object, such as ${sample}.`, `参数必须是 JSON 对象，例如 ${sample}。`);
    const result = yield* use(name, args);
    return `${say(`${code(name)} answered:`, `${code(name)} 返回：`)}\n\n${codeBlock(result)}`;
  },
};
