import { expandTyped, type MarkdownCommand } from "@coppice/protocol";
import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { client } from "../data/api.ts";
import { useSessionStore } from "../data/session-context.ts";
import { Choices, type Completion } from "./choices.tsx";

async function listCommands(sessionId: string | undefined): Promise<MarkdownCommand[]> {
  return (await client.call("listCommands", { query: { sessionId } })).commands;
}

/** The prompt that `/name arguments` stands for. Any other text, such as a path, stays as it is. */
export async function expand(text: string, sessionId: string | undefined): Promise<string> {
  return (await expandTyped(text, () => listCommands(sessionId))) ?? text;
}

export function CommandChoices(completion: Completion): ReactElement {
  const { sessionId } = useSessionStore();
  // Read each time the list opens, since the user may just have written one.
  const { data = [] } = useQuery({
    queryKey: ["commands", sessionId],
    queryFn: () => listCommands(sessionId),
    staleTime: 0,
  });
  const placeIn = ({ name }: MarkdownCommand): number => name.toLowerCase().indexOf(completion.query.toLowerCase());
  const matches = data.filter((command) => placeIn(command) >= 0).sort((a, b) => placeIn(a) - placeIn(b));
  return (
    <Choices {...completion} label="Commands" matches={matches} nameOf={({ name }) => name}>
      {({ name, file, argumentHint, description, error, warnings = [] }) => (
        <>
          <strong title={file}>/{name}</strong> {argumentHint && <code>{argumentHint}</code>}{" "}
          <small>{error ?? description}</small> {warnings.length > 0 && <em>{warnings.join(" ")}</em>}
        </>
      )}
    </Choices>
  );
}
