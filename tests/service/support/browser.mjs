import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";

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
      profile.setDefaultTimeout(300_000);
      profile.on("weberror", (error) => faults.push(error.error().message));
      profile.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
      return profile.newPage();
    },
  };
}

/** Waits until the page's script has started. */
export const ready = (page) => page.waitForSelector("body[data-ready]", { state: "attached" });
