import { parseJson } from "@coppice/protocol";
import { checkedDocumentId } from "../names.ts";
import type { Documents, Hold } from "../store.ts";
import type { Database } from "./database.ts";

export class PostgresDocuments implements Documents {
  constructor(private readonly database: Database) {}

  async get(collection: string, id: string): Promise<unknown> {
    const statement = "select value from coppice.documents where collection = $1 and id = $2";
    const [row] = await this.database.patient<{ value: string }>(statement, [collection, checkedDocumentId(id)]);
    return row && parseJson(row.value);
  }

  async put(collection: string, id: string, value: object, hold?: Hold): Promise<void> {
    await this.database.write(
      "insert into coppice.documents values ($1, $2, $3) on conflict (collection, id) do update set value = $3",
      [collection, checkedDocumentId(id), JSON.stringify(value)],
      hold,
    );
  }

  async delete(collection: string, id: string, hold?: Hold): Promise<void> {
    const statement = "delete from coppice.documents where collection = $1 and id = $2";
    await this.database.write(statement, [collection, checkedDocumentId(id)], hold);
  }

  async ids(collection: string): Promise<string[]> {
    const statement = "select id from coppice.documents where collection = $1 order by id";
    return (await this.database.patient<{ id: string }>(statement, [collection])).map(({ id }) => id);
  }
}
