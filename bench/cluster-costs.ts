// What the servers and their database use between two moments, for the plan in docs/guides/hosting.md.
import type { DatabaseServer, Product } from "@coppice/testing";
import type { Figure } from "./figure.ts";
import { cpuMs, familyCpuMs } from "./process-usage.ts";

/** Only a transaction that writes takes an id. */
const COUNTS = `select pg_snapshot_xmax(pg_current_snapshot()), pg_current_wal_insert_lsn() - '0/0',
  pg_database_size(current_database()), split_part(pg_read_file('postmaster.pid'), E'\\n', 1)`;

const COSTS = [
  ["a worker's processor time", "ms"],
  ["the API server's processor time", "ms"],
  ["the database's processor time", "ms"],
  ["commits that write", "commits"],
  ["write-ahead log", "bytes"],
  ["growth of the database", "bytes"],
] as const;

/** Each call of the returned function reports the costs since the last call, divided by `count`. */
export async function meterCosts(
  postgres: DatabaseServer,
  workers: Product[],
  front: Product,
): Promise<(each: string, count: number) => Promise<Figure[]>> {
  const cpuOf = (servers: Product[]): number =>
    servers.reduce((sum, { server }) => sum + cpuMs(server?.process.pid), 0);
  const read = async (): Promise<number[]> => {
    const counts = (await postgres.sql(COUNTS)).split("\t").map(Number);
    return [cpuOf(workers), cpuOf([front]), familyCpuMs(counts.pop()), ...counts];
  };
  let last = await read();
  return async (each, count) => {
    const before = last;
    last = await read();
    return COSTS.map(([name, unit], index) => ({
      name: `For ${each}: ${name}`,
      unit,
      value: ((last[index] ?? 0) - (before[index] ?? 0)) / count,
    }));
  };
}
