// It times a run whose one call groups and sums a file of five columns. The floor is the same run over a Parquet export
// of it. They take turns for nine rounds, and the medians count. The first query also reads and types every cell, and
// is timed once.
import { calling, Product } from "@coppice/testing";
import { type Benchmark, median } from "./figure.ts";

const BYTES = 50e6;
const ROUNDS = 9;

function salesCsv(): string {
  let text = "day,region,item,quantity,price\n";
  for (let row = 0; text.length < BYTES; row++) {
    const day = new Date(Date.UTC(2020, 0, 1 + (row % 2000))).toISOString().slice(0, 10);
    text += `${day},region ${row % 12},item ${(row * 7919) % 50_000},${1 + (row % 40)},${(((row * 104_729) % 99_991) / 100).toFixed(2)}\n`;
  }
  return text;
}

export const measure: Benchmark = async () => {
  const product = await Product.start({ files: { "sales.csv": salesCsv() } });
  try {
    const { sessionId } = await product.client.call("createSession", { body: {} });
    const timeOf = async (name: string, args: Record<string, string>): Promise<number> => {
      product.model.script(calling({ name, args }), "Done.");
      const start = performance.now();
      await product.client.call("prompt", { body: { sessionId, text: "Go." } });
      const elapsed = performance.now() - start;
      const result = JSON.stringify(product.model.lastRequest?.messages.at(-1));
      if (!/\[12 rows|Created/.test(result)) throw new Error(`The call failed: ${result}`);
      return elapsed;
    };
    const query = (file: string): Promise<number> =>
      timeOf("query_database", {
        sql: `select region, sum(quantity * price), max(day) from '${file}' group by 1 order by 2 desc`,
      });

    const first = await query("sales.csv");
    await timeOf("export_query", { sql: "from 'sales.csv'", path: "sales.parquet" });
    const [csv, parquet]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      csv.push(await query("sales.csv"));
      parquet.push(await query("sales.parquet"));
    }
    const floor = median(parquet);
    return [
      { name: "A later query of a 50 MB CSV file, against Parquet", unit: "ms", value: median(csv), floor, limit: 1.5 },
      { name: "The first query of that file", unit: "ms", value: first, floor },
    ];
  } finally {
    await product.dispose();
  }
};
