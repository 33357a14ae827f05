import { messageOf, SIGN_IN_PATH } from "@coppice/protocol";
import type { Config } from "../home/config.ts";
import type { OidcSettings } from "../oidc/settings.ts";
import type { Verdict } from "./doctor.ts";

export async function checkSignIn(oidc: OidcSettings, { network, file, home, port }: Config): Promise<Verdict> {
  const { OidcProvider } = await import("../oidc/provider.ts");
  const redirectUri = (oidc.publicUrl ?? `http://127.0.0.1:${port}`) + SIGN_IN_PATH;
  try {
    await new OidcProvider(oidc, network).check(redirectUri);
  } catch (error) {
    return { state: "failed", finding: messageOf(error) };
  }
  const finding = `${oidc.issuer} answers. It must allow the redirect address ${redirectUri}`;
  if (!file.signIn.emails.length && !file.signIn.domains.length) {
    const advice = `Add signIn.emails or signIn.domains to ${home.settingsFile}.`;
    return { state: "warning", finding: `${oidc.issuer} answers, but nobody is listed, so nobody gets in.`, advice };
  }
  return { state: "ok", finding };
}
