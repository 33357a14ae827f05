import { BUG, CART, FIX } from "./commands.ts";
import { code } from "./markdown.ts";
import { type Rule, type Script, use, type Wording } from "./rule.ts";

/** It does nothing in a folder that is not the sample project, since that may be someone's work. */
const MESS = [
  `grep -qs '"sample-shop"' package.json`,
  `echo 'throw new Error("What a mess");' >> ${CART}`,
  "echo 'Left behind.' > scratch.txt",
  "rm -f data/sales.csv",
  "echo 'Made a mess.'",
].join(" && ");

function rounding(way: Wording, newText: string, outcome: Wording): Rule {
  const example: Wording = [`fix the cart by rounding ${way[0]}`, `用${way[1]}修复购物车`];
  return {
    patterns: [new RegExp(`^(?:${example.join("|")})$`, "i")],
    example,
    plan: ["read_file", "edit_file"],
    *play(_, say): Script {
      const source = yield* use("read_file", { path: CART });
      if (!source.includes(BUG)) {
        return say(
          `${code(CART)} no longer has the line that I know how to change. Go back to before it was edited.`,
          `${code(CART)} 里已经没有我会修改的那一行了。请回到修改之前。`,
        );
      }
      yield* use("edit_file", { path: CART, oldText: BUG, newText });
      return `${code(CART)} ${say(...outcome)}${say(" I have not run the tests.", "我没有运行测试。")}`;
    },
  };
}

function roundEachPrice(method: "ceil" | "floor"): string {
  return `sum += (Math.${method}(price * (1 - discount) * 100) / 100) * quantity;`;
}

/** Something to rewind, and three attempts to run as forks, of which the last passes the sample project's tests. */
export const ATTEMPT_RULES: Rule[] = [
  {
    patterns: [/^(?:make a mess|(?:把项目)?(?:弄乱|搞乱)(?:项目)?)$/i],
    example: ["make a mess", "把项目弄乱"],
    *play(_, say): Script {
      const [output = ""] = yield { calls: [{ name: "bash", args: { command: MESS } }], expectsFailure: true };
      if (!output.includes("Made a mess.")) {
        return say(
          "The command did not go through. It needs the sample project, and leaves any other folder alone.",
          "命令没有执行成功。它只对示例项目生效，不会改动其他文件夹。",
        );
      }
      return say(
        `One shell command broke ${code(CART)}, added \`scratch.txt\` and deleted \`data/sales.csv\`. Restore the files of an earlier node to undo it.`,
        `一条 shell 命令弄坏了 ${code(CART)}，新增了 \`scratch.txt\`，并删除了 \`data/sales.csv\`。恢复较早节点的文件即可撤销。`,
      );
    },
  },
  rounding(["up", "向上取整"], roundEachPrice("ceil"), ["now rounds each price up.", "现在把每个单价向上取整。"]),
  rounding(["down", "向下取整"], roundEachPrice("floor"), ["now rounds each price down.", "现在把每个单价向下取整。"]),
  rounding(["once", "一次取整"], FIX, ["now rounds once, at the end.", "现在只在最后取整一次。"]),
];
