// An entry of its own, which loads when a user is first met.
export { UserAllowance } from "./allowance.ts";
export type { Identity } from "./sign-ins.ts";
export { type Member, Users } from "./users.ts";
