// A provider stores replies, conversations and files per account, and all users share the server's key. So a user's
// request sent with that key must not refer to any of them, since they could belong to another user.
import type { Json, Piece } from "@coppice/formats/wire";
import { CoppiceError, isObject } from "@coppice/protocol";
import { historyPieces, pieceOf } from "./plan.ts";
import type { ConversationTree } from "./threading/conversation-tree.ts";
import type { Understood } from "./wire/call.ts";

const REFERENCE_FIELD =
  /^(previous_\w+_id|conversation(_id)?|prompt|(file|vector_store|container|skill|approval_request)_?ids?|file_?uri|cached_?content|data_sources)$/i;
/** Gemini, Moonshot and Qwen name an uploaded file by a URL. */
const FILE_URL = /^\s*(https:\/\/generativelanguage\.googleapis\.com\/\S*files\/|ms:\/\/|fileid:\/\/)/i;
/** The names in these are the agent's own, and mean nothing to the provider. */
const FREE_FIELD = /^(parameters|input_schema|input_examples|schema|metadata|client_metadata|arguments)$/;

function isReference(name: string, value: unknown): boolean {
  if (typeof value === "string" && FILE_URL.test(value)) return true;
  if (name === "container") return typeof value === "string" || (isObject(value) && "id" in value);
  if (name === "audio") return isObject(value) && "id" in value;
  return REFERENCE_FIELD.test(name) && (Array.isArray(value) ? value.length > 0 : Boolean(value));
}

/** The name of the first field that refers to something at the provider. */
function referenceIn(value: unknown): string | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  const isCall = "type" in value && value.type === "tool_use";
  for (const [name, field] of Object.entries(value)) {
    if (FREE_FIELD.test(name) || (isCall && name === "input")) continue;
    const found = isReference(name, field) ? name : referenceIn(field);
    if (found) return found;
  }
  return undefined;
}

function refuse(field: string): never {
  throw new CoppiceError(
    "forbidden",
    `The recorded request names something that its provider keeps (${field.slice(0, 100)}), so a user cannot send it with the server's key. Run the agent again, or go on with Coppice's own agent (takeOver).`,
  );
}

/**
 * An item's id is a reference too, so ids are removed. Reasoning and calls that the provider ran are useless without
 * their ids, so they are dropped.
 */
function withoutIds({ items }: Piece): Piece {
  const isWhole = ({ type, call_id }: Json): boolean => Boolean(call_id) || !/^reasoning$|_call$/.test(`${type}`);
  if (items.some(({ type, role }) => type === "item_reference" || (!type && !role))) refuse("item_reference");
  return { items: items.filter(isWhole).map(({ id: _, ...item }) => item) };
}

/** Replaces the references in a Responses request with the replies themselves, taken from the session's record. */
function spelledOut(call: Understood, tree: ConversationTree): Json {
  const { previousId, pieces } = call.request;
  const previous = previousId ? (tree.replyNamed(previousId) ?? refuse("previous_response_id")) : undefined;
  const own = pieces.map((piece) => {
    const named = piece.reference && tree.replyNamed(piece.reference);
    return named ? pieceOf(call, named.message) : piece;
  });
  const all = [...(previous ? historyPieces(call, tree, previous) : []), ...own];
  return call.format.withPieces({ ...call.body, previous_response_id: undefined }, all.map(withoutIds));
}

/** The request's body with no reference to what the provider keeps. Throws if the record cannot stand in for one. */
export function selfContainedBody(call: Understood, tree: ConversationTree): Json {
  const body = call.protocol === "responses" ? spelledOut(call, tree) : call.body;
  const field = referenceIn(body);
  return field ? refuse(field) : body;
}
