import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";

const PHONE = { width: 390, height: 780 };

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(":")
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);

/** Starts Chromium until the test `context` ends. `person()` gives a page with cookies of its own. */
export async function openBrowser(context, args = []) {
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking", ...args] });
  const faults = [];
  context.after(async () => {
    await browser.close();
    assert.deepEqual(faults, []);
  });
  return {
    async person(options = {}) {
      const profile = await browser.newContext({ viewport: { width: 1360, height: 820 }, ...options });
      profile.setDefaultTimeout(Number(process.env.WARPMARK_PATIENCE_SECONDS ?? 300) * 1000);
      profile.on("weberror", (error) => faults.push(error.error().message));
      profile.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
      return profile.newPage();
    },
  };
}

/** Waits until the page's script has started. */
export const ready = (page) => page.waitForSelector("body[data-ready]", { state: "attached" });

/** Opens an address, and waits for its script. */
export async function visit(page, address) {
  await page.goto(address);
  await ready(page);
}

/** Does something that leads to another page, and waits for that page's script. */
export async function leave(page, action) {
  await Promise.all([page.waitForEvent("domcontentloaded"), action()]).catch(async (error) =>
    assert.fail(`${error.message} ${await page.getByRole("alert").allInnerTexts()}`),
  );
  await ready(page);
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const follow = (page, name) => leave(page, () => page.getByRole("link", { name, exact: true }).first().click());
export const submit = (page, name) => leave(page, () => button(page, name).click());

/** Resolves to the words that an element shows, with single spaces between them. */
export const words = async (page, selector = "main") =>
  (await page.locator(selector).innerText()).replace(/\s+/g, " ").trim();

/** Asserts that the page breaks none of axe's rules, in light and dark, and fits a phone. */
export async function audit(page) {
  const laptop = page.viewportSize();
  await page.evaluate(readFileSync(new URL(import.meta.resolve("axe-core/axe.min.js")), "utf8"));
  // The second look tries only the rules that colours and widths can break.
  for (const [colorScheme, size, runOnly] of [
    ["light", laptop, undefined],
    ["dark", PHONE, ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    const faults = await page.evaluate(
      async (options) => {
        const { violations } = await globalThis.axe.run(options);
        const { scrollWidth, clientWidth } = globalThis.document.documentElement;
        return violations
          .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))
          .concat(scrollWidth > clientWidth ? [`The page is ${scrollWidth} pixels wide.`] : []);
      },
      { resultTypes: ["violations"], preload: false, runOnly },
    );
    assert.ok(faults.length === 0, `${page.url()}, ${colorScheme}:\n${faults.join("\n")}`);
  }
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize(laptop);
}
