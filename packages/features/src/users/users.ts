import { createHash, randomBytes } from "node:crypto";
import { CoppiceError, type NewUser, USER_TOKEN_PREFIX, User, UserLimits } from "@coppice/protocol";
import type { RunQueue } from "@coppice/runs";
import { newId, now } from "@coppice/session";
import type { Documents } from "@coppice/store";
import * as z from "zod";

// Limits lie apart, so that changing them on one server cannot undo a removal on another.
const USERS = "users";
const LIMITS = "user-limits";

const StoredUser = User.omit({ limits: true }).extend({
  tokenHash: z.string().optional(),
  /** When the present token was made. The logins, shares and recorder addresses from before it have ended. */
  admittedAt: z.string(),
});
type StoredUser = z.infer<typeof StoredUser>;

/** A user who has not been removed. */
export type Member = Pick<StoredUser, "id" | "admittedAt">;

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** Servers that meet a new address at the same time make the same user. */
function idOfEmail(email: string): string {
  return hashOf(email.toLowerCase()).slice(0, 24);
}

/** The users of a team. Nothing is cached, so a removal holds at once on every server. */
export class Users {
  constructor(
    private readonly documents: Documents,
    private readonly queue: Pick<RunQueue, "publish">,
  ) {}

  async create({ name, email, limits }: NewUser): Promise<{ id: string; token: string }> {
    const id = email ? idOfEmail(email) : newId();
    if (await this.#read(id))
      throw new CoppiceError("invalid_request", `email: ${email} is a user already. Give them a new token instead.`);
    if (limits) await this.documents.put(LIMITS, id, limits);
    return this.#admit({ id, name, email: email?.toLowerCase(), createdAt: now() });
  }

  /** For an address that the sign-in has proved. One who was removed stays out, whoever else is admitted. */
  async findOrCreateByEmail(email: string, name: string = email): Promise<Member> {
    const id = idOfEmail(email);
    const known = await this.#read(id);
    if (known?.removedAt)
      throw new CoppiceError("forbidden", `${email} was removed from this server. Ask its administrator.`);
    if (known) return known;
    const user = { id, name: name.slice(0, 200), email: email.toLowerCase(), createdAt: now(), admittedAt: "" };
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
    return user?.tokenHash === hashOf(token) ? user : undefined;
  }

  async get(id: string): Promise<User> {
    return User.parse({ ...(await this.#require(id)), limits: await this.limitsOf(id) });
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
    const credentials = await this.#admit(user);
    this.queue.publish({ type: "access_ended", id });
    return credentials;
  }

  async remove(id: string): Promise<void> {
    const { tokenHash: _, ...user } = await this.#require(id);
    await this.documents.put(USERS, id, { removedAt: now(), ...user });
    this.queue.publish({ type: "access_ended", id, isRemoval: true });
  }

  async #admit(user: Omit<StoredUser, "admittedAt">): Promise<{ id: string; token: string }> {
    const token = `${USER_TOKEN_PREFIX}${user.id}_${randomBytes(24).toString("hex")}`;
    await this.documents.put(USERS, user.id, { ...user, tokenHash: hashOf(token), admittedAt: now() });
    return { id: user.id, token };
  }

  async #read(id: string): Promise<StoredUser | undefined> {
    return /^[0-9a-f]{1,24}$/.test(id) ? StoredUser.safeParse(await this.documents.get(USERS, id)).data : undefined;
  }

  async #readMember(id: string): Promise<StoredUser | undefined> {
    const user = await this.#read(id);
    return user?.removedAt ? undefined : user;
  }

  async #require(id: string): Promise<StoredUser> {
    const user = await this.#read(id);
    if (!user)
      throw new CoppiceError("not_found", `There is no user "${id.slice(0, 100)}". GET /api/users lists them.`);
    return user;
  }
}
