import type { AgentMessage } from "@coppice/protocol";
import { memoriesIn } from "./conversation.ts";
import { code, codeBlock } from "./markdown.ts";
import { type Rule, type Say, use } from "./rule.ts";

export const MEMORY_RULES: Rule[] = [
  {
    patterns: [/^remember(?: that|:)? (?<text>.+)$/is, /^记住[\s：:，,]*(?<text>.+)$/s],
    example: ["remember that we deploy to the cluster larkspur", "记住 我们部署到 larkspur 集群"],
    *play({ text }, say) {
      yield* use("remember", { text });
      return say(
        "I will remember that. Ask about it in a new session, or open **Memory** in the main menu.",
        "我记住了。可以在新会话里问我，或在主菜单中打开 **Memory**。",
      );
    },
  },
  {
    patterns: [
      /^(?:recall|what do you (?:remember|know) about) (?<query>.+)$/is,
      /^(?:回忆(?:一下)?|你还?记得)[\s：:]*(?<query>.+?)吗?$/s,
    ],
    example: ["recall cluster", "回忆 集群"],
    *play({ query = "" }, say) {
      const found = yield* use("recall", { query });
      if (found.startsWith("[")) return say(`I recall nothing about ${code(query)}.`, `我不记得 ${code(query)}。`);
      return `${say("This is what I found:", "我找到了这些：")}\n\n${codeBlock(found)}`;
    },
  },
  {
    patterns: [/^forget(?: about| that)? (?<query>.+)$/is, /^忘[记掉][\s：:]*(?<query>.+)$/s],
    example: ["forget the cluster", "忘记 集群"],
    plan: ["recall", "forget"],
    *play({ query = "" }, say) {
      const id = /^Memories:\n- (\w+)/.exec(yield* use("recall", { query }))?.[1];
      if (!id) return say(`I have no memory of ${code(query)}.`, `我没有关于 ${code(query)} 的记忆。`);
      return `${say("It is gone:", "已忘记：")}\n\n${codeBlock(yield* use("forget", { id }))}`;
    },
  },
];

/** The answer to a prompt that no rule fits, if memories came with it. */
export function answerFromMemory(prompt: AgentMessage | undefined, say: Say): string | undefined {
  const memories = memoriesIn(prompt);
  if (!memories.length) return undefined;
  return `${say("I remember this:", "我记得：")}\n\n${codeBlock(memories.join("\n"))}`;
}
