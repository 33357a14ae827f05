import { matchesIn, pathsIn } from "./conversation.ts";
import { code, codeBlock } from "./markdown.ts";
import { type Call, type Rule, use, type Wording } from "./rule.ts";

/** A sub-agent is the demo model too, so each task is a prompt that it has a rule for. */
const TASKS: Wording[] = [
  ["list files", "列出当前目录下所有文件"],
  ["search for total", "搜索 total"],
  ["which category sells best", "哪个类别卖得最好"],
];

const STEPS: Wording[] = [
  ["List the files", "列出文件"],
  ["Find where totals are made", "查找计算总价的地方"],
  ["Work out a sample total", "算一个示例总价"],
];

export const TEAMWORK_RULES: Rule[] = [
  {
    patterns: [
      /^(?:send|ask|start|use)(?: out)? (?:three |3 |some |parallel )?sub-?agents$/i,
      /^派出?(?:三个|几个)?子代理$/,
    ],
    example: ["send three sub-agents", "派三个子代理"],
    *play(_, say) {
      const tasks = TASKS.map((task) => say(...task));
      const answers = yield {
        text: say("Sub-agents that only read work side by side.", "只读的子代理可以同时工作。"),
        calls: tasks.map((task) => ({ name: "delegate", args: { task, readOnly: true } })),
        expectsFailure: true,
      };
      return tasks.map((task, index) => `### ${task}\n\n${answers[index]}`).join("\n\n");
    },
  },
  {
    patterns: [/^(?:delegate:? |委派[：:]?\s*)(?<task>.+)$/is],
    example: ["delegate: write hello to notes.txt", "委派：把 你好 写入 notes.txt"],
    *play({ task }, say) {
      const answer = yield* use("delegate", { task });
      return `${say("The sub-agent answered:", "子代理的回答：")}\n\n${answer}`;
    },
  },
  {
    patterns: [/^(?:keep|make|work through) an? to-?do list$/i, /^(?:列|建)一?个?待办(?:清单|列表)$/],
    example: ["keep a to-do list", "列一个待办清单"],
    plan: ["list_files", "search_files", "calculator"],
    slowness: 2,
    *play(_, say) {
      const listAt = (at: number): Call => {
        const statusOf = (index: number): string => (index < at ? "done" : index === at ? "active" : "pending");
        const todos = STEPS.map((step, index) => ({ text: say(...step), status: statusOf(index) }));
        return { name: "update_todos", args: { todos } };
      };
      const [, listing = ""] = yield { calls: [listAt(0), { name: "list_files", args: {} }] };
      const [, found = ""] = yield { calls: [listAt(1), { name: "search_files", args: { pattern: "total" } }] };
      const [, total = ""] = yield { calls: [listAt(2), { name: "calculator", args: { expression: "19.99 * 3" } }] };
      yield { calls: [listAt(3)] };
      const [files, lines] = [pathsIn(listing).length, matchesIn(found).length];
      return say(
        `All three are done. Files: ${files}. Lines with ${code("total")}: ${lines}. Three at 19.99 cost ${total}.`,
        `三项都已完成：${files} 个文件，${lines} 行含有 ${code("total")}，单价 19.99 的三件共 ${total}。`,
      );
    },
  },
  {
    patterns: [/^ask me(?: a question| something)?$/i, /^问我一?个问题$/],
    example: ["ask me a question", "问我一个问题"],
    *play(_, say) {
      const question = say("Which discount shall I take off a cart of 80?", "80 元的购物车要减多少？");
      const [answer = ""] = yield {
        calls: [{ name: "ask_user", args: { question, options: ["10%", "15%", "25%"] } }],
        expectsFailure: true,
      };
      const percent = /^\D{0,40}(\d+(?:\.\d+)?)/.exec(answer)?.[1];
      if (!percent)
        return say("I got no percentage, so the cart stays at **80**.", "没有得到百分比，所以仍是 **80**。");
      const total = yield* use("calculator", { expression: `80 * (100 - ${percent}) / 100` });
      return say(`With ${percent}% off, the cart costs **${total}**.`, `减去 ${percent}% 后是 **${total}**。`);
    },
  },
];

/** Not among the prompts to try, since the tool is there only beside many MCP tools. */
export const FIND_TOOLS: Rule = {
  patterns: [/^(?:find (?:a )?tools? (?:for|to) |查找工具[：:]?\s*)(?<query>.+)$/i],
  example: ["find tools for issues", "查找工具 issues"],
  *play({ query }) {
    return codeBlock(yield* use("find_tools", { query }));
  },
};
