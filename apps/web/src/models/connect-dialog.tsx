import type { ProviderInfo } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { client, SHOWS_OWN_ERROR } from "../data/api.ts";
import { Button } from "../ui/button.tsx";
import dialogStyles from "../ui/dialog.module.css";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import styles from "./connect-dialog.module.css";
import { ConnectionForm, type ConnectionTarget } from "./connection-form.tsx";
import { refreshProviders, useProviders } from "./providers.ts";

const SOURCES = { environment: "from the environment", file: "from coppice.json" };

interface ProviderRowProps {
  provider: ProviderInfo;
  isDefault: boolean;
  onChange(): void;
}

function ProviderRow({ provider, isDefault, onChange }: ProviderRowProps): ReactElement {
  const { name, baseUrl, source } = provider;
  const [isAsking, setIsAsking] = useState(false);
  const removal = useMutation({
    mutationFn: () => client.call("removeProvider", { name }),
    onSuccess: refreshProviders,
    meta: SHOWS_OWN_ERROR,
  });
  const promotion = useMutation({
    mutationFn: () => client.call("makeProviderDefault", { name }),
    onSuccess: refreshProviders,
    meta: SHOWS_OWN_ERROR,
  });
  const error = removal.error ?? promotion.error;
  return (
    <li aria-label={name}>
      <div>
        <strong>{name}</strong>
        {isDefault && <span className={styles.badge}>default</span>}
        <small className="truncate">{baseUrl}</small>
        {!isDefault && !isAsking && (
          <Button variant="quiet" disabled={promotion.isPending} onClick={() => promotion.mutate()}>
            Make default
          </Button>
        )}
        {source === "page" ? (
          <>
            <Button variant="quiet" onClick={isAsking ? () => setIsAsking(false) : onChange}>
              {isAsking ? "Keep" : "Change"}
            </Button>
            <Button
              variant={isAsking ? "danger" : "quiet"}
              disabled={removal.isPending}
              onClick={() => (isAsking ? removal.mutate() : setIsAsking(true))}
            >
              {isAsking ? "Remove for good" : "Remove"}
            </Button>
          </>
        ) : (
          <span>{SOURCES[source]}</span>
        )}
      </div>
      {error && <Notice tone="danger">{error.message}</Notice>}
    </li>
  );
}

export function ConnectDialog({ onClose }: { onClose(): void }): ReactElement | null {
  const list = useProviders();
  const [subject, setSubject] = useState<ConnectionTarget>();
  if (!list) return null;
  const { providers, defaultProvider, presets } = list;
  return (
    <Dialog title="Connect a model" isWide onClose={onClose}>
      {subject ? (
        <ConnectionForm
          {...subject}
          takenNames={providers.map(({ name }) => name)}
          onBack={() => setSubject(undefined)}
          onDone={onClose}
        />
      ) : (
        <div className={styles.steps}>
          <div className={styles.presets}>
            {presets.map((preset) => (
              <Button key={preset.id} onClick={() => setSubject({ preset })}>
                {preset.label}
              </Button>
            ))}
            <Button onClick={() => setSubject({})}>Other, by URL</Button>
          </div>
          {providers.length > 0 && (
            <section className={styles.connected}>
              <h3>Connected</h3>
              <ul>
                {providers.map((provider) => (
                  <ProviderRow
                    key={provider.name}
                    provider={provider}
                    isDefault={provider.name === defaultProvider}
                    onChange={() =>
                      setSubject({ saved: provider, preset: presets.find(({ id }) => id === provider.preset) })
                    }
                  />
                ))}
              </ul>
            </section>
          )}
          <div className={dialogStyles.actions}>
            <Button onClick={onClose}>Close</Button>
          </div>
        </div>
      )}
    </Dialog>
  );
}
