import { hash } from "node:crypto";
import type { Machine } from "@coppice/machine";
import { RECORDING_KEY } from "@coppice/protocol";
import * as z from "zod";

/** The collection with one document for each scope that has had a memory. */
export const SCOPES = "memory-scopes";
/** A memory's id begins with its scope's. */
export const SCOPE_ID_LENGTH = 12;

/** Whose memory it is: a chat's, else a folder's, else that of all managed sessions. Each user has their own of each. */
export const Scope = z.object({
  key: z.string().optional(),
  workspace: z.string().optional(),
  /** Where that folder is. */
  machine: z.string().optional(),
  owner: z.string().optional(),
});
export type Scope = z.infer<typeof Scope>;

/** `stamp` changes with every write, which tells each server when to read the memories again. */
export const ScopeDocument = Scope.extend({ stamp: z.string() });
export type ScopeDocument = z.infer<typeof ScopeDocument>;

/** Imports and recordings have keys too, but are the user's own sessions. */
export function scopeOf({ key, workspace, machine, owner }: Scope): Scope {
  const isChat = key !== undefined && !key.startsWith("import:") && !key.startsWith(RECORDING_KEY);
  const place = workspace === undefined ? {} : { workspace, machine };
  return isChat ? { key, ...place, owner } : { ...place, owner };
}

export type Defaults = Pick<Machine, "defaultFolder" | "nameFor">;

/**
 * The scope of a session that does not exist yet. Only the administrator's sessions use the server's default folder.
 */
export function scopeOfNew(owner: string | undefined, machine: Defaults): Scope {
  if (owner !== undefined) return { owner };
  return scopeOf({ workspace: machine.defaultFolder, machine: machine.nameFor?.(undefined) });
}

export function nameOf({ key, workspace = "", machine, owner }: Scope): string {
  const name = key === undefined ? `folder ${machine ? `${machine}:` : ""}${workspace}` : `chat ${key}`;
  return owner === undefined ? name : `user ${owner} ${name}`;
}

/** The collection of a scope's memories. */
export function collectionOf(scope: Scope): string {
  return `memories-${idOf(scope)}`;
}

export function idOf(scope: Scope): string {
  return hash("sha256", nameOf(scope)).slice(0, SCOPE_ID_LENGTH);
}
