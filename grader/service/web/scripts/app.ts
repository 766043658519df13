// Each page loads this script, which fetches the larger ones only where they are needed.
import { startAnswers } from "./answers";
import { all, letWideThingsBeFocused, localTime, pause } from "./dom";
import { takeOverForms } from "./forms";
import { startMarking } from "./marking";
import { recover } from "./outbox";
import { call } from "./server";

const has = (selector: string): boolean => document.querySelector(selector) !== null;

async function reloadWhenDone(address: string): Promise<void> {
  for (let wait = 500; ; wait = Math.min(wait * 1.5, 10_000)) {
    await pause(wait);
    const reply = await call<{ state: string }>("GET", address).catch(() => null);
    if (reply?.state === "done") return location.reload();
  }
}

async function start(): Promise<void> {
  takeOverForms();
  startMarking();
  letWideThingsBeFocused();
  for (const time of all<HTMLTimeElement>("time")) {
    const instant = new Date(time.dateTime);
    time.textContent = localTime(instant, instant.getSeconds() !== 0);
  }
  for (const waiting of all("[data-reloads-after]")) void reloadWhenDone(waiting.dataset.reloadsAfter ?? "");
  if (has("[data-reloads]")) setInterval(() => has("details[open]") || location.reload(), 2000);
  if (all(".prose code").some((code) => code.textContent?.startsWith("$"))) void import("./formulas");
  if (has(".source")) await import("./source");
  if (has("[data-pdf]")) void import("./pdf");
  if (has("#saving")) {
    const editor = has("#workbench") ? import("./workbench") : null;
    const refreshAnswers = has("#answers") ? startAnswers() : null;
    const hadEdits = await recover();
    if (hadEdits && has("form.hand-in") && !has("#saving.trouble")) location.reload();
    if (hadEdits) await refreshAnswers?.();
    await (await editor)?.startWorkbench();
  }
  document.body.dataset.ready = "";
}

void start();
