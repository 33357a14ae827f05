import { LOCAL_MACHINE } from "@coppice/protocol";
import type { ReactElement } from "react";
import { describeMachine, useMachines } from "../data/machines.ts";
import { useServerInfo } from "../data/server-queries.ts";
import { RadioList } from "../ui/radio-list.tsx";

export function MachineChoice({ value, onChange }: { value: string; onChange(name: string): void }): ReactElement {
  const info = useServerInfo();
  const others = (useMachines().data ?? []).map((machine) => ({
    value: machine.name,
    name: machine.name,
    meaning: [
      describeMachine(machine),
      machine.state === "unreachable" && "unreachable",
      machine.hasSandbox === false && "no sandbox",
    ]
      .filter(Boolean)
      .join(" · "),
  }));
  const own = { value: LOCAL_MACHINE, name: "This server", meaning: "Where Coppice itself runs" };
  // If the default machine is another one, users may not run commands on the server, so it is not offered.
  const choices = info?.user && info.machine ? others : [own, ...others];
  return <RadioList legend="Machine" choices={choices} value={value} onChange={onChange} />;
}
