// A site is a home or a host that has files of a session. Its jobs go there while a server of that site takes runs.
import type { Database, Query } from "@coppice/store/postgres";

/** After a restart of the database, or a break, all servers get this long to come back before they count as dead. */
export const COME_BACK_SECONDS = 3;

/** Where this server is, and what it has. */
export interface Sites {
  home: string;
  host: string;
  /** Undefined unless this server has the session's workspace. */
  workspaceOf(sessionId: string): { hasRepository: boolean } | undefined;
}

/** SQL: whether a server of that site takes runs. Such a one shares the lock on the site's name. */
export const isOpen = (site: string): string => `(
  pg_postmaster_start_time() > now() - interval '${COME_BACK_SECONDS} s' or hashtextextended(${site}, 0) in (
    select classid::bigint << 32 | objid::bigint from pg_locks
    where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())
  ))`;

/**
 * SQL: the site for a session's job, or null for any. A copy with a repository comes before a later one without. A run
 * that has lost its server waits for no home, only for the host of its folder.
 */
export const siteFor = (sessionId: string, isFirstTake = "true"): string => `(
  select known.site from coppice.session_sites as known
  where known.session_id = ${sessionId} and (${isFirstTake} or known.worked_at is null) and ${isOpen("known.site")}
  order by known.has_repository desc, known.worked_at desc nulls last limit 1)`;

/** For as long as the connection lasts, or until `closeSites`. */
export const openSites = (query: Query, sites: string[]): Promise<unknown> =>
  query("select pg_advisory_lock_shared(hashtextextended(site, 0)) from unnest($1::text[]) as site", [sites]);

export const closeSites = (query: Query, sites: string[]): Promise<unknown> =>
  query("select pg_advisory_unlock_shared(hashtextextended(site, 0)) from unnest($1::text[]) as site", [sites]);

/** Says which host has the folder that a session works in. */
export async function setHost({ patient }: Database, sessionId: string, host: string): Promise<void> {
  await patient("insert into coppice.session_sites values ($1, $2) on conflict do nothing", [sessionId, host]);
}

export async function forgetSites({ patient }: Database, sessionId: string): Promise<void> {
  await patient("delete from coppice.session_sites where session_id = $1", [sessionId]);
}
