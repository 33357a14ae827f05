import { Cluster, type sharePostgres } from "@coppice/testing";
import { expect, onTestFinished } from "vitest";

export const soon = (look) => expect.poll(look);

/** A real server on a new database, to which more can be added. */
export async function setUp(postgres: ReturnType<typeof sharePostgres>, context, env = {}) {
  const { url, sql } = await (await postgres(context)).newDatabase();
  const cluster = await Cluster.start(url, { env });
  onTestFinished(() => cluster.dispose());
  return { sql, cluster, front: cluster.front, model: cluster.model };
}
