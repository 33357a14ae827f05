// The least that any program does with session files. It does the work that it is named once for each line of input.
import { closeSync, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { StringDecoder } from "node:string_decoder";

const [name, path] = process.argv.slice(2);
const buffer = Buffer.alloc(128 * 1024);
const logs = () => readdirSync(path).filter((file) => file.endsWith(".jsonl"));

const work = {
  open() {
    const [file, decoder, records] = [openSync(path), new StringDecoder(), []];
    let rest = "";
    for (let size = readSync(file, buffer); size; size = readSync(file, buffer)) {
      const lines = (rest + decoder.write(buffer.subarray(0, size))).split("\n");
      rest = lines.pop();
      for (const line of lines) records.push(JSON.parse(line));
    }
    return records;
  },
  list: () =>
    logs().map((log) => {
      const file = openSync(join(path, log));
      readSync(file, buffer, 0, 1024);
      closeSync(file);
      return JSON.parse(buffer.toString("utf8", 0, buffer.indexOf("\n")));
    }),
  search: () =>
    logs().map((log) => {
      const lines = readFileSync(join(path, log), "utf8").trimEnd().split("\n");
      return lines.filter((line) => JSON.parse(line)).length;
    }),
};

console.log("ready");
for await (const _ of createInterface({ input: process.stdin })) console.log(work[name]().length);
