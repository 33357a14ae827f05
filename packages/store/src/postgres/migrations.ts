/**
 * The schema `coppice`, step by step. A database's version is the number of steps that it has taken, so a step that was
 * released never changes: add one at the end. Name every table with its schema.
 */
export const MIGRATIONS: readonly string[] = [
  // The store. JSON is kept as text, since jsonb refuses NUL and lone surrogates.
  `create table coppice.documents (
    collection text collate "C",
    id text collate "C",
    value text not null,
    primary key (collection, id)
  );
  create table coppice.settings (name text primary key, value text not null);
  create table coppice.sessions (
    id text collate "C" primary key,
    number bigint generated always as identity,
    lines integer not null default 0,
    digest text,
    -- Hashes, or empty.
    owner text collate "C" not null,
    key text collate "C" not null,
    part_of text collate "C" not null,
    -- Without case, like a record's words.
    title text,
    updated_at text collate "C",
    active_at text collate "C"
  );
  create index on coppice.sessions (part_of, owner, updated_at, id);
  create index on coppice.sessions (key) where key <> '';
  create index on coppice.sessions (owner, active_at, id) where active_at is not null;
  create table coppice.records (
    session_id text collate "C" references coppice.sessions on delete cascade,
    position integer,
    write uuid not null,
    line text not null,
    words text,
    primary key (session_id, position)
  );
  create table coppice.file_references (
    session_id text collate "C" references coppice.sessions on delete cascade,
    hash text collate "C",
    primary key (session_id, hash)
  );
  create table coppice.request_ids (
    owner text collate "C",
    request_id text collate "C",
    session_id text collate "C" not null references coppice.sessions on delete cascade,
    run_id text not null,
    primary key (owner, request_id)
  );
  create index on coppice.request_ids (session_id);
  create table coppice.journals (
    id bigint generated always as identity primary key,
    session_id text collate "C" not null references coppice.sessions on delete cascade,
    run_id text collate "C" not null,
    writer text not null,
    parts integer not null default 0,
    unique (session_id, run_id)
  ) with (fillfactor = 70);
  create table coppice.journal_parts (
    journal bigint references coppice.journals on delete cascade,
    part integer,
    events text not null,
    primary key (journal, part)
  );
  create table coppice.request_fragments (
    session_id text collate "C" references coppice.sessions on delete cascade,
    hash text collate "C",
    line text not null,
    primary key (session_id, hash)
  );
  create table coppice.requests (
    session_id text collate "C" references coppice.sessions on delete cascade,
    run_id text collate "C",
    hash text collate "C",
    position bigint generated always as identity,
    line text not null,
    primary key (session_id, run_id, hash)
  );
  -- What "coppice migrate" has brought, so that it never brings back what was deleted or changed here.
  create table coppice.copied (
    name text collate "C" primary key,
    hash text not null
  )`,
  // The queue: a row for each run that is not over, and the messages on their way to one.
  `create table coppice.active_runs (
    run_id text collate "C" primary key,
    session_id text collate "C" not null,
    -- These three are null for a run that was never queued, such as a sub-agent's.
    job_id text collate "C",
    position integer,
    job text,
    status text not null default 'queued',
    -- The key of the advisory lock that its server holds.
    owner bigint,
    take integer not null default 0,
    losses integer not null default 0,
    has_started boolean not null default false,
    is_cancelled boolean not null default false,
    offered_at timestamptz
  );
  create index on coppice.active_runs (session_id);
  create unique index on coppice.active_runs (session_id) where position = 1;
  create index on coppice.active_runs (job_id);
  create table coppice.run_messages (
    id uuid primary key,
    position bigint generated always as identity,
    run_id text collate "C" not null,
    body text not null,
    outcome text,
    sent_at timestamptz not null default now()
  );
  create index on coppice.run_messages (run_id)`,
  // Checkpoints. A tree has `refs`. `key` names the bytes, which are in `object_chunks` unless they are in a bucket.
  `create table coppice.objects (
    hash text collate "C" primary key,
    size bigint not null,
    key text collate "C" not null,
    in_bucket boolean not null,
    refs text[] collate "C"
  );
  create table coppice.object_chunks (
    key text collate "C",
    part integer,
    bytes bytea not null,
    primary key (key, part)
  );
  create table coppice.object_trash (key text collate "C", in_bucket boolean, primary key (key, in_bucket));
  create table coppice.object_holds (
    holder text collate "C" not null,
    hashes text[] collate "C" not null,
    taken_at timestamptz not null default now(),
    released_at timestamptz,
    is_finished boolean not null default false
  );
  create index on coppice.object_holds (holder);
  -- A function, so that it looks only after any sweep that is under way.
  create function coppice.hold_objects(text, text[]) returns table (hash text, is_tree boolean) language sql as $$
    select pg_advisory_xact_lock_shared(hashtextextended('coppice.objects', 0));
    insert into coppice.object_holds (holder, hashes) values ($1, $2);
    select hash, refs is not null from coppice.objects where hash in (select unnest($2))
  $$`,
  // The homes and hosts that have files of a session, and the one that a queued run waits for. A host has no `worked_at`.
  `create table coppice.session_sites (
    session_id text collate "C",
    site text,
    has_repository boolean not null default false,
    worked_at timestamptz,
    primary key (session_id, site)
  );
  alter table coppice.active_runs add site text`,
];
