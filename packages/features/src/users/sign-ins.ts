import { hash } from "node:crypto";
import { CoppiceError, type UserLimits } from "@coppice/protocol";
import type { Documents } from "@coppice/store";
import * as z from "zod";

// Stored apart from the users, so that a sign-in on one server cannot undo a removal on another.
const BY_USER = "user-sign-ins";
const BY_ACCOUNT = "user-accounts";

/** ASCII only: another letter may turn into a listed one in lower case, as the kelvin sign does. */
const ADDRESS = /^[!-?A-~]{1,64}@[a-zA-Z0-9.-]{1,253}$/;

/** What an OpenID Connect provider says of the person who signed in. */
export interface Identity {
  issuer: string;
  subject: string;
  email?: string;
  name?: string;
  isUnverified: boolean;
}

/** Who may sign in, in lower case. */
export interface SignInList {
  emails: string[];
  domains: string[];
  /** What a user gets at their first sign-in. */
  limits?: UserLimits;
}

const SignIn = z.object({ account: z.string(), email: z.string() });
type SignIn = z.infer<typeof SignIn>;

/** The account, and its address if that can be believed. */
export function signInOf({ issuer, subject, email, isUnverified }: Identity): SignIn {
  if (!email || !ADDRESS.test(email))
    throw new CoppiceError("forbidden", "The provider gave no usable email address for your account.");
  if (isUnverified)
    throw new CoppiceError("forbidden", `${email} is not verified. Verify it with the provider, and sign in again.`);
  const account = hash("sha256", `${issuer}\n${subject}`).slice(0, 24);
  return { account, email: email.toLowerCase() };
}

/** Which provider's account each user is tied to, and whom `coppice.json` lists. */
export class SignIns {
  constructor(
    private readonly documents: Documents,
    readonly list: SignInList,
  ) {}

  isListed(email: string): boolean {
    return this.list.emails.includes(email) || this.list.domains.includes(email.slice(email.indexOf("@") + 1));
  }

  /** Undefined for a user who has only ever had a token. */
  async of(userId: string): Promise<SignIn | undefined> {
    return SignIn.safeParse(await this.documents.get(BY_USER, userId)).data;
  }

  async userIdOf(account: string): Promise<string | undefined> {
    return z.object({ userId: z.string() }).safeParse(await this.documents.get(BY_ACCOUNT, account)).data?.userId;
  }

  async tie(userId: string, signIn: SignIn): Promise<void> {
    if ((await this.of(userId))?.email !== signIn.email) await this.documents.put(BY_USER, userId, signIn);
    if (!(await this.userIdOf(signIn.account))) await this.documents.put(BY_ACCOUNT, signIn.account, { userId });
  }
}
