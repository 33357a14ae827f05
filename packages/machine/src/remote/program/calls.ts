import type { Channel } from "../wire/channel.ts";
import { CommandCalls } from "./command-calls.ts";
import { FileCalls } from "./file-calls.ts";
import type { Host, Setup } from "./host.ts";
import { StateCalls } from "./state-calls.ts";
import { WorkspaceCalls } from "./workspace-calls.ts";

/** What the server can ask of another machine. A call's result is its last answer. */
type Calls = { setUp(setup: Setup): unknown } & Methods<WorkspaceCalls> &
  Methods<FileCalls> &
  Methods<CommandCalls> &
  Methods<StateCalls>;
type Methods<Group> = { [Name in keyof Group]: Group[Name] };

export type CallName = keyof Calls;
export type CallInput<Name extends CallName> = Parameters<Calls[Name]>[0];

export function callsOf(host: Host): (name: string, input: unknown, channel: Channel) => unknown {
  const groups = [WorkspaceCalls, FileCalls, CommandCalls, StateCalls].map((Group) => new Group(host));
  return (name, input, channel) => {
    const group = groups.find((each) => name in each);
    if (!group) throw new Error(`There is no call ${name}.`);
    return Reflect.apply(Reflect.get(group, name), group, [input, channel]);
  };
}
