import { Command as Cmdk } from "cmdk";
import { Search } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useState } from "react";
import { flushSync } from "react-dom";
import { openMatch } from "../data/open-match.ts";
import { usePaletteSearch } from "../data/overlays.ts";
import { useSessionList } from "../data/server-queries.ts";
import { type Command, useCommands } from "../ui/commands.ts";
import { Modal } from "../ui/dialog.tsx";
import { formatMoment } from "../ui/format.ts";
import { Keys } from "../ui/keys.tsx";
import styles from "./palette.module.css";

const SESSIONS_SHOWN = 8;

/** The commands whose title has every word, the earliest match first. */
function matching(commands: Command[], search: string): Command[] {
  const words = search.toLowerCase().split(/\s+/);
  const placeOf = ({ title }: Command): number => title.toLowerCase().indexOf(words[0] ?? "");
  return commands
    .filter(
      ({ id, enabled, title }) =>
        enabled && id !== "palette" && words.every((word) => title.toLowerCase().includes(word)),
    )
    .sort((a, b) => placeOf(a) - placeOf(b) || a.title.localeCompare(b.title));
}

export function Palette({ onClose }: { onClose(): void }): ReactElement {
  const search = usePaletteSearch();
  const [pointedAt, setPointedAt] = useState("");
  const commands = matching(Object.values(useCommands()), search.trim());
  const found = useSessionList(search.trim());
  const sessions = (!found.isPlaceholderData && found.data?.slice(0, SESSIONS_SHOWN)) || [];
  // Sessions arrive after the keystroke, and Enter must still have something to choose.
  const ids = [...commands, ...sessions].map(({ id }) => id);
  const value = ids.includes(pointedAt) ? pointedAt : (ids[0] ?? "");

  /** The palette gives the focus back first, so that the action can move it on. */
  const choose = (action: () => void): void => {
    flushSync(onClose);
    action();
  };
  const closeOnOwnShortcut = (event: KeyboardEvent): void => {
    if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    onClose();
  };

  return (
    <Modal className={styles.palette} label="Command palette" onClose={onClose}>
      <Cmdk
        label="Search commands and sessions"
        shouldFilter={false}
        vimBindings={false}
        loop
        value={value}
        onValueChange={setPointedAt}
        onKeyDown={closeOnOwnShortcut}
      >
        <div className={styles.search}>
          <Search />
          <Cmdk.Input
            data-takes-focus
            placeholder="Run a command or find a session"
            maxLength={500}
            value={search}
            onValueChange={(text) => usePaletteSearch.setState(text)}
          />
        </div>
        <Cmdk.List className={styles.list} hidden={!ids.length}>
          {commands.length > 0 && (
            <Cmdk.Group heading="Commands">
              {commands.map(({ id, title, shortcut, run }) => (
                <Cmdk.Item key={id} value={id} className={styles.item} onSelect={() => choose(run)}>
                  <span className="truncate">{title}</span>
                  {shortcut && <Keys shortcut={shortcut} />}
                </Cmdk.Item>
              ))}
            </Cmdk.Group>
          )}
          {sessions.length > 0 && (
            <Cmdk.Group heading="Sessions">
              {sessions.map(({ id, title, busy, updatedAt }) => (
                <Cmdk.Item
                  key={id}
                  value={id}
                  className={styles.item}
                  onSelect={() => choose(() => openMatch(id, search))}
                >
                  <span className="truncate">{title}</span>
                  <small>{busy ? "Running" : formatMoment(updatedAt)}</small>
                </Cmdk.Item>
              ))}
            </Cmdk.Group>
          )}
        </Cmdk.List>
        {!ids.length && (
          <p className={styles.empty} role="status">
            {found.isFetching ? "Searching…" : (found.error?.message ?? "No command or session matches.")}
          </p>
        )}
      </Cmdk>
    </Modal>
  );
}
