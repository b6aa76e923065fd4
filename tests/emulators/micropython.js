// Looks into a running MicroPython from outside, by the addresses of its C functions, so that
// what is measured is the very code a user would copy to a board.

export function watchMicroPython(mcu, { symbols, marks }, { hook, mark, counts }) {
  const { core, clock } = mcu;
  const RETURN = 0x3ffe; // the ROM's last halfword, which nothing runs

  // Run a C function to its end, in no emulated time.
  function call(name, argument) {
    const registers = core.registers.slice();
    const { N, Z, C, V, PM, waiting, cycles } = core;
    core.SP = (core.SP - 64) & ~7;
    core.registers[0] = argument ?? core.SP;
    Object.assign(core, { PM: true, LR: RETURN | 1, PC: symbols[name] & ~1 });
    while (core.PC !== RETURN) core.executeInstruction();
    const result = [core.registers[0], core.SP];
    core.registers.set(registers);
    Object.assign(core, { N, Z, C, V, PM, waiting, cycles, interruptsUpdated: true });
    return result;
  }

  function qstr(number) {
    let text = "";
    for (let [at] = call("qstr_str", number); mcu.readUint8(at); at++) {
      text += String.fromCharCode(mcu.readUint8(at));
    }
    return text;
  }

  // Viper functions have no name of their own: find the dictionary entry that holds one.
  const ram = new Uint32Array(mcu.sram.buffer);

  function keyOf(object) {
    for (let at = ram.indexOf(object); at >= 0; at = ram.indexOf(object, at + 1)) {
      if (at % 2 === 1 && (ram[at - 1] & 0xffff0007) === 2) return qstr(ram[at - 1] >> 3);
    }
    return "?";
  }

  // Named "module.function". A function object is {type, context, children, code}.
  const names = new Map();

  function nameOf(object, viper) {
    const code = mcu.readUint32(object + 12) + object * 2 ** 32 / 4096;
    if (!names.has(code)) {
      const qstrs = mcu.readUint32(mcu.readUint32(object + 4) + 8);
      const file = qstr(mcu.readUint16(qstrs)).replace(/^.*\/|\.py$/g, "");
      const name = viper ? keyOf(object) : qstr(call("mp_obj_fun_get_name", object)[0]);
      names.set(code, `${file}.${name}`);
    }
    return names.get(code);
  }

  // For each function: [calls, nanoseconds in itself, allocations in itself].
  let totals = null;
  const stack = [];
  let charged = 0;

  function account(name) {
    return (totals[name] ??= [0, 0, 0]);
  }

  function charge() {
    const busy = clock.nanos - counts.idle;
    if (stack.length) account(stack.at(-1).name)[1] += busy - charged;
    charged = busy;
    while (stack.length && stack.at(-1).sp <= core.SP) stack.pop();
  }

  function entered(viper) {
    const name = nameOf(core.registers[0], viper);
    if (marks.includes(name)) mark(name);
    if (totals) {
      charge();
      account(name)[0]++;
      stack.push({ name, sp: core.SP });
      hook(core.LR, charge);
    }
  }

  hook(symbols.fun_bc_call, () => entered(false));
  hook(symbols.fun_viper_call, () => entered(true));
  // A large frame is taken from the heap and given back at once, which leaves no garbage.
  for (const [symbol, change] of [["gc_alloc", 1], ["gc_free", -1]]) {
    hook(symbols[symbol], () => {
      if (!core.registers[0]) return;
      counts.allocations += change;
      if (totals) account(stack.at(-1)?.name ?? "?")[2] += change;
    });
  }

  return {
    // Free bytes after a collection: gc_info_t is {total, used, free, ...}. Safe at a mark.
    heap() {
      call("gc_collect");
      return mcu.readUint32(call("gc_info")[1] + 8);
    },
    // The totals since the last call. The first call starts the count.
    profile() {
      const result = totals;
      totals = {};
      return result;
    },
  };
}
