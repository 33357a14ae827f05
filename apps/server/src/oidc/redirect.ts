import { CoppiceError, SIGN_IN_PATH } from "@coppice/protocol";
import type { Request } from "express";
import { isThisMachine, type OidcSettings } from "./settings.ts";

/** A caller writes its own Host, so that only picks among the names that can lead nowhere but here. */
function ownOrigin({ headers, socket }: Request): string | undefined {
  const url = URL.parse(`http://${headers.host}`);
  return url && isThisMachine(url) && Number(url.port || 80) === socket.localPort ? url.origin : undefined;
}

/** Where the provider sends the browser back to. */
export function redirectUriFor({ publicUrl }: OidcSettings, request: Request): string {
  const origin = publicUrl ?? ownOrigin(request);
  if (!origin) {
    const message = "To sign in at this address, the administrator must set COPPICE_PUBLIC_URL to it.";
    throw new CoppiceError("invalid_request", message);
  }
  // The ticket would stay behind in this origin's storage.
  if ((request.headers.origin ?? origin) !== origin)
    throw new CoppiceError("invalid_request", `Signing in works only at ${origin}. Open Coppice there.`);
  return origin + SIGN_IN_PATH;
}
