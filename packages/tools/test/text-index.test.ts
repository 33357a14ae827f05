import { expect, test } from "vitest";
import { TextIndex } from "../src/text-index.ts";

test("texts are ranked by their stems, in English, Chinese and code, and stop words match nothing", () => {
  const index = new TextIndex();
  const found = (query: string) => index.search(query).map(({ id }) => id);
  index.set("deploy", "Deployments go to the cluster named larkspur.");
  index.set("logs", "The cluster keeps its logs for a week.");
  index.set("chinese", "我们的数据库备份在每周五进行，使用pg_dump。");
  index.set("code", "mcp__shop__listOpenOrders");

  expect(found("Where do we deploy? Which cluster?")).toEqual(["deploy", "logs"]);
  expect([found("什么时候备份？"), found("dump"), found("open order")]).toEqual([["chinese"], ["chinese"], ["code"]]);
  expect([found("what is the"), found("我们的"), found("")]).toEqual([[], [], []]);

  index.set("deploy", "Releases are on Fridays.");
  index.delete("logs");
  expect([found("cluster"), found("releasing")]).toEqual([[], ["deploy"]]);
});
