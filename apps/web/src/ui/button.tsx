import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";
import styles from "./button.module.css";

interface ButtonProps extends Omit<ComponentProps<"button">, "className"> {
  variant?: "plain" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
}

export function Button({ variant = "plain", icon: Icon, children, ...rest }: ButtonProps): ReactElement {
  return (
    <button type="button" className={styles.button} data-variant={variant} data-icon-only={!children} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactElement {
  return <Button variant="quiet" aria-label={label} title={label} {...rest} />;
}
