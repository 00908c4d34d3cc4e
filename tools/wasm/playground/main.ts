import { type Diagnostic, load } from "../js/core.js";

/** The build puts these in: the module in base64, and the samples by their paths. */
declare const WASM: string;
declare const SAMPLES: Record<string, string>;

const pant = await load(Uint8Array.from(atob(WASM), (byte) => byte.charCodeAt(0)));
const editor = document.querySelector("textarea")!;
const menu = document.querySelector("select")!;
const problems = document.querySelector("ul")!;
const preview = document.querySelector("iframe")!;
/** Edits outlast a visit to another sample, and other samples import them. */
const texts = { ...SAMPLES };

function offset(line: number, column: number): number {
  const lines = editor.value.split("\n").slice(0, line);
  const last = Array.from(lines.pop() ?? "")
    .slice(0, column - 1)
    .join("");
  return [...lines, last].join("\n").length;
}

function entry({ severity, message, help, position }: Diagnostic): HTMLElement {
  const [item, button] = [document.createElement("li"), document.createElement("button")];
  const isHere = position?.file === menu.value;
  const place = position
    ? `${isHere ? "" : `${position.file}:`}${position.line}:${position.column}: `
    : "";
  button.textContent = `${place}${severity}: ${message}${help ? ` (${help})` : ""}`;
  button.className = severity;
  button.onclick = (): void => {
    if (!isHere) return;
    editor.focus();
    editor.setSelectionRange(
      offset(position.line, position.column),
      offset(position.end_line, position.end_column),
    );
  };
  item.append(button);
  return item;
}

function refresh(): void {
  texts[menu.value] = editor.value;
  const options = { path: menu.value, imports: texts };
  problems.replaceChildren(...pant.check(editor.value, options).slice(0, 100).map(entry));
  // While the text is broken, the last good document stays, dimmed.
  const { output } = pant.html(editor.value, options);
  preview.classList.toggle("stale", output === null);
  // A bare fragment would lead to this page's own address.
  const page = output?.replaceAll('href="#', 'href="about:srcdoc#');
  if (page !== undefined && page !== preview.srcdoc) preview.srcdoc = page;
}

function open(): void {
  editor.value = texts[menu.value] ?? "";
  refresh();
}

menu.append(...Object.keys(texts).map((path) => new Option(path)));
menu.onchange = open;
editor.oninput = refresh;
document.querySelector<HTMLElement>("#format")!.onclick = (): void => {
  editor.value = pant.format(editor.value).output ?? editor.value;
  refresh();
};
open();
