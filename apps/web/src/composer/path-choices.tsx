import { type ReactElement, useMemo } from "react";
import { matchFiles, useMentionableFiles } from "../files/file-list-query.ts";
import { Choices, type Completion } from "./choices.tsx";

export function PathChoices(completion: Completion): ReactElement {
  const { query } = completion;
  const files = useMentionableFiles();
  const matches = useMemo(() => matchFiles(files ?? [], query), [files, query]);
  return <Choices {...completion} label="Files to mention" matches={matches} nameOf={({ path }) => path} />;
}
