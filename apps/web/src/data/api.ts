import { ApiError, Client } from "@coppice/client";
import { type RunStarted, SIGN_IN_PATH } from "@coppice/protocol";
import { MutationCache, notifyManager, QueryCache, QueryClient, type QueryKey } from "@tanstack/react-query";
import { create } from "zustand";
import { LINK_API, LINK_TOKEN } from "./link.ts";
import { showToast } from "./overlays.ts";

export const client = new Client({ url: LINK_API, token: LINK_TOKEN });

export type Connection = "connecting" | "online" | "lost" | "unauthorized";

export const useConnection = create<Connection>(() =>
  location.pathname === SIGN_IN_PATH ? "unauthorized" : "connecting",
);

export function setConnection(connection: Connection): void {
  useConnection.setState(connection, true);
}

export function useIsLost(): boolean {
  return useConnection((connection) => connection === "lost");
}

/** Reloads the page, so that no conversation stays in its memory. */
export function leave(): void {
  setConnection("unauthorized");
  queryClient.clear();
  location.replace("/");
}

// Tells other tabs of a sign-out, since a hidden tab holds no stream and would not hear it from the server.
export const signOuts = new BroadcastChannel("sign-out");
if (!LINK_TOKEN) signOuts.onmessage = leave;

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

/** The connection broke, or a proxy answered in the server's place, so the request may have arrived all the same. */
export function isAnswerLost(error: unknown): boolean {
  return error instanceof ApiError && (error.code === "unreachable" || error.code === "bad_response");
}

/** The answer to a request with this id. If it was lost, the server is asked whether the request arrived. */
export async function answerOrLookUp<Answer>(
  requestId: string,
  request: Promise<Answer>,
): Promise<Answer | RunStarted> {
  try {
    return await request;
  } catch (error) {
    if (!isAnswerLost(error)) throw error;
    return client.call("findRequest", { id: requestId }).catch(() => Promise.reject(error));
  }
}

function askForLogin(error: Error): void {
  if (hasStatus(error, 401)) setConnection("unauthorized");
}

/** A mutation's failure becomes a toast, unless it has this `meta` and shows its own. */
export const SHOWS_OWN_ERROR = { showsOwnError: true };

/** The user cancelled in a dialog. It ends a mutation, but is not shown as a failure. */
export class UserCancelled extends Error {}

export function showFailure(error: Error): void {
  if (!(error instanceof UserCancelled)) showToast(error.message);
}

// By default the page hears of a pending mutation a task later, which lets a second click or Enter start another.
notifyManager.setScheduler(queueMicrotask);

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: askForLogin }),
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      askForLogin(error);
      if (!mutation.meta?.showsOwnError) showFailure(error);
    },
  }),
  defaultOptions: {
    // Never stale, since the stream reports changes. Always online, since a local server works with no network.
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always", refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});

/** Whatever lies under one of these keys is refetched when the stream reports a change to it. */
export const keys = {
  sessionLists: ["sessions"],
  files: (sessionId: string | undefined): QueryKey => ["session", sessionId, "files"],
  background: (sessionId: string | undefined): QueryKey => ["session", sessionId, "background"],
  disk: (sessionId: string | undefined): QueryKey => ["disk", sessionId],
  tools: ["tools"],
  info: ["info"],
  overview: (sessionId: string | undefined): QueryKey => ["session", sessionId, "overview"],
  experiment: (id: string): QueryKey => ["experiment", id],
  session: (sessionId: string | undefined): QueryKey => ["session", sessionId],
};

/**
 * Refetches the queries under a key, or all. Requests under way are cancelled, since their answers may predate the
 * change.
 */
export async function refresh(queryKey?: QueryKey): Promise<void> {
  await queryClient.cancelQueries({ queryKey });
  await queryClient.invalidateQueries({ queryKey });
}
