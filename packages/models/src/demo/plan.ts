import type { ModelRequest } from "@coppice/agent";
import { previewOf } from "@coppice/protocol";
import type { Turn, Wording } from "./rule.ts";
import { taskIn } from "./task.ts";

const STEPS: Record<string, [title: Wording, purpose: Wording]> = {
  list_files: [
    ["List the files", "列出文件"],
    ["See what is there", "看看有什么"],
  ],
  read_file: [
    ["Read the file", "读取文件"],
    ["Learn what it holds", "了解其内容"],
  ],
  search_files: [
    ["Search the files", "搜索文件"],
    ["Find the lines that match", "找到匹配的行"],
  ],
  write_file: [
    ["Write the file", "写入文件"],
    ["Save it in the workspace", "保存到工作区"],
  ],
  edit_file: [
    ["Edit the file", "修改文件"],
    ["Change only what must change", "只改需要改的地方"],
  ],
  calculator: [
    ["Calculate", "计算"],
    ["Get an exact figure", "得到精确的数字"],
  ],
  bash: [
    ["Run the command", "运行命令"],
    ["See what really happens", "看看实际结果"],
  ],
  query_database: [
    ["Query the table", "查询表格"],
    ["Take the figures from the data", "从数据中得到数字"],
  ],
};

/** One step for each tool that the request's rule will call, and one for the answer. */
export function plan({ messages, systemPrompt }: ModelRequest): Turn {
  const { prompt, say, found } = taskIn(messages);
  const first = found?.rule.play(found.groups, say, systemPrompt, messages).next();
  const tools =
    found?.rule.plan ?? (first && !first.done ? first.value.calls : undefined)?.map(({ name }) => name) ?? [];
  const steps = tools.map((name) => {
    const [title, purpose]: [Wording, Wording] = STEPS[name] ?? [
      [`Call ${name}`, `调用 ${name}`],
      ["Get its result", "得到它的结果"],
    ];
    return { title: say(...title), purpose: say(...purpose) };
  });
  const answer = {
    title: say("Answer", "回答"),
    purpose: steps.length
      ? say("Report what the tools gave", "报告工具的结果")
      : say("Reply with no tool", "不用工具直接回复"),
  };
  const goal = previewOf(prompt, 200) || say("Answer the message", "回复这条消息");
  return { calls: [{ name: "submit_plan", args: { goal, steps: [...steps, answer] } }] };
}
