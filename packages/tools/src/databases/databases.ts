import {
  CoppiceError,
  type DatabaseInfo,
  DatabaseName,
  DatabaseUrl,
  describeProblems,
  engineOf,
  type Kept,
  passwordsIn,
  type Table,
} from "@coppice/protocol";
import { previewDatabase, type TableQuery } from "../tables/preview.ts";
import type { DatabaseSettings } from "./settings.ts";

export interface DatabasesConfig {
  home: { settingsFile: string };
  file: { databases: DatabaseSettings; sharedWithUsers?: { databases: string[] } };
  /** Those that were added on the page. */
  addedDatabases: Kept<DatabaseSettings>;
  variables: Readonly<Record<string, string | undefined>>;
}

type Entry = DatabaseInfo & { url?: string };

/** The database servers of `coppice.json` and of the page. */
export class Databases {
  constructor(
    private readonly config: DatabasesConfig,
    private readonly secrets: { add(values: (string | undefined)[]): void },
    private readonly onChange: () => void,
  ) {
    config.addedDatabases.watch(() =>
      secrets.add(this.#entries.flatMap(({ url }) => (url ? [url, ...passwordsIn(url)] : []))),
    );
  }

  /** A user has only those that are shared. */
  list(owner?: string): DatabaseInfo[] {
    return this.#entriesOf(owner).map(({ url: _, ...info }) => info);
  }

  urlOf(name: string, owner?: string): string {
    const { url, problem = "" } = this.#get(name, owner);
    if (!url) throw new CoppiceError("invalid_request", problem);
    return url;
  }

  /** What a model with these tools has to know. Empty if there is no database. */
  instructionsFor(toolNames: readonly string[], owner?: string): string {
    const names = this.#entriesOf(owner).flatMap(({ name, engine }) => (engine ? `${name} (${engine})` : []));
    if (!names.length || !toolNames.includes("query_database")) return "";
    return `query_database also takes these as \`database\`, each in its own SQL: ${names.join(", ")}. \`show tables\` and \`describe TABLE\` work in all. To join one with files, use export_query first.`;
  }

  async preview(name: string, query: Omit<TableQuery, "path">, signal: AbortSignal, owner?: string): Promise<Table> {
    return previewDatabase({ url: this.urlOf(name, owner) }, query, signal);
  }

  /** Gives the number of tables. Throws, with the cause, if the database cannot be used. */
  async test(url: string, signal: AbortSignal): Promise<number> {
    return (await previewDatabase({ url }, { rows: 0 }, signal)).sheets?.length ?? 0;
  }

  async add(name: string, url: string): Promise<DatabaseInfo> {
    const { error } = DatabaseName.safeParse(name);
    if (error) throw new CoppiceError("invalid_request", `name: ${describeProblems(error)}`);
    this.#requireEditable(name);
    this.secrets.add([url, ...passwordsIn(url)]);
    await this.#store((added) => ({ ...added, [name]: { url } }));
    return { name, engine: engineOf(url), source: "page" };
  }

  remove(name: string): Promise<void> {
    return this.#store(({ [name]: _, ...others }) => {
      this.#requireEditable(this.#get(name).name);
      return others;
    });
  }

  /** `coppice.json` wins over the page. */
  get #entries(): Entry[] {
    const { file, variables, addedDatabases } = this.config;
    return Object.entries({ ...addedDatabases.value, ...file.databases }).map(
      ([name, { url: written, urlEnv = "" }]) => {
        const source = Object.hasOwn(file.databases, name) ? "file" : "page";
        const given = written ?? variables[urlEnv];
        const { data: url, error } = DatabaseUrl.safeParse(given);
        if (!error) return { name, source, engine: engineOf(url), url };
        const fault = given ? error.issues[0]?.message : "is not set. Set it, and start Coppice again";
        return { name, source, problem: `${urlEnv}, which holds the URL of ${name}, ${fault}.` };
      },
    );
  }

  #entriesOf(owner: string | undefined): Entry[] {
    const shared = this.config.file.sharedWithUsers?.databases;
    return this.#entries.filter(({ name }) => owner === undefined || shared?.includes(name));
  }

  #get(name: string, owner?: string): Entry {
    const entry = this.#entriesOf(owner).find((each) => each.name === name);
    if (!entry) throw new CoppiceError("not_found", `There is no database "${name.slice(0, 100)}".`);
    return entry;
  }

  #requireEditable(name: string): void {
    const { file, home } = this.config;
    if (Object.hasOwn(file.databases, name))
      throw new CoppiceError("invalid_request", `"${name}" is set in ${home.settingsFile}. Change it there.`);
  }

  async #store(change: (added: DatabaseSettings) => DatabaseSettings): Promise<void> {
    const { addedDatabases } = this.config;
    await addedDatabases.update(() => change(addedDatabases.value));
    this.onChange();
  }
}
