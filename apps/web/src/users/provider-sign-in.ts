import { parseJson } from "@coppice/protocol";
import * as z from "zod";
import { client } from "../data/api.ts";
import { askWhoNextTime, enterPage, mustAskWho } from "./browser.ts";

const NOT_BEGUN_HERE = "This sign-in has been used already, or was begun in another browser. Sign in again.";

const Begun = z.object({ ticket: z.string(), returnTo: z.string() });

/**
 * The storage key for a sign-in. Not a cookie, which a page on another port could set, and not per tab, since a
 * provider may open another tab.
 */
function keyOf(state: string | null): string {
  return `coppice.signIn.${state}`;
}

export async function goToProvider(): Promise<void> {
  const { url, state, ticket } = await client.call("beginSignIn", { body: { asksWho: mustAskWho() } });
  localStorage.setItem(keyOf(state), JSON.stringify({ ticket, returnTo: location.href }));
  location.assign(url);
}

export async function returnFromProvider(): Promise<null> {
  const query = location.search;
  const key = keyOf(new URLSearchParams(query).get("state"));
  const begun = Begun.safeParse(parseJson(localStorage.getItem(key) ?? "")).data;
  localStorage.removeItem(key);
  // `replaceState` removes the sign-in code from the history, and cannot lead to another site.
  history.replaceState(null, "", begun?.returnTo ?? "/");
  if (!begun) throw new Error(NOT_BEGUN_HERE);
  try {
    await client.call("finishSignIn", { body: { ticket: begun.ticket, query } });
  } catch (error) {
    askWhoNextTime();
    throw error;
  }
  await enterPage();
  return null;
}
