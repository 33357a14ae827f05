import type { ServerInfo } from "@coppice/protocol";
import { clear as clearImages } from "idb-keyval";
import { client, hasStatus, leave, signOuts } from "../data/api.ts";

const OWNER = "coppice.owner";
const ASKS_WHO = "coppice.asksWho";
const PREFERENCES = "coppice.preferences";
/** What a browser held before there were users is the administrator's. */
const ADMINISTRATOR = "administrator";

async function forgetAll(): Promise<void> {
  for (const key of Object.keys(localStorage))
    if (key.startsWith("coppice.") && ![OWNER, PREFERENCES].includes(key)) localStorage.removeItem(key);
  sessionStorage.clear();
  await clearImages().catch(console.warn);
}

/** Drops what another person left here, and reloads their tabs. True if there was such a person. */
export async function takeOverBrowser({ user }: ServerInfo): Promise<boolean> {
  const [last, next] = [localStorage.getItem(OWNER), user?.id ?? ADMINISTRATOR];
  if (last === next) return false;
  const isAnother = (last ?? ADMINISTRATOR) !== next;
  if (isAnother) await forgetAll();
  localStorage.setItem(OWNER, next);
  if (isAnother) signOuts.postMessage(null);
  return isAnother;
}

/** Whether `url` is of a session that the person now signed in cannot open. */
async function isOthersSession({ pathname }: URL): Promise<boolean> {
  const id = /^\/s\/([^/]+)/.exec(pathname)?.[1];
  if (!id) return false;
  return client.call("sessionOverview", { id }).then(
    () => false,
    (error: unknown) => hasStatus(error, 404),
  );
}

/** Loads the page anew once the cookie is set, so that nothing from before stays in its memory. */
export async function enterPage(): Promise<void> {
  localStorage.removeItem(ASKS_WHO);
  const isAnother = await takeOverBrowser(await client.call("info"));
  if (isAnother && (await isOthersSession(new URL(location.href)))) history.replaceState(null, "", "/");
  location.reload();
}

export async function signOut(): Promise<void> {
  await client.call("logout", {});
  await forgetAll();
  askWhoNextTime();
  signOuts.postMessage(null);
  leave();
}

/** The provider still remembers the last account, and would let the next person in as that one. */
export function askWhoNextTime(): void {
  localStorage.setItem(ASKS_WHO, "true");
}

export function mustAskWho(): boolean {
  return localStorage.getItem(ASKS_WHO) !== null;
}
