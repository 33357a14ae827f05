import type { databaseRoutes } from "@coppice/protocol";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";
import { whenReaderLeaves } from "../sse.ts";

export function databaseHandlers({ databases }: Pick<Parts, "databases">): HandlersOf<typeof databaseRoutes> {
  return {
    listDatabases: ({ caller }) => ({ databases: databases.list(caller.owner) }),
    testDatabase: async ({ body, response }) => ({
      tableCount: await databases.test(body.url, whenReaderLeaves(response)),
    }),
    addDatabase: ({ name, body }) => databases.add(name, body.url),
    async removeDatabase({ name }) {
      await databases.remove(name);
      return { ok: true };
    },
    previewDatabase: ({ name, query: { sheet, limit = 100 }, response, caller }) =>
      databases.preview(name, { sheet, rows: limit }, whenReaderLeaves(response), caller.owner),
  };
}
