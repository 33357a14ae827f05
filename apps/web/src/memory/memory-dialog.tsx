import type { ResponseOf } from "@coppice/protocol";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { client } from "../data/api.ts";
import { useNavigation } from "../data/navigation.ts";
import { useMemoryRequest } from "../data/overlays.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { formatCount } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { SearchField } from "../ui/search-field.tsx";
import styles from "./memory.module.css";
import { MEMORIES_KEY, MemoryForm } from "./memory-form.tsx";
import { MemoryRow, PastMessageRow } from "./rows.tsx";

const PAGE = 100;
/** No event tells of a change, so nothing is kept once the dialog has closed. */
const WHILE_OPEN = { gcTime: 0, placeholderData: keepPreviousData };

function ownerOf({ key, workspace, machine }: ResponseOf<"listMemories">["scope"]): string {
  if (key !== undefined) return "This chat has a memory of its own.";
  return workspace
    ? `Shared by the sessions in ${workspace}${machine ? ` on ${machine}` : ""}.`
    : "Shared by the sessions that have no folder of yours.";
}

/** The memory whose link in the chat opened the dialog. It may be too old for the first page. */
function Linked({ id }: { id: string }): ReactElement | null {
  const { data, error } = useQuery({
    queryKey: [...MEMORIES_KEY, "one", id],
    queryFn: () => client.call("getMemory", { id }),
    ...WHILE_OPEN,
  });
  if (error) return <li className={styles.none}>That memory has been deleted.</li>;
  return data ? <MemoryRow memory={data} startsInEdit /> : null;
}

function PastSessions({ sessionId, q }: { sessionId?: string; q: string }): ReactElement {
  const { data, error } = useQuery({
    queryKey: [...MEMORIES_KEY, "past", sessionId, q],
    queryFn: ({ signal }) => client.call("searchPastSessions", { query: { sessionId, q }, signal }),
    ...WHILE_OPEN,
  });
  return (
    <>
      <h3>In past sessions</h3>
      <ul aria-label="In past sessions">
        {data?.messages.map((message) => (
          <PastMessageRow key={message.sessionId} message={message} />
        ))}
        {!data?.messages.length && (
          <li className={styles.none}>{error?.message ?? (data ? "No message matches." : "Searching…")}</li>
        )}
      </ul>
    </>
  );
}

export function MemoryDialog({ onClose }: { onClose(): void }): ReactElement {
  const sessionId = useNavigation((navigation) => navigation.sessionId);
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(PAGE);
  const [isAdding, setIsAdding] = useState(false);
  const q = search.trim();
  const linkedId = useMemoryRequest(({ id }) => id);
  const { data, error } = useQuery({
    queryKey: [...MEMORIES_KEY, "list", sessionId, q, limit],
    queryFn: ({ signal }) => client.call("listMemories", { query: { sessionId, q: q || undefined, limit }, signal }),
    ...WHILE_OPEN,
  });
  const add = async (text: string): Promise<void> => {
    await client.call("addMemory", { body: { text, sessionId } });
    setSearch("");
  };
  const empty = data?.total
    ? "No memory matches."
    : "Nothing is remembered yet. Ask the agent to remember something, or add it here. It comes up with the prompts that it bears on.";
  return (
    <Dialog title="Memory" isWide onClose={onClose}>
      <div className={styles.memory}>
        <div className={styles.bar}>
          <SearchField
            className={styles.search}
            aria-label="Search memories and past sessions"
            placeholder="Search memories and past sessions"
            value={search}
            onChange={({ target }) => {
              setSearch(target.value);
              useMemoryRequest.setState({ id: undefined });
            }}
          />
          <Button icon={Plus} disabled={isAdding} onClick={() => setIsAdding(true)}>
            Add
          </Button>
        </div>
        {isAdding && <MemoryForm save={add} onClose={() => setIsAdding(false)} />}
        {error && <Notice tone="danger">{error.message}</Notice>}
        <div className={styles.lists}>
          <ul aria-label="Memories">
            {linkedId && <Linked id={linkedId} />}
            {data?.memories.map((memory) => memory.id !== linkedId && <MemoryRow key={memory.id} memory={memory} />)}
            {data?.memories.length === 0 && <li className={styles.none}>{empty}</li>}
          </ul>
          {data?.memories.length === limit && limit < data.total && limit < PAGE * PAGE && (
            <Button onClick={() => setLimit(limit + PAGE)}>Show more</Button>
          )}
          {q && <PastSessions sessionId={sessionId} q={q} />}
        </div>
        <div className={styles.bar}>
          <small>{data && `${formatCount(data.total, "memory", "memories")}. ${ownerOf(data.scope)}`}</small>
          <Button onClick={onClose}>Close</Button>
        </div>
      </div>
    </Dialog>
  );
}
