import type { Folder } from "@coppice/machine";
import { CoppiceError } from "@coppice/protocol";
import type { DatabaseAddress } from "../tables/jobs.ts";
import type { Databases } from "./databases.ts";

/** What a tool's `database` stands for. Undefined if it is empty, as some models send what they mean to leave out. */
export async function findDatabase(
  name: string | undefined,
  databases: Pick<Databases, "list" | "urlOf"> | undefined,
  workspace: Folder,
): Promise<DatabaseAddress | undefined> {
  if (!name) return undefined;
  const names = databases?.list().map((each) => each.name) ?? [];
  if (databases && names.includes(name)) return { url: databases.urlOf(name) };
  const known = names.length ? `The databases are: ${names.join(", ")}.` : "The user can add a database under Data.";
  if (name.includes("://")) throw new CoppiceError("invalid_request", `"database" takes no URL. ${known}`);
  const file = await workspace.resolve(name, "read");
  if ((await file.stat())?.kind === "file") return { path: file.path };
  throw new CoppiceError("not_found", `There is no database or SQLite file "${name.slice(0, 200)}". ${known}`);
}
