export type { MachineFacts, RemoteProcess } from "./link.ts";
export { RemoteMachine, type RemoteMachineOptions } from "./remote-machine.ts";
export { launchOverSsh } from "./ssh.ts";
