// The page's side of chips/wasm.py: it lends a canvas, controls, a speaker and storage.

const BUTTONS = { UP: 1, DOWN: 2, LEFT: 4, RIGHT: 8, A: 16, B: 32, START: 64 };
const KEYS = {
  ArrowUp: "UP", ArrowDown: "DOWN", ArrowLeft: "LEFT", ArrowRight: "RIGHT",
  KeyW: "UP", KeyS: "DOWN", KeyA: "LEFT", KeyD: "RIGHT",
  KeyZ: "A", Space: "A", KeyX: "B", Enter: "START", NumpadEnter: "START",
};
// The W3C's standard gamepad layout.
const GAMEPAD = { 0: "A", 1: "B", 2: "B", 9: "START", 12: "UP", 13: "DOWN", 14: "LEFT", 15: "RIGHT" };
const DEAD_ZONE = 0.2;
// Beyond this backlog a press and its release are dropped, so that input does not lag.
const MAX_TRANSITIONS = 4;
const FRAME_US = 16666;
const LONGEST_STEP_US = 100000;
const VOLUME = 0.05;
const SOUND_DELAY_S = 0.03;

const canvas = document.querySelector("canvas");
const context = canvas.getContext("2d");
const stage = document.querySelector("main");
let game;
const memory = (at, size) => new Uint8ClampedArray(game.memory.buffer, at, size);

// A whole number of the screen's own pixels for each of the game's.
new ResizeObserver(() => {
  const room = Math.min(stage.clientWidth / canvas.width, stage.clientHeight / canvas.height);
  const scale = Math.max(Math.floor(room * devicePixelRatio), 1) / devicePixelRatio;
  canvas.style.width = `${canvas.width * scale}px`;
}).observe(stage);

// The button that each key or finger holds. The game sees one transition of a button in each
// update, so that neither a short press nor a short release is lost.
const held = new Map();
const transitionCounts = new Map();
let reportedButtons = 0;
let wheel = 0;
const gamepads = () => [...(navigator.getGamepads?.() ?? [])].filter(Boolean);

function hold(source, name) {
  const previous = new Set(held.values());
  if (name) held.set(source, name);
  else held.delete(source);
  for (const changed of previous.symmetricDifference(new Set(held.values()))) {
    const count = (transitionCounts.get(changed) ?? 0) + 1;
    transitionCounts.set(changed, count > MAX_TRANSITIONS ? count - 2 : count);
  }
  for (const button of document.querySelectorAll("[data-button]")) {
    button.classList.toggle("down", [...held.values()].includes(button.dataset.button));
  }
}

// Browsers allow sound only once the player has done something.
let audio, oscillator, gain;
let pitch = 0;
let muted = false;

function sound(hertz, micros = 0) {
  pitch = hertz;
  if (!audio) return;
  const at = audio.currentTime + SOUND_DELAY_S + micros / 1e6;
  gain.gain.cancelScheduledValues(at);
  oscillator.frequency.cancelScheduledValues(at);
  if (hertz) oscillator.frequency.setValueAtTime(hertz, at);
  gain.gain.setTargetAtTime(hertz && !muted ? VOLUME : 0, at, 0.001);
}

function wakeSound() {
  if (!audio) {
    audio = new AudioContext();
    oscillator = new OscillatorNode(audio, { type: "square" });
    gain = new GainNode(audio, { gain: 0 });
    oscillator.connect(gain).connect(audio.destination);
    oscillator.start();
    sound(pitch);
  }
  audio.resume();
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  wakeSound();
  if (event.code === "KeyM" && !event.repeat) {
    muted = !muted;
    sound(pitch);
  }
  if (!KEYS[event.code]) return;
  event.preventDefault();
  hold(event.code, KEYS[event.code]);
});
addEventListener("keyup", (event) => hold(event.code));
addEventListener("blur", () => [...held.keys()].forEach((source) => hold(source)));
addEventListener("wheel", (event) => (wheel += Math.sign(event.deltaY)));
addEventListener("gamepadconnected", wakeSound);

// A finger may slide from one button to the next.
for (const type of ["pointerdown", "pointermove"]) {
  addEventListener(type, ({ pointerId, buttons, clientX, clientY }) => {
    if (buttons) hold(pointerId, document.elementFromPoint(clientX, clientY)?.dataset.button);
  });
}
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, ({ pointerId }) => {
    wakeSound();
    hold(pointerId);
  });
}

let line = [];
let lastLine = "";

// Each value is an item of its own, so that no tab overwrites what another saved.
const getSaveKey = (...pointers) => `breadcade-2:${JSON.stringify(pointers.map(readString))}`;
// Values that the browser refused to store. They last as long as the page.
const unsavedValues = new Map();

function readString(pointer) {
  const bytes = new Uint8Array(game.memory.buffer, pointer);
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, bytes.indexOf(0)));
}

// Returns null if the item is missing or is not JSON, or if the browser forbids storage.
function readSave(key) {
  try {
    return unsavedValues.get(key) ?? JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function writeSave(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unsavedValues.delete(key);
  } catch (error) {
    unsavedValues.set(key, value);
    const textContent = `This browser cannot store the game's saves (${error.name}).`;
    Object.assign(document.querySelector("p"), { className: "unsaved", textContent });
  }
}

// Format 1 kept both banks of a page's log in one item. These items are never changed.
function readFormat1Images() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith("breadcade:"));
    return keys.map(readSave).filter((image) => Array.isArray(image) && image.length === 2048);
  } catch {
    return [];
  }
}
const format1Images = readFormat1Images();

const page = {
  entropy: () => Math.floor(Math.random() * 2 ** 30),
  tone: sound,
  paint(at, x, y, width, rows) {
    context.putImageData(new ImageData(memory(at, 4 * width * rows), width), x, y);
  },
  buttons() {
    for (const [name, count] of transitionCounts) {
      if (!count) continue;
      reportedButtons ^= BUTTONS[name];
      transitionCounts.set(name, count - 1);
    }
    let buttons = reportedButtons;
    for (const pad of gamepads()) {
      pad.buttons.forEach(({ pressed }, n) => (buttons |= pressed && BUTTONS[GAMEPAD[n]]));
    }
    return buttons;
  },
  lean(axis) {
    const value = gamepads().map((pad) => pad.axes[axis]).find((v) => Math.abs(v) > DEAD_ZONE);
    return Math.round((value ?? 0) * 127);
  },
  detents() {
    const turned = wheel;
    wheel = 0;
    return turned;
  },
  print(byte) {
    if (byte !== 10) return line.push(byte);
    lastLine = new TextDecoder().decode(Uint8Array.from(line));
    line = [];
    console.log(lastLine);
  },
  load(namespace, name, fallback) {
    const value = readSave(getSaveKey(namespace, name));
    return value === (value | 0) ? value : fallback;
  },
  save(namespace, name, value) {
    writeSave(getSaveKey(namespace, name), value);
  },
  readFormat1(index, pointer) {
    const image = format1Images[index];
    if (image) memory(pointer, image.length).set(image);
    return image !== undefined;
  },
};

// A game that stops prints why and then traps. Returns whether it is still running.
function guarded(action) {
  try {
    action();
    return true;
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    Object.assign(document.querySelector("p"), { className: "stopped", textContent: lastLine });
    return false;
  }
}

let last;

function frame(now) {
  let micros = Math.min(Math.round((now - (last ?? now)) * 1000), LONGEST_STEP_US);
  last = now;
  // On a 60 Hz screen, exactly one update a refresh, rather than now none and now two.
  if (Math.abs(micros - FRAME_US) < 400) micros = FRAME_US;
  if (guarded(() => game.advance(micros))) requestAnimationFrame(frame);
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden) audio?.suspend();
  else audio?.resume();
});

const text = atob(document.querySelector("script[type^='application/wasm']").textContent);
const packed = new Blob([Uint8Array.from(text, (character) => character.charCodeAt(0))]);
const code = new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
game = (await WebAssembly.instantiate(await code.arrayBuffer(), { page })).instance.exports;
if (guarded(game.start)) requestAnimationFrame(frame);
