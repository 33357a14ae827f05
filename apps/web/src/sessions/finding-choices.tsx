import type { FindingFilter } from "@coppice/protocol";
import type { ReactElement } from "react";
import { FINDING_LABELS } from "../data/finding-labels.ts";
import { MenuChoices } from "../ui/menu.tsx";

export interface FindingChoice {
  value: FindingFilter;
  label: string;
}

const CHOICES = Object.entries({ fault: "Any fault", ...FINDING_LABELS }).map(
  ([value, label]) => ({ value, label }) as FindingChoice,
);

interface FindingChoicesProps {
  chosen: FindingChoice | undefined;
  onChange(choice: FindingChoice | undefined): void;
}

export function FindingChoices({ chosen, onChange }: FindingChoicesProps): ReactElement {
  return (
    <MenuChoices
      value={chosen?.value ?? "all"}
      choices={[{ value: "all", label: "All sessions" }, ...CHOICES]}
      onChange={(value) => onChange(CHOICES.find((choice) => choice.value === value))}
    />
  );
}
