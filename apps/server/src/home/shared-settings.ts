import { ConnectedFile, LearnedList } from "@coppice/models/providers";
import type { Database, SharedSettings } from "@coppice/store/postgres";
import { DatabaseSettings } from "@coppice/tools";
import type { Config } from "./config.ts";
import { passwordOfDatabase } from "./database-url.ts";

/** What a server itself writes of its settings. */
export type KeptSettings = Pick<Config, "connected" | "addedDatabases" | "learnedWindows">;

export interface Shared {
  /** These replace the settings files in the home. */
  kept: KeptSettings;
  settings: SharedSettings;
  /** For whoever runs the server. */
  problem?: string;
}

export async function openSharedSettings(database: Database, { token, databaseUrl }: Config): Promise<Shared> {
  const { SharedSettings } = await import("@coppice/store/postgres");
  const phrases = [token, databaseUrl && passwordOfDatabase(databaseUrl)].flatMap((phrase) => phrase || []);
  const settings = new SharedSettings(database, phrases);
  const kept = {
    connected: settings.keep("providers", {
      schema: ConnectedFile,
      empty: { providers: [] },
      holdsKeys: ({ providers }) => providers.some(({ apiKey }) => apiKey),
    }),
    addedDatabases: settings.keep("databases", {
      schema: DatabaseSettings,
      empty: {},
      holdsKeys: (databases) => Object.keys(databases).length > 0,
    }),
    learnedWindows: settings.keep("windows", { schema: LearnedList, empty: [], holdsKeys: () => false }),
  };
  await settings.refresh();
  const names = [...settings.unreadable].join(" and ");
  const problem = `The ${names} that were added on the page cannot be decrypted, and are left out. Set COPPICE_TOKEN to what it was then, or add them again.`;
  return { kept, settings, problem: names ? problem : undefined };
}
