// Plays matches in an export, for exports.py: node exports.mjs FOLDER, with the task as JSON on standard input.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { matches, stateAt, stateBytes, choosing, churn } = JSON.parse(readFileSync(0, "utf8"));
const instantiate = WebAssembly.instantiate;
let exports;
WebAssembly.instantiate = async (...given) => {
  const made = await instantiate(...given);
  exports = made.instance.exports; // to read whole states, which the module never shows
  return made;
};
const game = await (await import(pathToFileURL(`${process.argv[2]}/index.js`))).load();

function played(actions, seed) {
  const [match, choices] = [game.newMatch({ seed }), []];
  const at = Math.ceil(exports.__heap_base.value / 64) * 64 + stateAt;
  let digest = 0;
  for (const action of actions) {
    if (choosing) choices.push(match.choose());
    match.play(action);
    const words = new Uint32Array(exports.memory.buffer, at, stateBytes / 4);
    digest = Math.imul(digest, 31);
    for (let i = 0; i < words.length; i++) digest = (digest + Math.imul(words[i], Math.imul(2 * i + 1, 0x9e3779b1))) | 0;
  }
  return { digest: digest >>> 0, choices, over: match.over };
}

function bytesAfter(count) {
  for (let seed = 0; seed < count; seed++) {
    const match = game.newMatch({ seed });
    match.play(match.choose());
    match.free();
  }
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers + exports.memory.buffer.byteLength;
}

console.log(JSON.stringify({ matches: matches.map(played), memory: churn && [bytesAfter(1000), bytesAfter(churn)] }));
