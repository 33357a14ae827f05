import type * as RadixMenu from "@radix-ui/react-dropdown-menu";
import { Check, type LucideIcon } from "lucide-react";
import {
  type ComponentProps,
  cloneElement,
  createContext,
  type ReactElement,
  type ReactNode,
  type Ref,
  type RefObject,
  use,
  useId,
  useImperativeHandle,
  useRef,
  useState,
} from "react";
import styles from "./floating.module.css";
import { lazyModule } from "./lazy-module.ts";

export const FLOATING_GAPS = { sideOffset: 4, collisionPadding: 8 };

/** Where a menu or popover is drawn. While a modal dialog is open, everything outside it is inert. */
export function floatingContainer(): Element {
  return document.querySelector("dialog:modal") ?? document.body;
}

/** Radix would be a tenth of the first load, so it waits until the pointer or the focus reaches a menu's button. */
const useRadix = lazyModule(() => import("@radix-ui/react-dropdown-menu"));

interface OpenMenu {
  Radix: typeof RadixMenu;
  /** The chosen item's action waits until the focus is back on the trigger, so that it can move the focus on. */
  chosen: RefObject<(() => void) | undefined>;
}

const MenuContext = createContext<OpenMenu | undefined>(undefined);

function useOpenMenu(): OpenMenu {
  const menu = use(MenuContext);
  if (!menu) throw new Error("A menu's item is outside a menu.");
  return menu;
}

/** Hands Radix the button that is already drawn. Drawing it anew inside Radix would lose its focus. */
function DrawnButton({ ref, id }: { ref?: Ref<HTMLElement>; id: string }): null {
  useImperativeHandle(ref, () => document.getElementById(id) as HTMLElement, [id]);
  return null;
}

let isUsingKeys = false;
addEventListener("keydown", () => (isUsingKeys = true), true);
addEventListener("pointerdown", () => (isUsingKeys = false), true);

/** Radix focuses the first item only if it was already loaded when the key was pressed. */
function focusFirstItem(menu: HTMLElement | null): void {
  if (!isUsingKeys || menu?.contains(document.activeElement)) return;
  menu?.querySelector<HTMLElement>("[role^=menuitem]:not([data-disabled])")?.focus({ preventScroll: true });
}

interface MenuProps {
  /** A `Button` or an `IconButton`, whose name is also the menu's. */
  trigger: ReactElement<ComponentProps<"button">>;
  /** For a menu that something other than its trigger opens too. */
  state?: [isOpen: boolean, setIsOpen: (isOpen: boolean) => void];
  /** Gets the focus back in place of the trigger. */
  returnsTo?: RefObject<HTMLElement | null>;
  children: ReactNode;
}

export function Menu({ trigger, state, returnsTo, children }: MenuProps): ReactElement {
  const ownState = useState(false);
  const [isOpen, setIsOpen] = state ?? ownState;
  const [isWanted, setIsWanted] = useState(false);
  if (isOpen && !isWanted) setIsWanted(true);
  const Radix = useRadix(isWanted);
  const [id, menuId] = [useId(), useId()];
  const chosen = useRef<() => void>(undefined);
  const runChosen = (): void => {
    queueMicrotask(() => document.activeElement?.id === id && returnsTo?.current?.focus());
    if (chosen.current) queueMicrotask(chosen.current);
    chosen.current = undefined;
  };
  const button = cloneElement(trigger, {
    id,
    "aria-haspopup": "menu",
    "aria-expanded": isOpen,
    "aria-controls": isOpen && Radix ? menuId : undefined,
    onPointerEnter: () => setIsWanted(true),
    onFocus: () => setIsWanted(true),
    onPointerDown(event) {
      if (event.button !== 0 || event.ctrlKey || event.currentTarget.disabled) return;
      // The focus goes to the menu, not to its button.
      if (!isOpen) event.preventDefault();
      setIsOpen(!isOpen);
    },
    onKeyDown(event) {
      if (!["Enter", " ", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      setIsOpen(event.key === "ArrowDown" || !isOpen);
    },
  });
  return (
    <>
      {button}
      {Radix && isWanted && (
        <Radix.Root modal={false} open={isOpen} onOpenChange={setIsOpen}>
          <Radix.Trigger asChild>
            <DrawnButton id={id} />
          </Radix.Trigger>
          {isOpen && (
            <Radix.Portal container={floatingContainer()}>
              <Radix.Content
                ref={focusFirstItem}
                id={menuId}
                aria-labelledby={id}
                className={styles.menu}
                align="end"
                loop
                onCloseAutoFocus={runChosen}
                {...FLOATING_GAPS}
              >
                <MenuContext value={{ Radix, chosen }}>{children}</MenuContext>
              </Radix.Content>
            </Radix.Portal>
          )}
        </Radix.Root>
      )}
    </>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  isDangerous?: boolean;
  disabled?: boolean;
  onSelect(): void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, isDangerous, disabled, onSelect, children }: MenuItemProps): ReactElement {
  const { Radix, chosen } = useOpenMenu();
  return (
    <Radix.Item
      className={styles.item}
      data-dangerous={isDangerous}
      disabled={disabled}
      onSelect={() => {
        chosen.current = onSelect;
      }}
    >
      {Icon && <Icon />}
      {children}
    </Radix.Item>
  );
}

function Tick(): ReactElement {
  const { Radix } = useOpenMenu();
  return (
    <Radix.ItemIndicator className={styles.check}>
      <Check />
    </Radix.ItemIndicator>
  );
}

interface MenuChoicesProps<Value> {
  value: Value;
  choices: readonly { value: Value; label: string; icon?: LucideIcon }[];
  onChange(value: Value): void;
}

/** Items of which exactly one is ticked. */
export function MenuChoices<Value extends string>({ value, choices, onChange }: MenuChoicesProps<Value>): ReactElement {
  const { Radix } = useOpenMenu();
  return (
    <Radix.RadioGroup value={value}>
      {choices.map(({ value, label, icon: Icon }) => (
        <Radix.RadioItem key={value} value={value} className={styles.item} onSelect={() => onChange(value)}>
          {Icon && <Icon />}
          {label}
          <Tick />
        </Radix.RadioItem>
      ))}
    </Radix.RadioGroup>
  );
}

export function MenuSeparator(): ReactElement {
  const { Radix } = useOpenMenu();
  return <Radix.Separator className={styles.separator} />;
}
