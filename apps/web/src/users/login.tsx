import { SIGN_IN_PATH } from "@coppice/protocol";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactElement, useEffect, useState } from "react";
import { client, queryClient, SHOWS_OWN_ERROR } from "../data/api.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Logo } from "../ui/logo.tsx";
import { Notice } from "../ui/notice.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { enterPage } from "./browser.ts";
import styles from "./login.module.css";
import { goToProvider, returnFromProvider } from "./provider-sign-in.ts";

const IS_BACK = location.pathname === SIGN_IN_PATH;

function TokenForm({ isOnlyWay }: { isOnlyWay: boolean }): ReactElement {
  const [token, setToken] = useState("");
  const login = useMutation({
    meta: SHOWS_OWN_ERROR,
    mutationFn: () => client.call("login", { body: { token: token.trim() } }).then(enterPage),
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        login.mutate();
      }}
    >
      <Field
        label="Token"
        hint="One that you were given, or the server's COPPICE_TOKEN."
        type="password"
        autoComplete="current-password"
        autoFocus={isOnlyWay}
        required
        value={token}
        onChange={(event) => setToken(event.target.value)}
      />
      {login.error && <Notice tone="danger">{login.error.message}</Notice>}
      <Button type="submit" variant={isOnlyWay ? "primary" : "plain"} disabled={login.isPending || login.isSuccess}>
        {isOnlyWay ? "Sign in" : "Use the token"}
      </Button>
    </form>
  );
}

export function Login(): ReactElement {
  const provider = useQuery({ queryKey: ["sign-in provider"], queryFn: () => client.call("signInProvider") });
  const back = useQuery({ queryKey: ["sign-in"], queryFn: returnFromProvider, enabled: IS_BACK });
  const go = useMutation({ meta: SHOWS_OWN_ERROR, mutationFn: goToProvider });
  const host = provider.data?.host;
  const failure = go.isIdle ? back.error : go.error;
  const isEntering = IS_BACK && !back.isError;
  const wasInside = queryClient.getQueryData(["info"]) !== undefined;
  useEffect(() => {
    document.title = "Sign in · Coppice";
  }, []);
  return (
    <main className={styles.login}>
      <Logo size={36} />
      <h1>Sign in to Coppice</h1>
      {failure ? (
        <Notice tone="danger">{failure.message}</Notice>
      ) : (
        wasInside && <Notice>You were signed out. Your login has expired, or your access was changed.</Notice>
      )}
      {isEntering && (
        <p className={styles.waiting} role="status">
          <Spinner /> Signing you in…
        </p>
      )}
      {!isEntering && host && (
        <>
          <div className={styles.provider}>
            <Button variant="primary" autoFocus aria-describedby="provider" onClick={() => go.isPending || go.mutate()}>
              {go.isPending && <Spinner />}
              Sign in
            </Button>
            <p id="provider">With your account at {host}</p>
          </div>
          <p className={styles.or}>or</p>
        </>
      )}
      {!isEntering && !provider.isPending && <TokenForm isOnlyWay={!host} />}
    </main>
  );
}
