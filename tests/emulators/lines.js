// How an emulator talks to Python: a JSON line each way, in turn, over standard input and output.

import { readSync, writeSync } from "node:fs";

const chunk = Buffer.alloc(1 << 18);

export function receive() {
  let line = "";
  while (!line.endsWith("\n")) {
    const count = readSync(0, chunk);
    if (count === 0) process.exit(0);
    line += chunk.toString("latin1", 0, count);
  }
  return JSON.parse(line);
}

export function send(message) {
  const line = Buffer.from(JSON.stringify(message) + "\n");
  for (let sent = 0; sent < line.length; ) sent += writeSync(1, line, sent);
}
