import { messageOf } from "@coppice/protocol";
import type { Config } from "../home/config.ts";
import { openSharedSettings } from "../home/shared-settings.ts";
import type { Verdict } from "./doctor.ts";

/** Also gives the settings that a server would have, since the page's providers are then the database's. It writes nothing. */
export async function examineDatabase(config: Config): Promise<{ config: Config; verdict?: Verdict }> {
  const url = config.databaseUrl;
  if (!url) return { config };
  const { Database, placeOf } = await import("@coppice/store/postgres");
  try {
    if (!(await Database.isUpToDate(url)))
      return { config, verdict: { state: "ok", finding: `${placeOf(url)}, to be set up at the next start` } };
    const database = await Database.open(url);
    const { kept, problem } = await openSharedSettings(database, config).finally(() => database.close());
    return {
      config: { ...config, ...kept },
      verdict: { state: problem ? "warning" : "ok", finding: problem ?? placeOf(url) },
    };
  } catch (error) {
    return { config, verdict: { state: "failed", finding: messageOf(error) } };
  }
}
