import type { ToolRun, ToolRunRequest } from "@coppice/protocol";
import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { client, keys, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";

interface ToolRunner {
  /** Takes a function, so that arguments which cannot be read fail as those which the server refuses do. */
  run: UseMutationResult<ToolRun, Error, () => ToolRunRequest>;
  stop(): void;
}

export function useToolRun(sessionId: string, name: string): ToolRunner {
  const request = useRef<AbortController>(undefined);
  useEffect(() => () => request.current?.abort(), []);

  const run = useMutation({
    meta: SHOWS_OWN_ERROR,
    async mutationFn(readBody: () => ToolRunRequest) {
      const body = readBody();
      request.current = new AbortController();
      const { signal } = request.current;
      return client.call("runTool", { id: sessionId, name, body, signal });
    },
    onSettled: () => void refresh(keys.session(sessionId)),
  });
  return {
    run,
    stop: () => request.current?.abort(new Error("Stopped. It may have had part of its effect.")),
  };
}
