import { Agent, get, type IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import type { PathPage, SessionOverview, TreePage } from "@coppice/protocol";
import type { Product } from "@coppice/testing";
import { type Cost, costOf } from "./worker-process.ts";

const CONNECTIONS = 6;
/** The runs whose rows the chat and the timeline draw at 1280 × 800. */
const OUTLINES = 19;

/** What it costs the server to answer what `apps/web/src/data` asks for until the page shows a session. */
export async function firstScreen({ url, server }: Product, id: string): Promise<Cost> {
  const agent = new Agent({ keepAlive: true, maxSockets: CONNECTIONS });
  const send = (path: string): Promise<IncomingMessage> =>
    new Promise((resolve, reject) => get(`${url}/api${path}`, { agent }, resolve).on("error", reject));
  async function ask<Answer>(path: string): Promise<Answer> {
    const response = await send(path);
    if (response.statusCode !== 200) throw new Error(`${path} gave ${response.statusCode}.`);
    return (await json(response)) as Answer;
  }

  const session = `/sessions/${id}`;
  const notAwaited: Promise<unknown>[] = [];
  async function tree(): Promise<void> {
    const { nodes } = await ask<TreePage>(`${session}/tree?offset=0`);
    notAwaited.push(ask(`${session}/tree?offset=${nodes.length}`));
  }
  async function chat(): Promise<void> {
    const { leafId } = await ask<SessionOverview>(`${session}/overview`);
    const { runs } = await ask<PathPage>(`${session}/path?to=${leafId}&limit=100`);
    await Promise.all(runs.slice(-OUTLINES).map(({ runId }) => ask(`/runs/${runId}/outline`)));
  }
  try {
    const cost = await costOf(server?.process.pid, () => {
      const first = [ask("/info"), ask("/sessions"), chat(), tree()];
      const rest = [`${session}/background`, `${session}/forks`, `/tools?sessionId=${id}`].map(ask);
      const stream = send(`/stream?watch=${id}`);
      notAwaited.push(ask(`${session}/disk`));
      return Promise.all([...first, ...rest, stream]);
    });
    await Promise.all(notAwaited);
    return cost;
  } finally {
    agent.destroy();
  }
}
