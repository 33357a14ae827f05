import type { ModelFacts } from "@coppice/protocol";
import { Command } from "cmdk";
import { Check } from "lucide-react";
import { type ReactElement, useState } from "react";
import styles from "./model-list.module.css";

const MOST_SHOWN = 50;

export interface Choice extends ModelFacts {
  /** What is chosen. */
  name: string;
  /** What is shown. */
  id: string;
}

export interface ChoiceGroup {
  heading?: string;
  choices: Choice[];
  note?: string;
}

const tokens = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const dollars = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 3 });

function describe({ contextWindow, price }: ModelFacts): string {
  if (!contextWindow && !price) return "window and price unknown";
  const cost =
    price &&
    (price.input || price.output ? `$${dollars.format(price.input)} / $${dollars.format(price.output)}` : "free");
  return `${contextWindow ? tokens.format(contextWindow) : "window unknown"} · ${cost ?? "price unknown"}`;
}

interface ModelListProps {
  groups: ChoiceGroup[];
  chosen: string | undefined;
  onChoose(name: string): void;
}

/** Models to search through. A name that none of them has can be typed. */
export function ModelList({ groups, chosen, onChoose }: ModelListProps): ReactElement {
  const [search, setSearch] = useState("");
  const [pointedAt, setPointedAt] = useState(chosen ?? "");
  const typed = search.trim();
  const words = typed.toLowerCase().split(/\s+/);
  const found = groups.map(({ choices, ...group }) => {
    const matching = choices.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
    return { ...group, choices: matching.slice(0, MOST_SHOWN), more: matching.length - MOST_SHOWN };
  });
  const names = found.flatMap(({ choices }) => choices.map(({ name }) => name));
  const isNew = typed !== "" && !names.includes(typed);
  // Lists arrive after a keystroke, and Enter must still have something to choose.
  const value = names.includes(pointedAt) || (isNew && pointedAt === typed) ? pointedAt : (names[0] ?? typed);

  return (
    <Command
      className={styles.models}
      label="Search models"
      shouldFilter={false}
      vimBindings={false}
      loop
      value={value}
      onValueChange={setPointedAt}
    >
      <Command.Input
        autoFocus
        placeholder="Search, or type a model's name"
        maxLength={150}
        value={search}
        onValueChange={setSearch}
      />
      <Command.List label="Models">
        {found
          .filter(({ choices, note }) => choices.length || (note && !typed))
          .map(({ heading, choices, note, more }) => (
            <Command.Group key={heading ?? ""} heading={heading}>
              {choices.map((choice) => (
                <Command.Item
                  key={choice.name}
                  value={choice.name}
                  aria-current={choice.name === chosen}
                  onSelect={() => onChoose(choice.name)}
                >
                  <Check />
                  <span className="truncate">{choice.id}</span>
                  <small title="Context window · dollars for a million tokens in / out">{describe(choice)}</small>
                </Command.Item>
              ))}
              {more > 0 && <p>{more} more. Search to find them.</p>}
              {note && !typed && <p>{note}</p>}
            </Command.Group>
          ))}
        {isNew && (
          <Command.Item value={typed} aria-current={typed === chosen} onSelect={() => onChoose(typed)}>
            <Check />
            <span className="truncate">Use “{typed}”</span>
          </Command.Item>
        )}
      </Command.List>
    </Command>
  );
}
