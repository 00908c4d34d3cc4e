import { readFile } from "node:fs/promises";
import { load } from "./core.js";

export type { Diagnostic, Options, Position, Result } from "./core.js";

const bytes = await readFile(new URL("pant.wasm", import.meta.url));
export const { check, parse, format, markdown, html, json } = await load(bytes);
