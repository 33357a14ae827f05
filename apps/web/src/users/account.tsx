import type { ServerInfo } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { LogOut, UserRound, Users } from "lucide-react";
import { lazy, type ReactElement, Suspense, useEffect } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { create } from "zustand";
import { reportLoadFailure } from "../data/overlays.ts";
import { useCommand } from "../ui/commands.ts";
import { MenuItem, MenuSeparator } from "../ui/menu.tsx";
import { signOut, takeOverBrowser } from "./browser.ts";
import { describeCost, isSpent, useOwnUse } from "./use.ts";
import styles from "./users.module.css";

const UsersDialog = lazy(async () => ({ default: (await import("./users-dialog.tsx")).UsersDialog }));
const AccountDialog = lazy(async () => ({ default: (await import("./account-dialog.tsx")).AccountDialog }));

const useIsOpen = create<boolean>(() => false);
const open = (): void => useIsOpen.setState(true, true);
const close = (): void => useIsOpen.setState(false, true);

interface Props {
  info: ServerInfo;
}

function useSignOut(): () => void {
  const { mutate } = useMutation({ mutationFn: signOut });
  return () => mutate();
}

function titleOf({ user }: ServerInfo): string {
  return user ? "Your account" : "Users";
}

export function AccountMenuItems({ info }: Props): ReactElement {
  return (
    <>
      <MenuSeparator />
      <MenuItem icon={info.user ? UserRound : Users} onSelect={open}>
        {titleOf(info)}
      </MenuItem>
      <MenuItem icon={LogOut} onSelect={useSignOut()}>
        Sign out
      </MenuItem>
    </>
  );
}

/** Who is signed in, for the status bar, with their cost if it has a limit. */
export function AccountStatus({ info }: Props): ReactElement {
  const own = useOwnUse(Boolean(info.user)).data;
  return (
    <button type="button" className={styles.status} title={titleOf(info)} onClick={open}>
      <UserRound />
      <span className="truncate">{info.user?.name ?? "Administrator"}</span>
      {own?.limits.monthlyCost !== undefined && <span data-spent={isSpent(own)}> {describeCost(own)}</span>}
    </button>
  );
}

/** The commands and the dialog. It outlasts a change of session, which must not take away a token that shows only once. */
export function Account({ info }: Props): ReactElement | null {
  const onSignOut = useSignOut();
  useCommand({ id: "account", title: titleOf(info), run: open });
  useCommand({ id: "sign-out", title: "Sign out", run: onSignOut });
  // The cookie may have changed with no login on this page.
  useEffect(() => void takeOverBrowser(info).then((isAnother) => isAnother && location.reload()), [info]);
  if (!useIsOpen()) return null;
  return (
    <ErrorBoundary
      fallback={null}
      onError={() => {
        close();
        reportLoadFailure();
      }}
    >
      <Suspense>
        {info.user ? <AccountDialog onSignOut={onSignOut} onClose={close} /> : <UsersDialog onClose={close} />}
      </Suspense>
    </ErrorBoundary>
  );
}
