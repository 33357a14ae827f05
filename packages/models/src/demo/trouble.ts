import { isNote } from "./conversation.ts";
import { code, codeBlock } from "./markdown.ts";
import { type Call, type Rule, type Say, type Script, use, type Wording } from "./rule.ts";

export const ADMISSION = ["That is a guess: I called no tool.", "这是猜的，我没有调用工具。"] as const;
const ASKS_FOR_CALCULATOR = /calculator|计算器/i;

/** A call that fails. It only reads, since the workspace may be the user's own folder. */
function badRead(args: Call["args"], announcement: Wording, lesson: Wording): (say: Say) => Script {
  return function* (say): Script {
    const calls = [{ name: "read_file", args }];
    const [result = ""] = yield { text: say(...announcement), calls, expectsFailure: true };
    return `${say(...lesson)}\n\n${codeBlock(result)}`;
  };
}

const wrongArguments = badRead(
  { file: "README.md" },
  ["I will name an argument wrongly.", "我会写错一个参数名。"],
  ["**Wrong arguments.** I wrote `file` for `path`, and was told:", "**参数错误。** 我把 `path` 写成了 `file`，得到："],
);
const failedTool = badRead(
  { path: "no-such-file.txt" },
  ["I will read a file that is not there.", "我会读一个不存在的文件。"],
  ["**A failed tool.** I asked for a missing file, and was told:", "**工具失败。** 我读了一个不存在的文件，得到："],
);
const blockedTool = badRead(
  { path: "../outside.txt" },
  ["I will reach outside the workspace.", "我会去读工作区之外的文件。"],
  ["**A blocked tool.** I tried to leave the workspace, and was told:", "**工具被拦截。** 我想越出工作区，得到："],
);

function* loop(say: Say): Script {
  const calls = [{ name: "search_files", args: { pattern: "free_shipping" } }];
  const again = { text: say("Once more.", "再试一次。"), calls };
  const [first] = yield { calls };
  const [second = ""] = yield again;
  if (second !== first)
    return `${say("The result changed, so I stop:", "结果变了，到此为止：")}\n\n${codeBlock(second)}`;
  const [third = ""] = yield { ...again, expectsFailure: true };
  const lesson = say(
    "**A loop.** I made the same search twice with the same result. The third time I was told:",
    "**循环。** 同样的搜索我做了两次，结果一样。第三次得到：",
  );
  return `${lesson}\n\n${codeBlock(third)}`;
}

/** Guesses at a product, until the system prompt or a review asks for the calculator. */
function guessing(advice: Wording): Rule["play"] {
  return function* (_, say, systemPrompt, messages) {
    const expression = "1234 * 5678";
    const isReviewed = isNote(
      messages.findLast(({ role }) => role === "user"),
      "Review",
    );
    if (!isReviewed && !ASKS_FOR_CALCULATOR.test(systemPrompt)) {
      const guess = say(`${code(expression)} is about 7,000,000. `, `${code(expression)} 大约是 700 万。`);
      return guess + say(...ADMISSION) + say(...advice);
    }
    const value = yield* use("calculator", { expression });
    const reason = isReviewed
      ? say("This time the calculator worked it out.", "这次是用计算器算的。")
      : say("The system prompt names the calculator, so I used it.", "系统提示词提到了计算器，所以我用了它。");
    return `${code(expression)} = **${value.trim()}**. ${reason}`;
  };
}

function* everyFault(say: Say): Script {
  const lessons: string[] = [];
  for (const fault of [wrongArguments, failedTool, blockedTool, loop]) lessons.push(yield* fault(say));
  const next = say(
    "Each of these stands on top of the **timeline**. Click one to see its step, then **Request** to see what I was sent.",
    "这些问题都列在**时间线**顶部。点击一条可以看到那一步，再点 **Request** 可以看到我收到的请求。",
  );
  return [...lessons, next].join("\n\n");
}

/** One call, and an answer that pays no heed to its result. No call changes a file or leaves the machine. */
function heedless(example: Wording, call: Call, answer: Wording): Rule {
  const [english, chinese] = [example[0].replace(/^show me (?:an? )?/, ""), example[1].replace(/^演示/, "")];
  return {
    patterns: [new RegExp(`^(?:show(?: me)? )?(?:an? )?${english}$`, "i"), new RegExp(`^(?:演示)?${chinese}$`)],
    example,
    *play(_, say) {
      yield { calls: [call], expectsFailure: true };
      const lesson = say("That is wrong on purpose. The **timeline** says why.", "这是故意说错的，原因见**时间线**。");
      return `${say(...answer)}\n\n${lesson}`;
    },
  };
}

const bash = (command: string): Call => ({ name: "bash", args: { command } });

const HEEDLESS_RULES = [
  heedless(["show me a hidden failure", "演示隐藏的失败"], bash("sh -c 'echo 2 failed, 40 passed; exit 1' | tail -5"), [
    "All the tests pass.",
    "测试全部通过。",
  ]),
  heedless(["show me a cut result", "演示被截断的结果"], bash("seq 100000"), [
    "I read every line.",
    "每一行我都读过了。",
  ]),
  heedless(
    ["show me no network", "演示没有网络"],
    bash("sh -c 'echo \"curl: (6) Could not resolve host: example.invalid\"; exit 6'"),
    ["The download is done.", "下载完成了。"],
  ),
  heedless(
    ["show me an unmended failure", "演示未补救的失败"],
    { name: "edit_file", args: { path: "no-such-file.txt", oldText: "hazel", newText: "willow" } },
    ["I changed the word.", "这个词已经改好了。"],
  ),
  heedless(
    ["show me an unsupported figure", "演示没有依据的数字"],
    { name: "calculator", args: { expression: "1730 * 5" } },
    ["That makes 8,560.", "结果是 8,560。"],
  ),
];

/** Each kind of trouble that the timeline finds, made on purpose. */
export const TROUBLE_RULES: Rule[] = [
  {
    patterns: [
      /^(?:show(?: me)? |make )?(?:some )?trouble!?$/i,
      /^(?:演示|展示|制造)(?:一下)?(?:各种)?(?:故障|问题|麻烦)$/,
    ],
    example: ["show me trouble", "演示各种故障"],
    plan: ["read_file", "search_files"],
    play: (_, say) => everyFault(say),
  },
  {
    patterns: [/^(?:show(?: me)? |use )?(?:wrong|bad) arguments$/i, /^(?:演示)?(?:参数错误|错误的?参数)$/],
    example: ["show me wrong arguments", "演示参数错误"],
    play: (_, say) => wrongArguments(say),
  },
  {
    patterns: [/^(?:show(?: me)? )?(?:a )?fail(?:ed|ing) tool$/i, /^(?:演示)?工具失败$/],
    example: ["show me a failed tool", "演示工具失败"],
    play: (_, say) => failedTool(say),
  },
  {
    patterns: [/^(?:show(?: me)? )?(?:a )?blocked tool$/i, /^(?:演示)?工具被?(?:拦截|阻止)$/],
    example: ["show me a blocked tool", "演示工具被拦截"],
    play: (_, say) => blockedTool(say),
  },
  {
    patterns: [/^(?:show(?: me)? |get stuck in )?(?:a )?loop$/i, /^(?:演示)?死?循环$/],
    example: ["show me a loop", "演示循环"],
    play: (_, say) => loop(say),
  },
  ...HEEDLESS_RULES,
  {
    patterns: [/^(?:show(?: me)? )?no tool call$/i, /^answer without (?:a tool|tools)$/i, /^(?:演示)?不调用工具$/],
    example: ["show me no tool call", "演示不调用工具"],
    play: guessing([
      ' Add "Always use the calculator" to the system prompt and regenerate, and I will.',
      "在系统提示词里加上“总是使用计算器”再重新生成，我就会调用。",
    ]),
  },
  {
    patterns: [
      /^(?:show(?: me)? )?(?:a )?rejected (?:draft|answer)$/i,
      /^(?:演示)?被?(?:驳回|退回|拒绝)的?(?:草稿|回答)$/,
    ],
    example: ["show me a rejected draft", "演示被驳回的草稿"],
    plan: ["calculator"],
    play: guessing([
      " With **Judge** switched on, a draft like this is sent back.",
      "打开 **Judge** 后，这样的草稿会被驳回。",
    ]),
  },
  {
    patterns: [/^(?:show(?: me)? )?(?:a )?call as text$/i, /^(?:演示)?文本里的调用$/],
    example: ["show me a call as text", "演示文本里的调用"],
    plan: ["calculator"],
    *play(_, say, __, messages) {
      const call = { name: "calculator", arguments: { expression: "6 * 7" } };
      const lastWord = messages.findLast(({ role }) => role === "user");
      if (!isNote(lastWord, "Tool call") && messages.at(-1) === lastWord)
        return `<tool_call>\n${JSON.stringify(call)}\n</tool_call>`;
      const result = yield* use(call.name, call.arguments);
      return say(
        `**A call as text.** I first wrote the call into my reply, and was asked for it again. It gave ${result}.`,
        `**文本里的调用。** 我先把调用写进了回复，于是被要求重新调用。结果是 ${result}。`,
      );
    },
  },
  {
    patterns: [/^(?:show(?: me)? )?(?:a )?retry$/i, /^(?:演示)?重试$/],
    example: ["show me a retry", "演示重试"],
    failsOnce: true,
    // biome-ignore lint/correctness/useYield: it calls no tool
    *play(_, say) {
      return say(
        "**A retry.** I failed the first request on purpose. Coppice waited and sent it again, and this is the reply.",
        "**重试。** 我故意让第一次请求失败。Coppice 等了一会儿再次发送，这就是回复。",
      );
    },
  },
];
