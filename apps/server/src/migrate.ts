import { isDeepStrictEqual } from "node:util";
import { MEMORY_SCOPES } from "@coppice/features";
import { CoppiceError } from "@coppice/protocol";
import { type Copied, Database, HomeCopy, type Outcome, placeOf } from "@coppice/store/postgres";
import type { Config } from "./home/config.ts";
import { keepServersOut } from "./home/ownership.ts";
import { type KeptSettings, openSharedSettings } from "./home/shared-settings.ts";
import { FilesCopy } from "./shared-files/copy-files.ts";
import { SharedFiles } from "./shared-files/shared-files.ts";

export interface Migration {
  /** The database, without its password. */
  place: string;
  /** In the order in which they are copied. Nothing is copied before it is asked for. */
  steps: Record<string, AsyncIterable<Copied>>;
}

/** Copies the settings made on the page. A name that the database already has keeps its value there. */
async function* copySettings(copy: HomeCopy, home: KeptSettings, there: KeptSettings): AsyncGenerator<Copied> {
  const { providers, defaultProvider, removed = [] } = home.connected.value;
  const [connected, databases] = [there.connected, there.addedDatabases];
  const add = async (mine: object, theirs: object | undefined, write: () => Promise<void>): Promise<Outcome> => {
    if (theirs) return isDeepStrictEqual(mine, theirs) ? "unchanged" : "conflict";
    await write();
    return "copied";
  };
  for (const provider of providers) {
    const theirs = connected.value.providers.find(({ name }) => name === provider.name);
    const write = (): Promise<void> =>
      connected.update(() => ({ ...connected.value, providers: [...connected.value.providers, provider] }));
    yield await copy.once(`provider ${provider.name}`, () => add(provider, theirs, write));
  }
  if (defaultProvider || removed.length) {
    yield await copy.once("the default provider", async () => {
      await connected.update(() => ({ defaultProvider, removed, ...connected.value }));
      return "copied";
    });
  }
  for (const [name, entry] of Object.entries(home.addedDatabases.value)) {
    const write = (): Promise<void> => databases.update(() => ({ ...databases.value, [name]: entry }));
    yield await copy.once(`database ${name}`, () => add(entry, databases.value[name], write));
  }
}

/** Gives `follow` the steps that copy the home into the database. The home is only read, and no server starts on it meanwhile. */
export async function migrateHome(config: Config, follow: (migration: Migration) => Promise<void>): Promise<void> {
  const { home, databaseUrl } = config;
  if (!databaseUrl)
    throw new CoppiceError(
      "invalid_request",
      `Set COPPICE_DATABASE_URL to the database that ${home.root} is to be copied into.`,
    );
  const letServersIn = keepServersOut(home);
  if (!letServersIn)
    throw new CoppiceError("session_busy", `A Coppice server owns ${home.root}. Stop it, and try again.`);
  let database: Database | undefined;
  try {
    database = await Database.open(databaseUrl);
    const copy = new HomeCopy(database, home.sessions);
    const shared = await openSharedSettings(database, config);
    if (shared.problem) throw new CoppiceError("invalid_request", shared.problem);
    const files = new FilesCopy(home, copy, await SharedFiles.open(database, config));
    // Each kind of thing that a home holds is one step. What others refer to comes before them.
    const steps = {
      checkpoints: files.checkpoints(),
      sessions: copy.sessions(),
      workspaces: files.workspaces(),
      documents: copy.documents(MEMORY_SCOPES),
      settings: copySettings(copy, config, shared.kept),
    };
    await follow({ place: placeOf(databaseUrl), steps }).finally(() => files.close());
  } finally {
    letServersIn();
    await database?.close();
  }
}
