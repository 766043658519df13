import { all, find } from "./dom";
import { listeners, put, type Readings, waiting } from "./outbox";
import { assignmentApi, call } from "./server";

function textOf(field: HTMLElement): string {
  const chosen = all<HTMLInputElement>("input:checked", field).map((input) => input.value);
  return field.querySelector("textarea")?.value ?? chosen.join(", ");
}

function fill(field: HTMLElement, text: string, chosen: string[]): void {
  const area = field.querySelector("textarea");
  if (area && area.value.trim() !== text) area.value = text;
  for (const input of all<HTMLInputElement>("input", field))
    input.checked = chosen.includes(input.value) || text === input.value;
}

function show(readings: Readings, fillsIn: boolean): void {
  for (const field of all("[data-field]")) {
    const id = field.dataset.field ?? "";
    const reading = readings[id];
    const edit = waiting("answer", id);
    if (edit && fillsIn) fill(field, edit.text, edit.text.split(", "));
    if (!reading || edit) continue;
    if (fillsIn || !field.contains(document.activeElement)) fill(field, reading.text, reading.chosen);
    const remark = find("small", field);
    const words = reading.text ? reading.understood : (remark.dataset.advice ?? "");
    if (remark.textContent !== words) remark.textContent = words;
    remark.className = !reading.text ? "" : reading.clear ? "clear" : "unclear";
  }
}

/** Beside the form, the handout turns to each part when the student begins on it. */
function letHandoutFollow(): void {
  const handout = find(".prose");
  let shown = "";
  find("#answers").addEventListener("focusin", (event) => {
    const title = (event.target as HTMLElement).closest(".card")?.querySelector("h2")?.textContent ?? "";
    const part = `${title.split(":")[0]}:`;
    const heading = all("h2", handout).find((each) => each.textContent?.startsWith(part));
    if (heading && part !== shown) handout.scrollTop = heading.offsetTop - 12;
    shown = part;
  });
}

/** Returns a function that shows what other tabs have saved, or left unsaved. */
export function startAnswers(): () => Promise<void> {
  letHandoutFollow();
  let keystrokes = 0;
  find("#answers").addEventListener("input", (event) => {
    keystrokes++;
    const control = event.target as HTMLInputElement;
    const field = control.closest<HTMLElement>("[data-field]");
    if (!field) return;
    // "None of these" and the other options exclude each other.
    for (const other of control.type === "checkbox" && control.checked ? all<HTMLInputElement>("input", field) : [])
      if ((other.value === "none") !== (control.value === "none")) other.checked = false;
    put("answer", field.dataset.field ?? "", textOf(field));
  });
  listeners.read = (readings) => show(readings, false);
  const refresh = async (): Promise<void> => {
    const before = keystrokes;
    const readings = await call<Readings>("GET", `${assignmentApi}/answers`).catch(() => ({}));
    // A slow reply is older than what was typed meanwhile.
    if (keystrokes === before) show(readings, true);
  };
  addEventListener("focus", refresh);
  return refresh;
}
