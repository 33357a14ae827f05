import { code, codeBlock } from "./markdown.ts";
import type { Rule, Say, Script, Turn } from "./rule.ts";

export const CART = "src/cart.js";
const TEST_COMMAND = "node --test";
export const BUG = "sum += roundToCents(price * (1 - discount)) * quantity;";
export const FIX = "sum += price * (1 - discount) * quantity;";

function* runCommand(command: string, text?: string): Generator<Turn, string, string[]> {
  const [output = ""] = yield { text, calls: [{ name: "bash", args: { command } }], expectsFailure: true };
  return output;
}

/** One of the counts that Node's test runner ends with. */
function countOf(what: "pass" | "fail", output: string): number {
  return Number(new RegExp(`^[#ℹ] ${what} (\\d+)$`, "m").exec(output)?.[1] ?? 0);
}

function* fixTests(say: Say): Script {
  const first = yield* runCommand(TEST_COMMAND, say("First I run the tests.", "先运行测试。"));
  if (countOf("fail", first) === 0) {
    if (countOf("pass", first) > 0) return say("The tests pass already.", "测试已经全部通过。");
    return `${say("No test ran:", "没有运行任何测试：")}\n\n${codeBlock(first)}`;
  }
  const [source = ""] = yield { calls: [{ name: "read_file", args: { path: CART } }], expectsFailure: true };
  if (!source.includes(BUG)) {
    return say(
      "A test fails, but I know only the sample project's bug. This takes a real model.",
      "有测试失败，但我只认识示例项目里的那个错误。这需要真正的模型。",
    );
  }
  yield {
    text: say(
      "Each discounted price is rounded before it is multiplied, so the error grows with the quantity.",
      "折后单价在乘以数量之前就被舍入了，误差随数量放大。",
    ),
    calls: [{ name: "edit_file", args: { path: CART, oldText: BUG, newText: FIX } }],
  };
  const second = yield* runCommand(TEST_COMMAND);
  const passed = countOf("pass", second);
  if (passed === 0 || countOf("fail", second) > 0) {
    return `${say("The tests still do not pass:", "测试仍未通过：")}\n\n${codeBlock(second)}`;
  }
  return say(
    `${code(CART)} now rounds once, at the end. All ${passed} tests pass.`,
    `${code(CART)} 现在只在最后舍入一次。${passed} 个测试全部通过。`,
  );
}

export const COMMAND_RULES: Rule[] = [
  {
    patterns: [
      /^(?:run the tests,? (?:and )?)?fix (?:the )?(?:failing )?(?:tests?|code|bug)\b/i,
      /^(?:修复|修好|修)(?:一下)?(?:失败的)?测试/,
    ],
    example: ["fix the tests", "修复测试"],
    plan: ["bash", "read_file", "edit_file", "bash"],
    play: (_, say) => fixTests(say),
  },
  {
    patterns: [
      /^(?:run (?:the )?tests|(?:运行|执行|跑)(?:一下)?测试)$/i,
      /^(?:run:? |(?:运行|执行)(?:命令)?[\s：:]*)(?<command>.+)$/is,
    ],
    example: ["run ls -l", "运行 ls -l"],
    *play({ command = TEST_COMMAND }, say) {
      const text = command.trim().replace(/^`([^`]+)`$/, "$1");
      const output = yield* runCommand(text);
      return `${say(`The result of ${code(text)}:`, `${code(text)} 的结果：`)}\n\n${codeBlock(output)}`;
    },
  },
];
