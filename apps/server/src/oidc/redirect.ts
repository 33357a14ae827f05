import { CoppiceError, SIGN_IN_PATH } from "@coppice/protocol";
import type { Request } from "express";
import { isThisMachine, type OidcSettings } from "./settings.ts";

/**
 * The Host header is the caller's to choose, so it is trusted only if it is a name that always leads to this machine.
 */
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
  // The ticket is kept in this origin's storage, so the browser must come back to the same origin.
  if ((request.headers.origin ?? origin) !== origin)
    throw new CoppiceError("invalid_request", `Signing in works only at ${origin}. Open Coppice there.`);
  return origin + SIGN_IN_PATH;
}
