import type { DatabaseInfo } from "@coppice/protocol";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { Database } from "lucide-react";
import type { ReactElement } from "react";
import { client, keys } from "../data/api.ts";
import { IS_READER } from "../data/link.ts";
import { showDatabase } from "../data/navigation.ts";
import styles from "./file-list.module.css";

/** Below the tools' key, since the server announces a change of databases as a change of tools. */
export const DATABASES_KEY = [...keys.tools, { part: "databases" }];

export function useDatabases(): UseQueryResult<DatabaseInfo[]> {
  return useQuery({
    queryKey: DATABASES_KEY,
    enabled: !IS_READER,
    queryFn: async ({ signal }) => (await client.call("listDatabases", { signal })).databases,
  });
}

export function DatabaseList({ databases, openName }: { databases: DatabaseInfo[]; openName?: string }): ReactElement {
  return (
    <nav className={styles.databases} aria-label="Databases">
      {databases.map(({ name, engine }) => (
        <button
          key={name}
          type="button"
          className={styles.file}
          aria-current={name === openName}
          data-selected={name === openName}
          onClick={() => showDatabase(name)}
        >
          <Database />
          <span className="truncate">{name}</span> <span className={styles.folder} />
          <span className={styles.size}>{engine ?? "no URL"}</span>
        </button>
      ))}
    </nav>
  );
}
