import { counted, type DiskUse } from "@coppice/protocol";
import { Connection } from "./connection.ts";

function describe({ bytes, objects }: DiskUse): string {
  const size = bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
  return `${size} in ${counted(objects, "object")}`;
}

/** The server does it, since only it knows what its runs have stored and not yet recorded. */
export async function gc(): Promise<void> {
  await Connection.with(async (connection) => {
    const freed = await connection.call("collectGarbage", {});
    const left = await connection.call("diskUse", {});
    console.log(freed.objects ? `Freed ${describe(freed)}.` : "There was nothing to free.");
    console.log(`Checkpoints now take ${describe(left)}.${left.objects ? " Delete a session to free its share." : ""}`);
  });
}
