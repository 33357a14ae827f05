import { calling, Product, startPostgres } from "@coppice/testing";
import { type Benchmark, median } from "./figure.ts";
import { compacted, recordsOf } from "./long-session.ts";
import { writeLogs } from "./session-logs.ts";

const SIZES = { large: 100_000, small: 100 };
const ROUNDS = 12;
/** Left out, while the servers warm up and open the sessions. */
const WARM_UP = 2;
const TURNS = 10;

/** Gives a function that runs a few turns from a session's end, and tells the time from each model request to the next. */
async function turnsIn({ client, model }: Product, sessionId: string): Promise<() => Promise<number[]>> {
  const { leafId: parentId } = await client.call("sessionOverview", { id: sessionId });
  return async () => {
    const starts: number[] = [];
    model.answer = () => {
      model.requests.length = 0;
      const turn = starts.push(performance.now());
      return turn > TURNS ? "Done." : calling({ name: "read_file", id: `turn${turn}`, args: { path: `${turn}.txt` } });
    };
    const body = { sessionId, parentId, files: "keep", text: "Read on." } as const;
    const { answer } = await client.call("prompt", { body, query: { session: "none" } });
    if (answer !== "Done.") throw new Error(`The answer was: ${answer}`);
    return starts.slice(1).map((start, index) => start - (starts[index] ?? 0));
  };
}

export const measure: Benchmark = async () => {
  const postgres = await startPostgres({ syncs: true });
  const onFiles = await Product.prepare();
  const onPostgres = await Product.prepare({ env: { COPPICE_DATABASE_URL: postgres.url } });
  try {
    writeLogs(onFiles, "small", compacted(recordsOf("small", SIZES.small)));
    for (const [id, size] of Object.entries(SIZES)) writeLogs(onPostgres, id, compacted(recordsOf(id, size)));
    const began = performance.now();
    const { code, stderr } = await onPostgres.run(["migrate"]);
    const migration = (performance.now() - began) / 1000;
    if (code) throw new Error(stderr);
    await Promise.all([onFiles.serve(), onPostgres.serve()]);

    const works = [
      await turnsIn(onFiles, "small"),
      await turnsIn(onPostgres, "small"),
      await turnsIn(onPostgres, "large"),
    ];
    const times = works.map((): number[] => []);
    for (let round = 0; round < ROUNDS; round++)
      for (const [index, work] of works.entries()) times[index]?.push(...(await work()));
    const [files = 0, small = 0, large = 0] = times.map((each) => median(each.slice(WARM_UP * TURNS)));
    return [
      { name: "A turn: PostgreSQL against files", unit: "ms", value: small, floor: files, limit: 2 },
      { name: "A turn on PostgreSQL: 100,000 entries against 100", unit: "ms", value: large, floor: small, limit: 1.3 },
      { name: "coppice migrate, 100,000 entries", unit: "s", value: migration },
    ];
  } finally {
    await Promise.all([onFiles.dispose(), onPostgres.dispose()]);
    await postgres.stop();
  }
};
