import { create } from "zustand";

export type Connection = "connecting" | "online" | "lost" | "unauthorized";

export const useConnection = create<Connection>(() => "connecting");

export function setConnection(connection: Connection): void {
  useConnection.setState(connection, true);
}

export function useIsLost(): boolean {
  return useConnection((connection) => connection === "lost");
}
