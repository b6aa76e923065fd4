// An ATmega328P on avr8js, driven by avr.py over standard input and output, a JSON line each way.
//
// What it adds to avr8js: wire time and a jammed bus on I2C, the SLEEP instruction, the stack's
// depth and a profile. Every message starts [kind, cycles]; every reply has the pins' state.

import * as avr from "avr8js";
import { receive, send } from "./lines.js";

const HERTZ = 16e6;
const [SLEEP, SEI, OUT_SPH, OUT_MASK] = [0x9588, 0x9478, 0xbe0e, 0xfe0f];
const [DDRB, SPCR, SMCR, OCR1A, OCR1B] = [0x24, 0x4c, 0x53, 0x88, 0x8a];
const [TWSR, TWCR, TWEN, RAMSTART, RAMEND] = [0xb9, 0xbc, 0x04, 0x100, 0x8ff];

const setUp = receive();
const flash = new Uint8Array(32768).fill(0xff);
flash.set(Buffer.from(setUp.program, "hex"));
const cpu = new avr.CPU(new Uint16Array(flash.buffer), 2048);
cpu.data.set(Buffer.from(setUp.ram, "hex"), RAMSTART);
const eeprom = new avr.EEPROMMemoryBackend(1024);
eeprom.memory.set(Buffer.from(setUp.eeprom, "hex"));
new avr.AVREEPROM(cpu, eeprom);
const timer = new avr.AVRTimer(cpu, avr.timer1Config);
const adc = new avr.AVRADC(cpu, avr.adcConfig);
const usart = new avr.AVRUSART(cpu, avr.usart0Config, HERTZ);
const spi = new avr.AVRSPI(cpu, avr.spiConfig, HERTZ);
const twi = new avr.AVRTWI(cpu, avr.twiConfig, HERTZ);
// Each with the Arduino number of its first pin, and its count of pins.
const ports = [[avr.portDConfig, 0, 8], [avr.portBConfig, 8, 6], [avr.portCConfig, 14, 6]].map(
  ([config, first, count]) => ({ port: new avr.AVRIOPort(cpu, config), config, first, count }),
);

let notes = [];
let spiRun = null;
let nextEvent = Infinity;
let jammed = false;

// Send what has happened with a question, and take in the answer and the state of the parts.
function ask(kind, ...details) {
  if (spiRun) notes.push(["spi", cpu.cycles, ...spiRun]);
  send([...notes, [kind, cpu.cycles, ...details]]);
  notes = [];
  spiRun = null;
  const reply = receive();
  nextEvent = reply.next ?? Infinity;
  jammed = reply.jammed;
  adc.channelValues = reply.volts;
  for (const { port, first, count } of ports) {
    for (let bit = 0; bit < count; bit++) port.setPin(bit, Boolean((reply.levels >> (first + bit)) & 1));
  }
  return reply.answer;
}

for (const { port, config, first } of ports) {
  port.addListener(() => ask("port", first, cpu.data[config.DDR], cpu.data[config.PORT]));
}

usart.onByteTransmit = (byte) => {
  notes.push(["serial", cpu.cycles, byte, usart.baudRate, usart.bitsPerChar]);
};

// A byte counts when its last bit is out, so a D/C line that moves too soon shows.
spi.onByte = (byte) => {
  const start = cpu.cycles;
  cpu.addClockEvent(() => {
    const ready = spi.isMaster && (cpu.data[DDRB] & 0x2c) === 0x2c;
    if (ready) spiRun ??= [[], start, spi.spiFrequency, (cpu.data[SPCR] >> 2) & 3];
    spiRun?.[0].push(byte);
    spi.completeTransfer(0);
  }, spi.transferCycles);
};

let transfer = null;
let twiEvent = null;

function afterBits(bits, action) {
  twiEvent = cpu.addClockEvent(action, Math.ceil((bits * HERTZ) / twi.sclFrequency));
}

function endTransfer() {
  if (transfer?.allowed != null) {
    const { address, writing, bytes, start } = transfer;
    notes.push(["transfer", cpu.cycles, address, writing, bytes, start, twi.sclFrequency]);
  }
  transfer = null;
}

twi.eventHandler = {
  start() {
    endTransfer();
    transfer = { start: cpu.cycles, bytes: [] };
    // The unit waits for a free bus for ever.
    if (!jammed) afterBits(1, () => twi.completeStart());
  },
  connectToSlave(address, writing) {
    const allowed = ask("address", address);
    Object.assign(transfer, { address, writing, allowed });
    afterBits(9, () => twi.completeConnect(allowed !== null));
  },
  writeByte(byte) {
    const heard = transfer.bytes.length < transfer.allowed;
    if (heard) transfer.bytes.push(byte);
    afterBits(9, () => twi.completeWrite(heard));
  },
  readByte() {
    const byte = ask("read", transfer.address);
    transfer.bytes.push(byte);
    afterBits(9, () => twi.completeRead(byte));
  },
  stop() {
    afterBits(1, () => {
      endTransfer();
      twi.completeStop();
    });
  },
};

// As in the datasheet: the status bits are read-only, and clearing TWEN ends whatever was going on.
cpu.writeHooks[TWSR] = (value, old) => {
  cpu.data[TWSR] = (old & 0xf8) | (value & 3);
  return true;
};
const writeControl = cpu.writeHooks[TWCR];
cpu.writeHooks[TWCR] = (value, ...rest) => {
  if (!(value & TWEN)) {
    cpu.clearClockEvent(twiEvent);
    endTransfer();
    twi.busy = false;
    cpu.data[TWSR] |= 0xf8;
  }
  return writeControl(value, ...rest);
};

// Skip to just before whatever could next wake the processor.
function sleep(until) {
  const count = timer.debugTCNT;
  const distance = (at) => ((at - count - 1) & 0xffff) + 1;
  const { dataView } = cpu;
  const ticks = Math.min(...[0, dataView.getUint16(OCR1A, true), dataView.getUint16(OCR1B, true)].map(distance));
  cpu.cycles = Math.max(cpu.cycles + 1, Math.min(cpu.cycles + 8 * (ticks - 2), nextEvent, until));
}

const stops = new Uint8Array(16384);
for (const address of setUp.stops) stops[address >> 1] = 1;
const spent = new Float64Array(16384);
let lowest = RAMEND;
let asleep = false;
let unsettled = 0;

function run(until) {
  while (cpu.cycles < until) {
    const { pc, cycles } = cpu;
    if (asleep) {
      sleep(until);
    } else {
      const word = cpu.progMem[pc];
      avr.avrInstruction(cpu);
      spent[pc] += cpu.cycles - cycles;
      asleep = word === SLEEP && (cpu.data[SMCR] & 1) === 1;
      // The stack pointer is moved in halves, and no interrupt comes between them or after SEI.
      if ((word & OUT_MASK) === OUT_SPH) unsettled = 2;
      if (unsettled > 0) {
        unsettled--;
        continue;
      }
      if (word === SEI) continue;
      if (cpu.SP < lowest) lowest = cpu.SP;
      if (stops[cpu.pc]) return cpu.pc * 2;
    }
    if (cpu.cycles >= nextEvent) ask("time");
    const before = cpu.pc;
    cpu.tick();
    if (cpu.pc !== before) asleep = false;
  }
  return null;
}

const commands = {
  run: (until) => [run(until), cpu.data[24], RAMEND - lowest],
  eeprom: () => Buffer.from(eeprom.memory).toString("hex"),
  peek: (address) => cpu.data[address],
  poke: (address, bytes) => cpu.data.set(bytes, address),
  profile: () => [...spent.entries()].filter(([, cycles]) => cycles).map(([pc, cycles]) => [2 * pc, cycles]),
};

for (let result = null; ; ) {
  const [name, ...details] = ask("done", result);
  result = commands[name](...details) ?? null;
}
