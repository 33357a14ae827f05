import { X } from "lucide-react";
import { type ReactElement, useEffect } from "react";
import { dismissToast, useToast } from "../data/toast.ts";
import { IconButton } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import styles from "./toast.module.css";

const SHOWN_MS = 8000;

export function Toast(): ReactElement | null {
  const { toast } = useToast();
  useEffect(() => {
    const timer = toast && setTimeout(dismissToast, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  if (!toast) return null;
  return (
    <div className={styles.toast}>
      <Notice tone="danger" action={<IconButton icon={X} label="Dismiss" onClick={dismissToast} />}>
        {toast.message}
      </Notice>
    </div>
  );
}
