import type { ResponseOf } from "@coppice/protocol";
import { skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { client, keys } from "../data/api.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { useSessionStore } from "../data/session-context.ts";

/** Fetched whenever it comes into view, since the user's own programs write to the folder too. */
export function useFiles(at?: string): UseQueryResult<ResponseOf<"listFiles">> {
  const { sessionId: id } = useSessionStore();
  return useQuery({
    queryKey: at ? ["files at", id, at] : keys.files(id),
    queryFn: id ? ({ signal }) => client.call("listFiles", { id, query: { at }, signal }) : skipToken,
    staleTime: 0,
    refetchOnWindowFocus: true,
  });
}

/** The open session's files, or those that a new one would start with. */
export function useMentionableFiles(): readonly { path: string }[] | undefined {
  const { sessionId } = useSessionStore();
  const own = useFiles();
  const starting = useQuery({
    queryKey: ["starting files"],
    queryFn: sessionId ? skipToken : ({ signal }) => client.call("listStartingFiles", { signal }),
    staleTime: 0,
  });
  return (sessionId ? own : starting).data?.files;
}

/** macOS stores names decomposed, and an input method may give full-width letters. */
function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

/** The files whose path holds every word, first those whose own name begins with the first word. */
export function matchFiles<Listed extends { path: string }>(
  files: readonly Listed[],
  query: string,
): readonly Listed[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const [first] = words;
  if (!first) return files;
  const best: Listed[] = [];
  const others: Listed[] = [];
  for (const file of files) {
    const path = fold(file.path);
    if (!words.every((word) => path.includes(word))) continue;
    (path.startsWith(first, path.lastIndexOf("/") + 1) ? best : others).push(file);
  }
  return best.concat(others);
}

/** Whether a new session has files from the start: the server's folder, or the demo's sample project. */
export function useStartsWithFiles(): boolean {
  const info = useServerInfo();
  return Boolean(info?.workspace) || info?.model === "demo";
}
