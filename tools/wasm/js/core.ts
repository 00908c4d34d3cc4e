/** Lines and columns count from 1, columns in code points. The end is just past the last one. */
export interface Position {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Diagnostic {
  severity: "error" | "warning";
  /** A stable name for the kind of problem, such as `undefined-name`. */
  code: string;
  message: string;
  help: string | null;
  position: Position | null;
}

export interface Options {
  /** What diagnostics call the text. */
  path?: string;
  /** The modules that may be imported, as texts by their paths. Each is found by its `module` line. */
  imports?: Record<string, string>;
  /** For `format`: the longest line to aim for. */
  width?: number;
}

export interface Result {
  /** What `pant` would print, or `null` if there is an error. */
  output: string | null;
  diagnostics: Diagnostic[];
}

export interface Pant {
  /** Type-checks. */
  check(text: string, options?: Options): Diagnostic[];
  /** The syntax tree, as `pant --ast` prints it. */
  parse(text: string, options?: Options): Result;
  format(text: string, options?: Options): Result;
  markdown(text: string, options?: Options): Result;
  html(text: string, options?: Options): Result;
  /** Text, since `JSON.parse` would round large numerals. */
  json(text: string, options?: Options): Result;
}

interface Exports {
  memory: WebAssembly.Memory;
  pant_buffer(length: number): number;
  pant_answer(): number;
}

const TOO_LARGE: Diagnostic = {
  severity: "error",
  code: "limit-exceeded",
  message: "this is too deep or too large for WebAssembly",
  help: "use the native `pant`",
  position: null,
};

export async function load(bytes: BufferSource): Promise<Pant> {
  const module = await WebAssembly.compile(bytes);
  const instantiate = (): Exports => new WebAssembly.Instance(module).exports as unknown as Exports;
  let wasm = instantiate();

  function exchange(question: Uint8Array): string {
    // An address past 2 GB comes back negative.
    const buffer = (length: number): Uint8Array => {
      const address = wasm.pant_buffer(length) >>> 0;
      return new Uint8Array(wasm.memory.buffer, address, length);
    };
    buffer(question.length).set(question);
    return new TextDecoder().decode(buffer(wasm.pant_answer()));
  }

  function ask(
    task: keyof Pant,
    text: string,
    { path = "<input>", imports = {}, width }: Options = {},
  ): Result {
    const options = width === undefined ? [] : [["width", String(width)]];
    const question = new TextEncoder().encode(
      JSON.stringify({ task, text, path, imports, options }),
    );
    let answer: string;
    try {
      answer = exchange(question);
    } catch {
      // The engine's stack or the memory ran out, which leaves the instance unusable.
      wasm = instantiate();
      return { output: null, diagnostics: [TOO_LARGE] };
    }
    if (answer === "")
      throw new TypeError("a specification, its path and its imports must be well-formed strings");
    return JSON.parse(answer) as Result;
  }

  return {
    check: (text, options) => ask("check", text, options).diagnostics,
    parse: (text, options) => ask("parse", text, options),
    format: (text, options) => ask("format", text, options),
    markdown: (text, options) => ask("markdown", text, options),
    html: (text, options) => ask("html", text, options),
    json: (text, options) => ask("json", text, options),
  };
}
