import type { MachineReport, MachineSettings } from "@coppice/protocol";
import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import type { ReactElement } from "react";
import { client, SHOWS_OWN_ERROR } from "../data/api.ts";
import { Notice } from "../ui/notice.tsx";
import { Advice } from "./machine-state.tsx";

type MachineTest = UseMutationResult<MachineReport, Error, MachineSettings>;

export function useMachineTest(): MachineTest {
  return useMutation({ mutationFn: (body) => client.call("testMachine", { body }), meta: SHOWS_OWN_ERROR });
}

export function TestResult({ test: { data, error } }: { test: MachineTest }): ReactElement | undefined {
  if (error)
    return (
      <Notice tone="danger">
        <Advice text={error.message} />
      </Notice>
    );
  return (
    data && (
      <>
        <Notice icon={CircleCheck} title="It works.">
          {data.system}.
        </Notice>
        {data.lacks.map((lack) => (
          <Notice key={lack} tone="warning">
            <Advice text={lack} />
          </Notice>
        ))}
      </>
    )
  );
}
