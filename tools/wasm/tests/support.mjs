import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../../..", import.meta.url));
export const target = resolve(repository, process.env.CARGO_TARGET_DIR ?? "target");

/** An empty project with the packed tarball installed. */
export function installed() {
  const project = mkdtempSync(join(tmpdir(), "pant-"));
  process.on("exit", () => rmSync(project, { recursive: true }));
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  const tarball = join(target, "dist/pantagruel-1.0.0.tgz");
  execFileSync("npm", ["install", "--offline", "--no-audit", tarball], { cwd: project });
  return project;
}
