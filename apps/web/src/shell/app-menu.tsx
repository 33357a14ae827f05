import {
  Brain,
  Download,
  Ellipsis,
  Import,
  Keyboard,
  Monitor,
  Moon,
  Pencil,
  Server,
  Share2,
  Sun,
  Trash2,
} from "lucide-react";
import type { ReactElement } from "react";
import { IS_READER } from "../data/link.ts";
import { openImport, openMemory, openSharing, showOverlay } from "../data/overlays.ts";
import { useIsAdministrator } from "../data/server-queries.ts";
import { useOverview } from "../data/session-queries.ts";
import { openSessionDialog } from "../sessions/session-commands.tsx";
import { IconButton } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import { Menu, MenuChoices, MenuItem, MenuSeparator } from "../ui/menu.tsx";
import { useAccountParts } from "../users/parts.ts";
import { setTheme, usePreferences } from "./preferences.ts";

const THEMES = [
  { value: "system", label: "System theme", icon: Monitor },
  { value: "light", label: "Light theme", icon: Sun },
  { value: "dark", label: "Dark theme", icon: Moon },
] as const;

export function AppMenu(): ReactElement {
  const isAdministrator = useIsAdministrator();
  const theme = usePreferences((preferences) => preferences.theme);
  const session = useOverview().data;
  const account = useAccountParts();

  useCommand({
    id: "theme.system",
    title: "Use the system theme",
    enabled: theme !== "system",
    run: () => setTheme("system"),
  });
  useCommand({
    id: "theme.light",
    title: "Use the light theme",
    enabled: theme !== "light",
    run: () => setTheme("light"),
  });
  useCommand({ id: "theme.dark", title: "Use the dark theme", enabled: theme !== "dark", run: () => setTheme("dark") });

  return (
    <Menu trigger={<IconButton icon={Ellipsis} label="Main menu" />}>
      {session && (
        <>
          {!IS_READER && (
            <MenuItem icon={Pencil} onSelect={() => openSessionDialog({ kind: "rename", session })}>
              Rename session
            </MenuItem>
          )}
          {!session.subagent && !IS_READER && (
            <MenuItem icon={Share2} onSelect={() => openSharing()}>
              Share session
            </MenuItem>
          )}
          <MenuItem icon={Download} onSelect={() => showOverlay("export")}>
            Export session
          </MenuItem>
          {!session.subagent && !IS_READER && (
            <MenuItem icon={Trash2} isDangerous onSelect={() => openSessionDialog({ kind: "delete", session })}>
              Delete session
            </MenuItem>
          )}
          <MenuSeparator />
        </>
      )}
      {!IS_READER && (
        <>
          <MenuItem icon={Import} onSelect={() => openImport()}>
            Import sessions
          </MenuItem>
          <MenuItem icon={Brain} onSelect={() => openMemory()}>
            Memory
          </MenuItem>
          {isAdministrator && (
            <MenuItem icon={Server} onSelect={() => showOverlay("machines")}>
              Machines
            </MenuItem>
          )}
          <MenuSeparator />
        </>
      )}
      <MenuChoices value={theme} choices={THEMES} onChange={setTheme} />
      <MenuSeparator />
      <MenuItem icon={Keyboard} onSelect={() => showOverlay("shortcuts")}>
        Keyboard shortcuts
      </MenuItem>
      {account && <account.AccountMenuItems info={account.info} />}
    </Menu>
  );
}
