// Runs an Uno's program on avr8js until it has printed some lines. Takes and prints JSON.

import { readFileSync } from "node:fs";
import * as avr from "avr8js";

const { program, eeprom, lineCount } = JSON.parse(readFileSync(0, "utf8"));
const flash = new Uint8Array(32768);
flash.set(Buffer.from(program, "hex"));
const cpu = new avr.CPU(new Uint16Array(flash.buffer), 2048);
const backend = new avr.EEPROMMemoryBackend(1024);
backend.memory.set(Buffer.from(eeprom, "hex"));
new avr.AVREEPROM(cpu, backend);
new avr.AVRTimer(cpu, avr.timer1Config);

let output = "";
let remainingLines = lineCount;
new avr.AVRUSART(cpu, avr.usart0Config, 16e6).onByteTransmit = (byte) => {
  output += String.fromCharCode(byte);
  remainingLines -= byte === 10;
};
while (remainingLines && cpu.cycles < 16e6 * 10) {
  avr.avrInstruction(cpu);
  cpu.tick();
}
console.log(JSON.stringify({ output, eeprom: Buffer.from(backend.memory).toString("hex") }));
