// An RP2040 on rp2040js, driven by rp2040.py over standard input and output, a JSON line each way.
//
// What it adds to rp2040js: wire time on SPI, I2C and flash, the ROM's flash writes, pull
// resistors, and a count of the time that the processor is not asleep or spinning on the timer.
// Times are nanoseconds since power-on. An event is [kind, time, ...details].

import { readFileSync, writeFileSync } from "node:fs";
import { GPIOPinState, I2CMode, RP2040, USBCDC } from "rp2040js";
import { receive, send } from "./lines.js";
import { watchMicroPython } from "./micropython.js";

const FLASH_BYTES = 2 << 20;
// Typical times of the Pico's W25Q16JV.
const ERASE_SECTOR_NS = 45e6;
const PROGRAM_PAGE_NS = 400e3;
const FUNCTION_SPI = 1;
const FUNCTION_I2C = 3;
const FUNCTION_PWM = 4;

const mcu = new RP2040();
const { core, clock } = mcu;
const counts = { idle: 0, bytes: 0, wire: 0, allocations: 0 };
let events = [];
let stopping = false;

function emit(kind, ...details) {
  events.push([kind, clock.nanos, ...details]);
}

// Send the events so far with a question or a result, and wait for the other side.
function exchange(message) {
  for (const bus of spiRuns) bus.flush();
  send({ events, now: clock.nanos, ...message });
  events = [];
  return receive();
}

function after(nanos, action) {
  clock.createAlarm(action).schedule(nanos);
}

function pinsWith(purpose) {
  return mcu.gpio.filter((pin) => pin.functionSelect === purpose).map((pin) => pin.index);
}

// Hooks run before the instruction at an address. The table keeps the common case to one load.
const hooks = new Map();
const hooked = new Uint8Array(1 << 16);

function hook(address, action) {
  hooks.set(address & ~1, action);
  hooked[address & 0xfffe] = 1;
}

// A byte is reported when its last bit is out, so a D/C line that moves too soon shows.
const spiRuns = mcu.spi.map((spi) => {
  let word = 0;
  let run = null;
  const flush = () => {
    if (run) {
      const { start, end, hertz, mode, bytes } = run;
      const hex = Buffer.from(bytes).toString("hex");
      events.push(["spi", start, end, pinsWith(FUNCTION_SPI), hertz, mode, hex]);
    }
    run = null;
  };
  let began = 0;
  const done = clock.createAlarm(() => {
    if (run && began - run.end > 20e3) flush();
    const mode = ((spi.control0 >> 5) & 2) | ((spi.control0 >> 7) & 1);
    run ??= { start: began, hertz: spi.clockFrequency, mode, bytes: [] };
    if (spi.dataBits > 8) run.bytes.push(word >> 8);
    run.bytes.push(word & 0xff);
    run.end = clock.nanos;
    counts.bytes += spi.dataBits >> 3;
    counts.wire += clock.nanos - began;
    spi.completeTransmit(0);
  });
  spi.onTransmit = (value) => {
    word = value;
    began = clock.nanos;
    // The PL022 rests between words: about half a clock when its phase is 1, and two when 0.
    const rest = spi.control0 & 0x80 ? 0.5 : 2;
    done.schedule(((spi.dataBits + rest) * 1e9) / spi.clockFrequency);
  };
  return { flush };
});

for (const i2c of mcu.i2c) {
  let transfer = null;
  const hertz = () => mcu.clkSys / (i2c.sclHighPeriod + i2c.sclLowPeriod);
  const clocks = (count, action) => {
    counts.wire += (count * 1e9) / hertz();
    counts.bytes += count === 9;
    after((count * 1e9) / hertz(), action);
  };
  const finish = () => {
    if (transfer) emit("i2c", ...transfer);
    transfer = null;
  };
  i2c.onStart = () => {
    finish();
    clocks(1, () => i2c.completeStart());
  };
  i2c.onConnect = (address, mode) => {
    const pins = pinsWith(FUNCTION_I2C);
    const reading = mode === I2CMode.Read;
    const answer = exchange({ ask: ["connect", pins, hertz(), address, reading] });
    if (answer.present && !reading) transfer = [clock.nanos, pins, hertz(), address, []];
    clocks(9, () => i2c.completeConnect(answer.present));
  };
  i2c.onWriteByte = (value) => {
    transfer[4].push(value);
    clocks(9, () => i2c.completeWrite(true));
  };
  i2c.onReadByte = () => {
    const { value } = exchange({ ask: ["read"] });
    clocks(9, () => i2c.completeRead(value));
  };
  i2c.onStop = () => {
    finish();
    clocks(1, () => i2c.completeStop());
  };
}

// What the outside does to each pin: 0, 1, or null for nothing.
const outside = mcu.gpio.map(() => null);
const sensed = mcu.gpio.map(() => false);
let reactive = [];

function settle(pin) {
  const level = pin.outputEnable ? pin.outputValue : !!(outside[pin.index] ?? pin.pullupEnabled);
  if (level !== sensed[pin.index]) pin.setInputValue((sensed[pin.index] = level));
}

function drive(levels) {
  for (const [number, level] of levels) {
    outside[number] = level;
    settle(mcu.gpio[number]);
  }
}

for (const pin of mcu.gpio) {
  pin.addListener((state) => {
    settle(pin);
    if (pin.functionSelect === FUNCTION_PWM) return;
    for (const bus of spiRuns) bus.flush();
    emit("pin", pin.index, pin.outputEnable ? +(state === GPIOPinState.High) : null);
    if (reactive.includes(pin.index)) drive(exchange({ ask: ["levels"] }).levels);
  });
}

// The pitch on each PWM pin, looked at between instructions once a PWM register has changed.
const tones = mcu.gpio.map(() => 0);
const listen = clock.createAlarm(() => {
  for (const { index, functionSelect } of mcu.gpio) {
    const { csr, div, cc, top } = mcu.pwm.channels[(index >> 1) & 7];
    const level = index & 1 ? cc >>> 16 : cc & 0xffff;
    const sounding = functionSelect === FUNCTION_PWM && csr & 1 && level > 0 && level <= top;
    const hertz = sounding ? Math.round((mcu.clkSys * 16) / (div & 0xfff) / (top + 1)) : 0;
    if (hertz !== tones[index]) emit("tone", index, (tones[index] = hertz));
  }
});
const writePwm = mcu.pwm.writeUint32.bind(mcu.pwm);
mcu.pwm.writeUint32 = (offset, value) => {
  writePwm(offset, value);
  listen.schedule(100e3);
};

// A loop that does nothing but read the timer is a sleep: count it as idle and hurry it along.
const timer = mcu.peripherals[0x40054];
const readTimer = timer.readUint32.bind(timer);
const spin = { pc: 0, cycles: 0, turns: 0, nanos: 0, skip: 0 };
timer.readUint32 = (offset) => {
  if (offset === 0x0c || offset === 0x28) {
    // The compiler may have unrolled it.
    const again = Math.abs(core.PC - spin.pc) <= 32 && core.cycles - spin.cycles < 64;
    spin.turns = again ? spin.turns + 1 : 0;
    if (spin.turns > 1) counts.idle += clock.nanos - spin.nanos;
    if (spin.turns > 8) spin.skip = Math.min(spin.turns * 50, 10e3);
    Object.assign(spin, { pc: core.PC, cycles: core.cycles, nanos: clock.nanos });
  }
  return readTimer(offset);
};

// The ring oscillator's random bit, the same on every run.
let noise = 1;
mcu.peripherals[0x40060].readUint32 = (offset) => {
  noise = (Math.imul(noise, 1103515245) + 12345) >>> 0;
  return offset === 0x1c ? noise >>> 31 : 0xffffffff;
};

const usb = new USBCDC(mcu.usbCtrl);
let typed = [];
let awaited = "";
let heard = "";

function hear(bytes) {
  const text = Buffer.from(bytes).toString("latin1");
  emit("serial", text);
  heard = heard.slice(-200) + text;
  if (awaited && heard.includes(awaited)) stopping = true;
}

usb.onSerialData = hear;
mcu.uart[0].onByte = (value) => hear([value]);
const typist = clock.createAlarm(() => {
  while (typed.length && !usb.txFIFO.full) usb.sendSerialByte(typed.shift());
  if (typed.length) typist.schedule(1e6);
});

mcu.onBreak = () => {
  emit("fault", `breakpoint or undefined instruction at 0x${core.PC.toString(16)}`);
  stopping = true;
};
mcu.logger = {
  debug() {},
  info() {},
  warn(name, message) {
    if (/invalid memory|undefined address|is not implemented yet/.test(message)) {
      this.error(name, message);
    }
  },
  error(name, message) {
    emit("fault", `${message} (at 0x${core.PC.toString(16)})`);
    stopping = true;
  },
};

// rp2040js has no flash chip, so the ROM's routines for it are done here (datasheet 2.8.3.1.3).
let flashWrites = 0;
let powerCut = -1;

function standInForFlash() {
  const change = (count, nanos, update) => {
    const offset = core.registers[0];
    const cut = flashWrites++ === powerCut;
    for (let i = 0; i < (cut ? count / 2 : count); i++) mcu.flash[offset + i] = update(offset, i);
    emit(cut ? "power_cut" : "flash", offset, count);
    stopping ||= cut;
    clock.tick(nanos);
  };
  const routines = {
    IF() {},
    EX() {},
    FC() {},
    CX() {},
    RE() {
      const count = core.registers[1];
      change(count, (count / 4096) * ERASE_SECTOR_NS, () => 0xff);
    },
    RP() {
      const [, data, count] = core.registers;
      const program = (offset, i) => mcu.flash[offset + i] & mcu.readUint8(data + i);
      change(count, (count / 256) * PROGRAM_PAGE_NS, program);
    },
  };
  for (let entry = mcu.readUint16(0x14); mcu.readUint16(entry); entry += 4) {
    const routine = routines[String.fromCharCode(mcu.readUint8(entry), mcu.readUint8(entry + 1))];
    if (routine) {
      hook(mcu.readUint16(entry + 2), () => {
        routine();
        core.PC = core.LR & ~1;
      });
    }
  }
}

function mark(name) {
  const { idle, bytes, wire, allocations } = counts;
  emit("mark", name, clock.nanos - idle, bytes, wire, allocations);
  if (name === lastMark.name && --lastMark.count === 0) stopping = true;
}

let lastMark = {};
let probe = null;

function run(until) {
  const { registers } = core;
  stopping = false;
  while (!stopping && clock.nanos < until) {
    if (core.waiting && !core.interruptsUpdated) {
      const nap = Math.min(clock.nextAlarm ? clock.nanosToNextAlarm : Infinity, until - clock.nanos);
      counts.idle += nap;
      clock.tick(nap);
      continue;
    }
    if (core.interruptsUpdated && core.checkForInterrupts()) core.waiting = false;
    if (core.waiting) {
      core.interruptsUpdated = false;
      continue;
    }
    if (hooked[registers[15] & 0xfffe]) hooks.get(registers[15])?.();
    clock.tick((core.executeInstruction() * 1e9) / mcu.clkSys + spin.skip);
    spin.skip = 0;
    if (events.length > 20000) exchange({ ask: ["more"] });
  }
}

const commands = {
  boot({ rom, flash, marks, micropython, pins }) {
    mcu.loadBootrom(Uint32Array.from(rom));
    mcu.flash.set(readFileSync(flash));
    standInForFlash();
    reactive = pins;
    for (const [name, address] of Object.entries(marks)) hook(address, () => mark(name));
    if (micropython) probe = watchMicroPython(mcu, micropython, { hook, mark, counts });
    core.PC = 0x10000000;
  },
  run({ until, text, mark, count }) {
    [awaited, heard, lastMark] = [text, "", { name: mark, count }];
    run(until);
  },
  drive: ({ levels }) => drive(levels),
  analogue({ channel, value }) {
    mcu.adc.channelValues[channel] = value;
  },
  type({ text }) {
    typed.push(...Buffer.from(text, "latin1"));
    typist.schedule(0);
  },
  cut_power({ writes }) {
    powerCut = flashWrites + writes;
  },
  save({ path }) {
    writeFileSync(path, mcu.flash.subarray(0, FLASH_BYTES));
  },
  peek: ({ address }) => mcu.readUint32(address),
  heap: () => probe.heap(),
  profile: () => probe.profile(),
};

for (let request = receive(); ; ) {
  request = exchange({ result: commands[request.command](request) ?? null });
}
