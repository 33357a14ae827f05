import { counted, parseJson } from "@coppice/protocol";
import * as z from "zod";
import { ATTEMPT_RULES } from "./attempts.ts";
import { COMMAND_RULES } from "./commands.ts";
import { matchesIn, notesIn, pathsIn } from "./conversation.ts";
import { DATA_RULES } from "./data.ts";
import { PRICE_ORDER } from "./experiments.ts";
import { code, codeBlock, codeList } from "./markdown.ts";
import { MEMORY_RULES } from "./memory.ts";
import { type Rule, use } from "./rule.ts";
import { TEAMWORK_RULES } from "./teamwork.ts";
import { tour } from "./tour.ts";
import { WEB_RULES } from "./web.ts";

function unquote(text = ""): string {
  return text.trim().replace(/^["'`“‘「](.*)["'`”’」]$/s, "$1");
}

/** The first rule that matches answers. A prompt has lost its "please" and its closing punctuation by then. */
export const RULES: Rule[] = [
  ...MEMORY_RULES,
  ...TEAMWORK_RULES,
  ...WEB_RULES,
  ...COMMAND_RULES,
  ...ATTEMPT_RULES,
  ...DATA_RULES,
  PRICE_ORDER,
  {
    patterns: [
      /^(?:write|create|make)(?: an?| the)?(?: new)? file(?: (?:called |named )?(?!with |containing )(?<path>\S+))?(?: (?:with|containing|saying)(?: the)?(?: text| content)?:? (?<content>.+))?$/is,
      /^(?:write|create) (?<path>\S+\.\w+)(?:(?::| with| containing| saying) (?<content>.+))?$/is,
      /^(?:write|save) (?<content>.+) (?:to|into|in) (?<path>[^\s.]*\.\S+)$/is,
      /^(?:创建|新建|写入|写)(?:一个)?(?:文件|(?=\s*[\w./-]+\.\w))\s*(?<path>[^\s，,：:]+?)?(?:[\s，,]*(?:内容[是为]?[：:]?|[：:])\s*(?<content>.+))?$/s,
      /^[把将](?<content>.+?)写[入到进]\s*(?<path>\S+)$/s,
    ],
    example: ["write hello to notes.txt", "把 你好 写入 notes.txt"],
    *play({ path, content }, say) {
      const file = unquote(path) || "notes.txt";
      const text = `${unquote(content) || say("Written by the demo model.", "由演示模型写入。")}\n`;
      yield* use("write_file", { path: file, content: text });
      return `${say(`I wrote ${code(file)}:`, `已写入 ${code(file)}：`)}\n\n${codeBlock(text, file)}`;
    },
  },
  {
    patterns: [
      /^(?:replace|change) (?<from>.+?) (?:with|to|by) (?<to>.+) in (?<path>\S+)$/is,
      /^(?:edit|in) (?<path>\S+?)[:,]? (?:replace|change) (?<from>.+?) (?:with|to|by) (?<to>.+)$/is,
      /^[把将在]\s*(?<path>\S+?)\s*[中里][的把将]?(?<from>.+?)(?:替换|改|换)[为成](?<to>.+)$/s,
    ],
    example: ["replace Sample with Tiny in README.md", "把 README.md 中的 Sample 替换为 Tiny"],
    *play({ path, from, to }, say) {
      const args = { path: unquote(path), oldText: unquote(from), newText: unquote(to) };
      yield* use("edit_file", args);
      const [file, before, after] = Object.values(args).map(code);
      return say(`In ${file} I replaced ${before} with ${after}.`, `已把 ${file} 中的 ${before} 替换为 ${after}。`);
    },
  },
  {
    patterns: [
      /^(?:search|grep|find|look for)(?: (?:the )?files)?(?: for)? (?<pattern>.+?)(?: in (?:the )?(?:files|workspace|project)| in (?<path>\S+))?$/i,
      /^(?:搜索|查找|搜)(?:一下)?[\s：:]*(?<pattern>.+)$/,
    ],
    example: ["search for total", "搜索 total"],
    *play(groups, say) {
      const pattern = unquote(groups.pattern);
      const lines = matchesIn(yield* use("search_files", { pattern, path: unquote(groups.path) || undefined }));
      if (lines.length === 0) return say(`Nothing matches ${code(pattern)}.`, `没有找到 ${code(pattern)}。`);
      const heading = say(`These lines match ${code(pattern)}:`, `这些行匹配 ${code(pattern)}：`);
      return `${heading}\n\n${codeBlock(lines.join("\n"))}`;
    },
  },
  {
    patterns: [
      /^(?:list|show|what|which)\b.*\bfiles\b.* (?:in|under) (?!here$)(?<path>\S+)$/i,
      /^(?:list|ls)(?: (?!files$)(?<path>\S+))?$/i,
      /^(?:list|show|what|which)\b.*\b(?:files|directory|folder|workspace)(?: |!?$)/i,
      /^列出\s*(?<path>[\w./-]+)\s*(?:目录|文件夹|[下中里]).*文件$/,
      /(?:列出|列一下|显示|查看|哪些|什么)[^.]*(?:文件|目录)(?:列表)?！?$/,
    ],
    example: ["list files", "列出当前目录下所有文件"],
    *play({ path }, say) {
      const listing = yield* use("list_files", { path: unquote(path) || undefined });
      const paths = pathsIn(listing);
      if (paths.length === 0) return say("There are no files here.", "这里没有文件。");
      const count = counted(paths.length, "file");
      const heading = say(`I found ${count}:`, `找到 ${paths.length} 个文件：`);
      return [heading, codeList(paths), ...notesIn(listing).map(code)].join("\n\n");
    },
  },
  {
    patterns: [
      /^(?:read|open|cat)(?: the)?(?: file)? (?<path>.+?)(?: file)?$/i,
      /^(?:show(?: me)?|what(?:'s| is) in) (?<path>\S*\.\S+)$/i,
      /^(?:读取|阅读|打开|查看|读)(?:一下)?(?:文件)?[：:]?(?<path>.+?)(?:文件)?(?:的内容)?$/,
    ],
    example: ["read README.md", "读取 README.md"],
    *play(groups, say) {
      const path = unquote(groups.path);
      const text = yield* use("read_file", { path });
      if (!text.trim()) return say(`${code(path)} has no text.`, `${code(path)} 里没有文字。`);
      return `${say(`Here is ${code(path)}:`, `${code(path)} 的内容：`)}\n\n${codeBlock(text, path)}`;
    },
  },
  {
    patterns: [
      /^(?:(?:calculate|compute|evaluate|calc)\b|计算(?!机)(?:一下)?|算一下)[\s：:]*(?<expression>.+)$/i,
      /^(?:what(?:'s| is) |how much is )?(?=.*\d)(?=.*[-+*/^%×÷(])(?<expression>(?:[\d\s.,+*/^%()（）×÷-]|sqrt|abs|round|pi)+)(?:=|等于多少|等于几|是多少)?$/i,
    ],
    example: ["calculate 6*7", "计算 (38+42)*5/3"],
    *play(groups) {
      const expression = unquote(groups.expression);
      const value = yield* use("calculator", { expression });
      return `${code(expression)} = **${value.trim()}**`;
    },
  },
  {
    patterns: [/\btour\b|show me around|导览|参观|演示/i],
    example: ["give me a tour", "带我参观一下"],
    plan: ["list_files", "search_files", "read_file", "calculator"],
    slowness: 2,
    play: (_, say) => tour(say),
  },
];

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
