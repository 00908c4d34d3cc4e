import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { installed, repository, target } from "./support.mjs";

const project = installed();
writeFileSync(join(project, "all.js"), 'export * from "pantagruel";');
const pant = await import(pathToFileURL(join(project, "all.js")));

const cwd = join(repository, "samples");
const paths = readdirSync(cwd, { recursive: true }).filter((path) => path.endsWith(".pant"));
const imports = Object.fromEntries(
  paths.map((path) => [path, readFileSync(join(cwd, path), "utf8")]),
);
const native = (args, input) =>
  spawnSync(join(target, "debug/pant"), args, { cwd, input, encoding: "utf8" }).stdout;

test("every sample gives what the native pant does", () => {
  assert.ok(paths.length > 10);
  for (const [path, text] of Object.entries(imports)) {
    assert.deepEqual(pant.check(text, { path, imports }), []);
    for (const task of ["parse", "format", "markdown", "json", "html"]) {
      const expected = native(["--backend", task === "parse" ? "ast" : task, path]);
      assert.deepEqual(
        pant[task](text, { path, imports }),
        { output: expected, diagnostics: [] },
        `${task} ${path}`,
      );
    }
  }
});

test("diagnostics are the native ones, after a byte-order mark and accents too", () => {
  const text = '\uFEFFname => String.\r\n---\r\nname = "é🏠" and nmae = 1.\r\nname + 1.';
  const lines = native(["--message-format", "json"], text).trim().split("\n");
  assert.equal(lines.length, 2);
  const ours = pant.check(text, { path: "<stdin>" }).map((it) => ({ type: "diagnostic", ...it }));
  assert.deepEqual(
    ours,
    lines.map((line) => JSON.parse(line)),
  );
  assert.equal(pant.json(text).output, null);
});

test("a missing import and a bad width are errors", () => {
  assert.equal(pant.check("module A.\nimport B.\nT.\n---\n")[0].code, "module-not-found");
  assert.equal(pant.format("T.\n---\n", { width: 0 }).diagnostics[0].code, "bad-option");
  assert.throws(() => pant.check(7), TypeError);
});

test("what is too deep for the engine is an error, and the next call works", () => {
  const nested = (depth) => `p => Bool.\n---\n${"(".repeat(depth)}p${")".repeat(depth)}.`;
  assert.equal(
    pant.markdown(`p => Bool.\n---\n${"p -> ".repeat(150_000)}p.`).diagnostics[0].code,
    "limit-exceeded",
  );
  assert.deepEqual(pant.check(nested(200)), []);
});

test("the module is under 1.5 MB", () => {
  assert.ok(statSync(join(project, "node_modules/pantagruel/dist/js/pant.wasm")).size < 1_500_000);
});

test("the README's example runs, and type-checks against the package", () => {
  const example = readFileSync(join(project, "node_modules/pantagruel/README.md"), "utf8").split(
    /```(?:js)?\n/,
  )[1];
  writeFileSync(join(project, "example.js"), example);
  const printed = execFileSync("node", ["example.js"], { cwd: project, encoding: "utf8" });
  assert.deepEqual(printed.trim().split("\n"), example.match(/(?<=\/\/ ).*/g));

  const misuse = '// @ts-expect-error\ncheck("", { width: "wide" });';
  writeFileSync(
    join(project, "example.ts"),
    `${example.replace(".position", ".position?").replace(".output", ".output?")}${misuse}`,
  );
  const tsc = join(repository, "tools/wasm/node_modules/.bin/tsc");
  execFileSync(
    tsc,
    ["--strict", "--noEmit", "--module", "node16", "--target", "es2022", "example.ts"],
    { cwd: project },
  );
});
