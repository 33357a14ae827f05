export { Marks, RerunButton, SubagentLink, TakeOverSwitch } from "./chat-parts.tsx";
export { RecordingBars } from "./recording-bars.tsx";
export { RecordingButton, WaitingForAgent } from "./recording-details.tsx";
