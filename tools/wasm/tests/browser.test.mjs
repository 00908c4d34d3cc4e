import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { installed, target } from "./support.mjs";

const found = execSync(
  "command -v chromium || command -v chromium-browser || command -v google-chrome",
);
const browser = await chromium.launch({ executablePath: String(found).trim() });
after(() => browser.close());

test("the playground follows its menu and each edit", async () => {
  const page = await browser.newPage();
  await page.goto(String(pathToFileURL(join(target, "dist/playground.html"))));
  const [editor, problems] = [page.getByLabel("Specification"), page.getByLabel("Diagnostics")];
  const shows = (text) => page.frameLocator("iframe").getByText(text).first().waitFor();

  await shows("PETS");
  await page.frameLocator("iframe").getByRole("link", { name: "Person" }).last().click();
  await page.frameLocator("iframe").locator(":target").waitFor();
  await page.getByLabel("Sample").selectOption("06-advanced.pant");
  assert.match(await editor.inputValue(), /^import /m);
  assert.equal(await problems.innerText(), "");

  await editor.fill('name => String.\n---\nname = "🏠" or nmae = "".');
  assert.match(await problems.innerText(), /^3:15: error: .*did you mean `name`/);
  await problems.getByRole("button").click();
  assert.equal(
    await editor.evaluate((it) => it.value.slice(it.selectionStart, it.selectionEnd)),
    "nmae",
  );

  await editor.fill("> A <b>bold</b> claim.\ncount=>Nat.\n---\ncount>0.");
  await shows("A <b>bold</b> claim.");
  assert.equal(await problems.innerText(), "");
  await page.getByRole("button", { name: "Format" }).click();
  assert.match(await editor.inputValue(), /^count > 0\.$/m);
});

test("the package loads in a browser", async () => {
  const [page, files] = [
    await browser.newPage(),
    join(installed(), "node_modules/pantagruel/dist/js"),
  ];
  // Requests are answered from the files, and none leaves the browser.
  await page.route("**", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(
      pathname === "/" ? { contentType: "text/html", body: "" } : { path: join(files, pathname) },
    );
  });
  await page.goto("http://localhost/");
  const code = await page.evaluate(
    async () => (await import("/browser.js")).check("T.\n---\nx.")[0].code,
  );
  assert.equal(code, "undefined-name");
});
