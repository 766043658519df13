// What a student does on the pages of an assignment.
import { button, words } from "./browser.mjs";

export const field = (page, id) => page.locator(`[data-field="${id}"] textarea`);
export const saved = (page) => page.locator("#saving", { hasText: /^Saved$/ }).waitFor();

/** The editor draws only the lines in sight, so this suits short files. */
export const editorText = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");

export async function openFile(page, name) {
  await page.locator("#file-list button", { hasText: name }).first().click();
  await page.getByRole("textbox", { name, exact: true }).waitFor();
}

export async function replaceText(page, text) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+a");
  // Over a selection, Chromium itself would write inline styles, which the page's policy refuses.
  await page.keyboard.press("Delete");
  await page.keyboard.insertText(text);
}

/** Resolves to the verdict of the job that is under way. */
export async function verdict(page) {
  await page.locator("#cancel").waitFor({ state: "hidden" });
  return words(page, "#job-state");
}

export async function doJob(page, name) {
  await button(page, name).click();
  return verdict(page);
}
