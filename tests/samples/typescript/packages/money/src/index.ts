export * from "./hidden.js";
export * from "./round.js"; // @edge imports packages/money/src/round.ts
export { default as format, floor as cut } from "./round.js";

export const loaded = fetch("rates"); // @never packages/money/src/hidden.ts::fetch
