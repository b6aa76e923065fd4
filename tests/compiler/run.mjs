// Runs a batch of compiled programs and prints what they send: run.mjs avr FILE | wasm FILE COUNT
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const [machine, file, count] = process.argv.slice(2);
const image = readFileSync(file);
const sent = [];

if (machine === "avr") {
  const require = createRequire(new URL("../emulators/", import.meta.url));
  const { CPU, avrInstruction } = require("avr8js");
  const flash = new Uint16Array(0x10000);
  new Uint8Array(flash.buffer).set(image);
  const cpu = new CPU(flash, 0x4000);
  let done = false;
  cpu.writeHooks[0x3e] = (byte) => sent.push(byte); // GPIOR0
  cpu.writeHooks[0x4a] = () => (done = true); // GPIOR1
  while (!done) {
    const opcode = flash[cpu.pc];
    avrInstruction(cpu);
    // NEG of 0x80 overflows, which sets V and clears S; avr8js 0.21 has them the other way round.
    if ((opcode & 0xfe0f) === 0x9401 && cpu.data[(opcode >> 4) & 31] === 0x80) {
      cpu.data[0x5f] = (cpu.data[0x5f] & ~0x10) | 0x08;
    }
    if (cpu.cycles > 1e9) throw new Error(`still running, after: ${Buffer.from(sent.slice(-200))}`);
  }
} else {
  const { instance } = await WebAssembly.instantiate(image, { env: { send: (b) => sent.push(b) } });
  for (let number = 0; number < Number(count); number++) {
    try {
      instance.exports[`program_${number}`]();
    } catch (error) {
      if (error.message !== "unreachable") throw error;
    }
    sent.push(0x1e);
  }
}
writeFileSync(1, Buffer.from(sent));
