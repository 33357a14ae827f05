// A separate entry point, which loads at the first request that involves a user.
export { UserAllowance } from "./allowance.ts";
export type { Identity } from "./sign-ins.ts";
export { type Member, Users } from "./users.ts";
