import { CircleAlert, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import styles from "./notice.module.css";

const ICONS = { neutral: Info, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: keyof typeof ICONS;
  icon?: LucideIcon;
  title?: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({
  tone = "neutral",
  icon: Icon = ICONS[tone],
  title,
  action,
  children,
}: NoticeProps): ReactElement {
  return (
    <div className={styles.notice} data-tone={tone} role={tone === "danger" ? "alert" : "note"}>
      <Icon />
      <p>
        {title && <strong>{title} </strong>}
        {children}
      </p>
      {action}
    </div>
  );
}
