// Prints the playground, with its script, the module and the samples in it. Run it in tools/wasm.
import { readFileSync, readdirSync } from "node:fs";
import { buildSync } from "esbuild";

const paths = readdirSync("../../samples", { recursive: true, encoding: "utf8" }).filter((path) =>
  path.endsWith(".pant"),
);
const samples = paths
  .toSorted()
  .map((path) => [path, readFileSync(`../../samples/${path}`, "utf8")]);
const { outputFiles } = buildSync({
  entryPoints: ["playground/main.ts"],
  bundle: true,
  format: "esm",
  write: false,
  define: {
    WASM: JSON.stringify(readFileSync("dist/js/pant.wasm", "base64")),
    SAMPLES: JSON.stringify(Object.fromEntries(samples)),
  },
});
const page = readFileSync("playground/page.html", "utf8");
process.stdout.write(page.replace("</script>", (end) => outputFiles[0]!.text + end));
