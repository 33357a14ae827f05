import type { ServerInfo } from "@coppice/protocol";
import { IS_READER } from "../data/link.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { lazyModule } from "../ui/lazy-module.ts";

const useModule = lazyModule(() => import("./account.tsx"));

/** Undefined on a server with no token, which never loads them. */
export function useAccountParts(): (typeof import("./account.tsx") & { info: ServerInfo }) | undefined {
  const info = useServerInfo();
  const parts = useModule(Boolean(info?.needsLogin) && !IS_READER);
  return parts && info && { ...parts, info };
}
