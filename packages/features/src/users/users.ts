import { randomBytes } from "node:crypto";
import { hashOf } from "@coppice/machine/trees";
import { CoppiceError, type NewUser, USER_TOKEN_PREFIX, User, UserLimits } from "@coppice/protocol";
import type { RunQueue } from "@coppice/runs";
import { newId, now } from "@coppice/session";
import type { Documents } from "@coppice/store";
import * as z from "zod";
import { type Identity, type SignInList, SignIns, signInOf } from "./sign-ins.ts";

// Limits and users' own tokens are stored apart, so that changing them on one server cannot undo a removal on another.
const USERS = "users";
const LIMITS = "user-limits";
const OWN_TOKENS = "user-tokens";

const StoredUser = User.omit({ limits: true, isUnlisted: true }).extend({
  tokenHash: z.string().optional(),
  /** When the present token was made. The logins, shares and recorder addresses from before it have ended. */
  admittedAt: z.string(),
});
type StoredUser = z.infer<typeof StoredUser>;

/**
 * A token that a user made to replace the one from the administrator. It ends when the administrator issues a new one.
 */
const OwnToken = StoredUser.pick({ tokenHash: true, admittedAt: true });

/** A user who has not been removed, or taken off the list of those who may sign in. */
export type Member = Pick<StoredUser, "id" | "admittedAt">;

function newToken(id: string): string {
  return `${USER_TOKEN_PREFIX}${id}_${randomBytes(24).toString("hex")}`;
}

/** Derived from the address, so that servers which see a new address at the same time create the same user. */
function idOfEmail(email: string): string {
  return hashOf(email.toLowerCase()).slice(0, 24);
}

/** The users of a team. Nothing is cached, so a removal holds at once on every server. */
export class Users {
  readonly #signIns: SignIns;

  constructor(
    private readonly documents: Documents,
    private readonly queue: Pick<RunQueue, "publish">,
    list: SignInList,
  ) {
    this.#signIns = new SignIns(documents, list);
  }

  async create({ name, email, limits }: NewUser): Promise<{ id: string; token: string }> {
    const id = email ? idOfEmail(email) : newId();
    if (await this.#read(id))
      throw new CoppiceError("invalid_request", `email: ${email} is a user already. Give them a new token instead.`);
    if (limits) await this.documents.put(LIMITS, id, limits);
    return this.#admit({ id, name, email: email?.toLowerCase(), createdAt: now() });
  }

  /**
   * The user tied to a provider's account. The first sign-in creates the user, or takes the one made for that address.
   */
  async signIn(identity: Identity): Promise<Member> {
    const signIn = signInOf(identity);
    const { email, account } = signIn;
    const tiedId = await this.#signIns.userIdOf(account);
    // Store the new address even if it is not listed, so that the access granted to the old address ends.
    if (tiedId) await this.#signIns.tie(tiedId, signIn);
    if (!this.#signIns.isListed(email))
      throw new CoppiceError("forbidden", `${email} may not sign in here. Ask the administrator to add it.`);
    const known = tiedId ? await this.#read(tiedId) : undefined;
    // A new account with the address of one who was removed is kept out too.
    if (known ? known.removedAt : (await this.list()).some((user) => user.removedAt && user.email === email))
      throw new CoppiceError("forbidden", `${email} was removed from this server. Ask its administrator.`);
    if (known) return known;

    const isAnothers = ((await this.#signIns.of(idOfEmail(email)))?.account ?? account) !== account;
    const id = tiedId ?? (isAnothers ? account : idOfEmail(email));
    await this.#signIns.tie(id, signIn);
    const made = await this.#read(id);
    if (made) return made;
    const user = { id, name: (identity.name ?? email).slice(0, 200), email, createdAt: now(), admittedAt: "" };
    await this.documents.put(LIMITS, id, this.#signIns.list.limits ?? {});
    await this.documents.put(USERS, id, user);
    return user;
  }

  /** Undefined if there is none, or they were removed. */
  findMember(id: string): Promise<Member | undefined> {
    return this.#readMember(id);
  }

  /** Whether what a user handed out at that time, such as a share, still lets anyone in. */
  async stillVouchesFor(id: string, madeAt: string): Promise<boolean> {
    const user = await this.#readMember(id);
    return user !== undefined && user.admittedAt <= madeAt;
  }

  async findByToken(token: string): Promise<Member | undefined> {
    const [id] = token.startsWith(USER_TOKEN_PREFIX) ? token.slice(USER_TOKEN_PREFIX.length).split("_") : [];
    const user = id ? await this.#readMember(id) : undefined;
    if (!user) return undefined;
    const own = OwnToken.safeParse(await this.documents.get(OWN_TOKENS, user.id)).data;
    return (own?.admittedAt === user.admittedAt ? own : user).tokenHash === hashOf(token) ? user : undefined;
  }

  async get(id: string): Promise<User> {
    const user = await this.#require(id);
    const { email = user.email } = (await this.#signIns.of(id)) ?? {};
    const isUnlisted = (await this.#isUnlisted(id)) || undefined;
    return User.parse({ ...user, email, isUnlisted, limits: await this.limitsOf(id) });
  }

  async list(): Promise<User[]> {
    const users: User[] = [];
    for (const id of await this.documents.ids(USERS)) if (await this.#read(id)) users.push(await this.get(id));
    return users.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  }

  async limitsOf(id: string): Promise<UserLimits> {
    return UserLimits.safeParse(await this.documents.get(LIMITS, id)).data ?? {};
  }

  async setLimits(id: string, limits: UserLimits): Promise<User> {
    await this.#require(id);
    await this.documents.put(LIMITS, id, limits);
    return this.get(id);
  }

  async renewToken(id: string): Promise<{ id: string; token: string }> {
    const { removedAt: _, ...user } = await this.#require(id);
    if (await this.#isUnlisted(id))
      throw new CoppiceError("invalid_request", "Their address is not in signIn in coppice.json. List it first.");
    const credentials = await this.#admit(user);
    this.queue.publish({ type: "access_ended", id });
    return credentials;
  }

  /** Unlike a renewal by the administrator, this ends only the old token, and no login or share. */
  async renewOwnToken({ id, admittedAt }: Member): Promise<{ id: string; token: string }> {
    const token = newToken(id);
    await this.documents.put(OWN_TOKENS, id, { tokenHash: hashOf(token), admittedAt });
    return { id, token };
  }

  async remove(id: string): Promise<void> {
    const { tokenHash: _, ...user } = await this.#require(id);
    await this.documents.put(USERS, id, { removedAt: now(), ...user });
    this.queue.publish({ type: "access_ended", id, isRemoval: true });
  }

  async #admit(user: Omit<StoredUser, "admittedAt">): Promise<{ id: string; token: string }> {
    const token = newToken(user.id);
    await this.documents.put(USERS, user.id, { ...user, tokenHash: hashOf(token), admittedAt: now() });
    return { id: user.id, token };
  }

  async #read(id: string): Promise<StoredUser | undefined> {
    return /^[0-9a-f]{1,24}$/.test(id) ? StoredUser.safeParse(await this.documents.get(USERS, id)).data : undefined;
  }

  async #readMember(id: string): Promise<StoredUser | undefined> {
    const user = await this.#read(id);
    return !user || user.removedAt || (await this.#isUnlisted(id)) ? undefined : user;
  }

  async #isUnlisted(id: string): Promise<boolean> {
    const signIn = await this.#signIns.of(id);
    return signIn !== undefined && !this.#signIns.isListed(signIn.email);
  }

  async #require(id: string): Promise<StoredUser> {
    const user = await this.#read(id);
    if (!user)
      throw new CoppiceError("not_found", `There is no user "${id.slice(0, 100)}". GET /api/users lists them.`);
    return user;
  }
}
