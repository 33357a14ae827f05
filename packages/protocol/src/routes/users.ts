import * as z from "zod";
import { Ok, type Route } from "./route.ts";

export const UserLimits = z.strictObject({
  monthlyCost: z.number().min(0).optional().describe("In dollars, for each calendar month in UTC."),
  runsAtOnce: z.int().min(1).optional().describe("Each fork and each trial is a run."),
});
export type UserLimits = z.infer<typeof UserLimits>;

export const User = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string().optional().describe("The address under which they sign in by OpenID Connect."),
  createdAt: z.string(),
  removedAt: z.string().optional().describe("Their access has ended. What they stored is kept."),
  isUnlisted: z.boolean().optional().describe("They signed in, and are shut out since `signIn` no longer lists them."),
  limits: UserLimits,
});
export type User = z.infer<typeof User>;

export const Use = z.object({ cost: z.number().describe("In dollars."), tokens: z.number(), runs: z.number() });
export type Use = z.infer<typeof Use>;

export const UserWithUse = User.extend({
  use: z.object({ month: Use, total: Use }),
  running: z.number().describe("How many runs they have now."),
});
export type UserWithUse = z.infer<typeof UserWithUse>;

export const NewUser = z.strictObject({
  name: z.string().trim().min(1).max(200),
  email: z.email().max(254).optional(),
  limits: UserLimits.optional(),
});
export type NewUser = z.infer<typeof NewUser>;

/** The page's own path that a provider sends the browser back to. */
export const SIGN_IN_PATH = "/signin";

const Credentials = z.object({ id: z.string(), token: z.string().describe("Shown only this once.") });

export const userRoutes = {
  createUser: {
    method: "POST",
    path: "/api/users",
    access: "administrator",
    summary: "Makes a user, with a token. The server must have a COPPICE_TOKEN.",
    body: NewUser,
    status: 201,
    response: Credentials,
  },
  listUsers: {
    method: "GET",
    path: "/api/users",
    access: "administrator",
    summary: "The users with their use, oldest first, the removed ones too.",
    response: z.object({ users: z.array(UserWithUse) }),
  },
  ownUse: {
    method: "GET",
    path: "/api/me",
    access: "user",
    summary: "The user who asks, with their use and limits.",
    response: z.object({ user: UserWithUse.optional().describe("Absent for the administrator.") }),
  },
  renewOwnToken: {
    method: "POST",
    path: "/api/me/token",
    access: "user",
    summary: "Gives the user who asks a new token, and ends their old one. Their logins stay.",
    response: Credentials,
  },
  signInProvider: {
    method: "GET",
    path: "/api/signin",
    access: "anyone",
    summary: "The OpenID Connect provider's host, if one is set.",
    response: z.object({ host: z.string().optional() }),
  },
  beginSignIn: {
    method: "POST",
    path: "/api/signin",
    access: "anyone",
    summary: "Where the page sends the browser, and the ticket that it keeps until that is back.",
    body: z.strictObject({ asksWho: z.boolean().default(false) }),
    response: z.object({ url: z.string(), state: z.string(), ticket: z.string() }),
  },
  finishSignIn: {
    method: "POST",
    path: "/api/signin/finish",
    access: "anyone",
    summary: "Trades the ticket and the provider's query for the page's cookie.",
    body: z.strictObject({ ticket: z.string().max(200), query: z.string().max(16_000) }),
    response: Ok,
  },
  setUserLimits: {
    method: "PUT",
    path: "/api/users/:id/limits",
    access: "administrator",
    summary: "Replaces a user's limits. One that is left out is lifted.",
    body: UserLimits,
    response: User,
  },
  renewUserToken: {
    method: "POST",
    path: "/api/users/:id/token",
    access: "administrator",
    summary: "Gives a user a new token, and ends the old one and their logins. A removed user is let in again.",
    response: Credentials,
  },
  deleteUser: {
    method: "DELETE",
    path: "/api/users/:id",
    access: "administrator",
    summary: "Ends a user's access and their runs, at once. What they stored is kept.",
    response: Ok,
  },
} as const satisfies Record<string, Route>;
