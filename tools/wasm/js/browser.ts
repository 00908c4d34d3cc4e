import { load } from "./core.js";

export type { Diagnostic, Options, Position, Result } from "./core.js";

const response = await fetch(new URL("pant.wasm", import.meta.url));
export const { check, parse, format, markdown, html, json } = await load(
  await response.arrayBuffer(),
);
