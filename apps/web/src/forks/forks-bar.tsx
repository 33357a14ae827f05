import { Split } from "lucide-react";
import type { ReactElement } from "react";
import { Bar } from "../chat/place-bar.tsx";
import { showForks } from "../data/navigation.ts";
import { useIsWaiting, useLiveForkCount } from "../data/session-context.ts";
import { Button } from "../ui/button.tsx";
import { formatCount } from "../ui/format.ts";
import { StopAll } from "./stop-all.tsx";

/** Stands by the input while forks keep the session busy. */
export function ForksBar({ forkId }: { forkId: string }): ReactElement {
  const running = `${formatCount(useLiveForkCount(), "fork is", "forks are")} running.`;
  const text = useIsWaiting()
    ? "A fork waits for your approval."
    : `${running} You can send again once all have ended.`;
  return (
    <Bar name="Running forks" icon={Split} text={text}>
      <StopAll />
      <Button variant="primary" onClick={() => showForks(forkId)}>
        Show the forks
      </Button>
    </Bar>
  );
}
