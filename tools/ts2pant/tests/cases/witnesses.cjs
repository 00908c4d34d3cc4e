// Reads a JSON file that lists TypeScript modules, and prints what each one's `witness()` returns.
// Each runs in a realm of its own, since some of them replace built-in functions.
const fs = require("node:fs");
const vm = require("node:vm");
const ts = require("../../../../tests/fixtures/node_modules/typescript");

const compilerOptions = { module: "commonjs", target: "es2022" };
const results = JSON.parse(fs.readFileSync(process.argv[2], "utf8")).map((source) => {
  const code = ts.transpile(source, compilerOptions);
  return vm.runInNewContext(`${code}\nwitness()`, { exports: {} });
});
console.log(JSON.stringify(results));
