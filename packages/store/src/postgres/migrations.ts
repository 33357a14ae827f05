/**
 * The schema `coppice`, step by step. A database's version is the number of steps that it has taken, so a step that was
 * released never changes: add one at the end. Name every table with its schema.
 */
export const MIGRATIONS: readonly string[] = [
  // The store. JSON is kept as text, since jsonb refuses NUL and half characters.
  `create table coppice.documents (
    collection text collate "C",
    id text collate "C",
    value text not null,
    primary key (collection, id)
  )`,
];
