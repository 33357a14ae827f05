import type { User, UserWithUse } from "@coppice/protocol";
import { useQuery } from "@tanstack/react-query";
import { Ellipsis, Gauge, KeyRound, Plus, UserRoundCheck, UserRoundX } from "lucide-react";
import { type ComponentType, type ReactElement, useState } from "react";
import { client } from "../data/api.ts";
import { Button, IconButton } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";
import { formatCost, formatCount } from "../ui/format.ts";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { Notice } from "../ui/notice.tsx";
import { SearchField } from "../ui/search-field.tsx";
import { WHILE_OPEN } from "./use.ts";
import { UseFigures } from "./use-figures.tsx";
import { AddUser, RemoveUser, RenewToken, SetLimits, USERS_KEY, type UserFormProps } from "./user-forms.tsx";
import styles from "./users.module.css";

/** From this many users on, the list can be searched. */
const MANY = 8;

type Form = ComponentType<UserFormProps>;

function isOut({ removedAt, isUnlisted }: User): boolean {
  return Boolean(removedAt ?? isUnlisted);
}

function UserRow({ user, onChoose }: { user: UserWithUse; onChoose(form: Form): void }): ReactElement {
  const { name, email, removedAt, isUnlisted } = user;
  const state = [removedAt && "Removed", isUnlisted && "Not listed in coppice.json"].filter(Boolean).join(" · ");
  return (
    <li aria-label={name} data-out={isOut(user)}>
      <p className={styles.who}>
        <strong className="truncate" title={name}>
          {name}
        </strong>{" "}
        {email !== name && (
          <small className="truncate" title={email}>
            {email}
          </small>
        )}{" "}
        {state && <em>{state}</em>}
      </p>
      <UseFigures user={user} />
      <Menu trigger={<IconButton icon={Ellipsis} label={`Manage ${name}`} />}>
        <MenuItem icon={Gauge} onSelect={() => onChoose(SetLimits)}>
          Set limits
        </MenuItem>
        <MenuItem
          icon={removedAt ? UserRoundCheck : KeyRound}
          disabled={isUnlisted}
          onSelect={() => onChoose(RenewToken)}
        >
          {removedAt ? "Let back in" : "New token"}
        </MenuItem>
        {!removedAt && (
          <MenuItem icon={UserRoundX} isDangerous onSelect={() => onChoose(RemoveUser)}>
            Remove
          </MenuItem>
        )}
      </Menu>
    </li>
  );
}

function summaryOf(users: UserWithUse[]): string {
  const members = users.filter((user) => !isOut(user));
  const cost = users.reduce((sum, { use }) => sum + use.month.cost, 0);
  return `${formatCount(members.length, "user")} · ${formatCost(cost)} this month`;
}

export function UsersDialog({ onClose }: { onClose(): void }): ReactElement {
  const { data, error } = useQuery({
    queryKey: USERS_KEY,
    queryFn: ({ signal }) => client.call("listUsers", { signal }),
    ...WHILE_OPEN,
  });
  const host = useQuery({ queryKey: ["sign-in provider"], queryFn: () => client.call("signInProvider") }).data?.host;
  const [search, setSearch] = useState("");
  const [isAdding, setIsAdding] = useState(false);
  const [chosen, setChosen] = useState<{ Form: Form; user: User }>();
  const users = (data?.users ?? []).toSorted((a, b) => Number(isOut(a)) - Number(isOut(b)));
  const shown = users.filter(({ name, email = "" }) =>
    `${name} ${email}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const none = users.length
    ? "No user matches."
    : "No users yet. Each gets sessions of their own, which nobody else can see.";
  return (
    <>
      <Dialog title="Users" isWide onClose={onClose}>
        <div className={dialogStyles.form}>
          {users.length >= MANY && (
            <SearchField
              className={styles.search}
              aria-label="Search users"
              placeholder="Search users"
              value={search}
              onChange={({ target }) => setSearch(target.value)}
            />
          )}
          {error && <Notice tone="danger">{error.message}</Notice>}
          {shown.length ? (
            <div>
              <div className={styles.heads} aria-hidden>
                <span>Name</span>
                <div className={styles.figures}>
                  <span>This month</span>
                  <span>In all</span>
                  <span>Running</span>
                </div>
              </div>
              <ul className={styles.users} aria-label="Users">
                {shown.map((user) => (
                  <UserRow key={user.id} user={user} onChoose={(Form) => setChosen({ Form, user })} />
                ))}
              </ul>
            </div>
          ) : (
            !error && <p className={styles.none}>{data ? none : "Loading…"}</p>
          )}
          {host && (
            <p className={styles.faint}>
              People listed in <code>coppice.json</code> appear here after their first sign-in at {host}.
            </p>
          )}
          <div className={styles.bar}>
            <Button variant="primary" icon={Plus} onClick={() => setIsAdding(true)}>
              Add a user
            </Button>
            {users.length > 0 && <small>{summaryOf(users)}</small>}
            <Button onClick={onClose}>Close</Button>
          </div>
        </div>
      </Dialog>
      {isAdding && <AddUser signsIn={Boolean(host)} onClose={() => setIsAdding(false)} />}
      {chosen && <chosen.Form user={chosen.user} onClose={() => setChosen(undefined)} />}
    </>
  );
}
