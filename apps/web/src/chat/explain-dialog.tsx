import { useMutation, useQuery } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { client, keys, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { select } from "../data/navigation.ts";
import { useExplainOrigin } from "../data/overlays.ts";
import { useSessionStore } from "../data/session-context.ts";
import pickerStyles from "../models/model-list.module.css";
import { ModelChoices } from "../models/model-picker.tsx";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Popover } from "../ui/popover.tsx";
import { Spinner } from "../ui/spinner.tsx";
import styles from "./explanation.module.css";

export function ExplainDialog({ onClose }: { onClose(): void }): ReactElement {
  const { runId: id } = useExplainOrigin();
  const { sessionId } = useSessionStore();
  const known = useQuery({
    queryKey: ["explain", id],
    gcTime: 0,
    queryFn: ({ signal }) => client.call("getExplanation", { id, signal }),
  });
  const [typed, setTyped] = useState<string>();
  const [chosen, setChosen] = useState<string>();
  const [isChoosing, setIsChoosing] = useState(false);
  const complaint = typed ?? known.data?.explanation?.complaint ?? "";
  const model = chosen ?? known.data?.model;

  // Closing the dialog hangs up, which stops the model.
  const asking = useRef<AbortController>(undefined);
  useEffect(() => () => asking.current?.abort(), []);
  const explain = useMutation({
    meta: SHOWS_OWN_ERROR,
    async mutationFn() {
      asking.current = new AbortController();
      await client.call("explainRun", { id, body: { complaint, model }, signal: asking.current.signal });
      await refresh(keys.session(sessionId));
    },
    onSuccess() {
      onClose();
      select({ explanationOf: id });
    },
  });

  return (
    <FormDialog
      title="Explain this run"
      action="Explain"
      state={{ isPending: explain.isPending, error: explain.error ?? known.error }}
      onSubmit={explain.mutate}
      onClose={onClose}
    >
      <Field
        label="What went wrong?"
        placeholder="Optional, such as: the total is too high"
        hint="A model reads the run, with its secrets masked, and guesses which step was the cause. Its cost counts in this session."
        maxLength={2000}
        value={complaint}
        onChange={(event) => setTyped(event.target.value)}
      />
      <div className={styles.reader}>
        Read by
        <Popover
          label="Models"
          align="start"
          open={isChoosing}
          onOpenChange={setIsChoosing}
          trigger={
            <Button aria-label={`Read by ${model ?? ""}`} disabled={explain.isPending}>
              <span className="truncate">{model ?? "…"}</span>
              <ChevronDown />
            </Button>
          }
        >
          <div className={pickerStyles.picker}>
            <ModelChoices
              model={model}
              onChoose={(name) => {
                setChosen(name);
                setIsChoosing(false);
              }}
            />
          </div>
        </Popover>
        <span role="status">{explain.isPending && "Reading…"}</span>
        {explain.isPending && <Spinner />}
      </div>
    </FormDialog>
  );
}
