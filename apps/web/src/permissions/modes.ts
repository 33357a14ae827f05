import type { PermissionMode } from "@coppice/protocol";
import { Eye, Hand, type LucideIcon, ShieldCheck, ShieldOff } from "lucide-react";

export const MODES: Record<PermissionMode, { name: string; icon: LucideIcon; meaning: string }> = {
  "read-only": { name: "Read only", icon: Eye, meaning: "Reads and queries files. Never writes or runs commands." },
  ask: { name: "Ask", icon: Hand, meaning: "Asks before each file change and each command." },
  auto: { name: "Auto", icon: ShieldCheck, meaning: "Changes files freely. Asks for what leaves the sandbox." },
  allow: { name: "Allow all", icon: ShieldOff, meaning: "Never asks, even for the network or outside tools." },
};
