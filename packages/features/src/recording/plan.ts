import type { AgentRequest, ClientHints, Json, Piece } from "@coppice/formats/wire";
import { keptReplyOf } from "@coppice/formats/wire";
import type { AgentMessage, MessageEntry, RecordingSettings } from "@coppice/protocol";
import { isUnfinished } from "@coppice/protocol";
import type { ConversationTree } from "./threading/conversation-tree.ts";
import { OWN_ID_MARK } from "./threading/conversation-tree.ts";
import type { Placement } from "./threading/placement.ts";
import { Placer } from "./threading/placement.ts";
import type { Departure } from "./threading/rerun.ts";
import { Rerun } from "./threading/rerun.ts";
import type { ReplyEntry, Step } from "./threading/steps.ts";
import { isReply, pairResults, stepsOf } from "./threading/steps.ts";
import type { Understood } from "./wire/call.ts";
import type { Masker } from "./writing/masker.ts";

/** What to do with one request. Planning writes nothing, so it works even when the store cannot be written. */
export interface Plan {
  placement: Placement;
  /** The steps that are not yet on the tree. */
  newSteps: Step[];
  /** With its system prompt and tools masked. */
  request: AgentRequest;
  replay?: { reply: ReplyEntry; note?: string };
  departure?: Departure;
  /** The request follows a reply that was not replayed, so an earlier request already reported leaving the record. */
  hadLeft: boolean;
  /** Set if the provider must be sent a different body from the agent's own. */
  body?: Json;
}

interface Circumstances {
  tree: ConversationTree;
  settings: RecordingSettings;
  hints: ClientHints;
  masker: Masker;
  /** The last entry of each of the agent's open runs, the latest first. */
  openTips: string[];
}

/** A message of the tree as a request would hold it. */
export function pieceOf({ protocol, format, request }: Understood, message: AgentMessage): Piece {
  const kept = message.role === "assistant" ? keptReplyOf(protocol, message) : undefined;
  return { items: format.itemsOf(message, request.tools, kept?.items) };
}

/** A Codex sub-agent inherits its parent's history. Its own history begins with the first message addressed to it. */
function ownPieces(pieces: Piece[], { parentThread }: ClientHints): Piece[] {
  const name = parentThread && pieces.findLast(({ recipient }) => recipient)?.recipient;
  return name ? pieces.slice(pieces.findIndex(({ recipient }) => recipient === name)) : pieces;
}

/** The path to a reply, as far as it is the same conversation. */
export function historyPieces(call: Understood, tree: ConversationTree, reply: MessageEntry): Piece[] {
  const history: MessageEntry[] = [];
  for (let entry: MessageEntry | undefined = reply; entry; entry = tree.messageAbove(entry))
    if (!isUnfinished(entry.message)) history.push(entry);
  return history.reverse().map(({ message }) => pieceOf(call, message));
}

/**
 * The body with the user's edits in place of what the agent sent. The provider knows nothing of a reply that was edited,
 * and may have forgotten one that was replayed, so a reference to either is replaced by the reply itself.
 */
function mendedBody(
  call: Understood,
  tree: ConversationTree,
  steps: Step[],
  { entries }: Placement,
  rerun?: Rerun,
): Json | undefined {
  const { format, body, request } = call;
  const isUnknownUpstream = (id: string | undefined, entry: MessageEntry | undefined): entry is MessageEntry =>
    entry !== undefined && id !== undefined && (id.includes(OWN_ID_MARK) || rerun?.has(entry) === true);
  const mended = new Map<Piece | undefined, Piece>();
  for (const [index, { message, piece }] of steps.entries()) {
    const entry = entries[index];
    if (entry && rerun?.replaces(message, entry)) {
      // The agent's own id for the call, which the tree may have under another.
      const ids = message.role === "toolResult" ? { toolCallId: message.toolCallId } : {};
      mended.set(piece, pieceOf(call, { ...entry.message, ...ids }));
    }
  }
  for (const piece of request.pieces) {
    const id = piece.reference ?? piece.items.map((item) => String(item.id)).find((each) => each.includes(OWN_ID_MARK));
    const named = id === undefined ? undefined : tree.replyNamed(id);
    if (isUnknownUpstream(id, named)) mended.set(piece, pieceOf(call, named.message));
  }
  const pieces = request.pieces.map((piece) => mended.get(piece) ?? piece);
  const previous = request.previousId === undefined ? undefined : tree.replyNamed(request.previousId);
  if (!isUnknownUpstream(request.previousId, previous))
    return mended.size ? format.withPieces(body, pieces) : undefined;
  const history = historyPieces(call, tree, previous);
  return format.withPieces({ ...body, previous_response_id: undefined }, [...history, ...pieces]);
}

export function planOf(call: Understood, { tree, settings, hints, masker, openTips }: Circumstances): Plan {
  const { previousId, systemPrompt, tools } = call.request;
  const request = { ...call.request, ...masker.input({ systemPrompt, tools }) };
  const base = previousId === undefined ? undefined : tree.replyNamed(previousId);
  const pieces = ownPieces(request.pieces, hints);
  for (const piece of pieces)
    if (piece.reference) piece.message = tree.replyNamed(piece.reference)?.message ?? piece.message;
  const masked = stepsOf(pieces, hints.client).map((step) => ({
    ...step,
    message: isReply(step) ? masker.reply(step.message) : masker.input(step.message),
  }));
  const steps = pairResults(masked, base?.message);
  const rerun = settings.offline || settings.replayTo !== null ? new Rerun(tree, settings, hints.client) : undefined;
  const placement = new Placer(
    tree,
    { request, hints, steps, base, openTips },
    {
      closeness: rerun && ((sent, entry) => rerun.closeness(sent, entry)),
      isAwaited: ({ id }) => openTips.includes(id),
    },
  ).place();

  const followed = rerun?.follow(placement, steps, request);
  const replies = [base, ...placement.entries].filter((entry) => entry && isReply(entry));
  const plan = {
    placement,
    request,
    newSteps: steps.slice(placement.entries.length),
    hadLeft: replies.some((entry) => entry && rerun && !rerun.has(entry)),
  };
  const outcome = followed && ("reply" in followed ? { replay: followed } : { departure: followed });
  return { ...plan, ...outcome, body: mendedBody(call, tree, steps, placement, rerun) };
}
