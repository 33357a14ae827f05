export { DaytonaMachine, type DaytonaMachineOptions } from "./daytona-machine.ts";
