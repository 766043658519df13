// Any element with `data-key` is pressed by that key, and the decision's form sums up its rubric.
import { all, complain, find } from "./dom";

const TYPED = "warpmark/typed-decision";

function isTyping(target: EventTarget | null): boolean {
  return (
    target instanceof HTMLElement && target.matches("textarea, select, input:not([type=checkbox]), [contenteditable]")
  );
}

function onKey(event: KeyboardEvent): void {
  const form = document.querySelector<HTMLFormElement>("form.decision");
  const target = event.target as HTMLElement;
  const saves =
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && (!isTyping(target) || form?.contains(target));
  if (event.key === "Escape" && form && isTyping(target)) target.blur();
  if (!saves && (isTyping(target) || event.ctrlKey || event.metaKey || event.altKey || event.repeat)) return;
  if (!saves && event.key === "Enter" && target.matches("a, button, summary")) return;
  const field = { c: "credits", m: "comment" }[event.key];
  const control = field
    ? form?.querySelector<HTMLElement>(`[name=${field}]`)
    : all("[data-key]").find((each) => each.dataset.key === event.key);
  if (!control) return;
  event.preventDefault();
  if (field) control.focus();
  else control.click();
}

function showTotal(form: HTMLFormElement): void {
  const value = (name: string): string => find<HTMLInputElement>(`[name=${name}]`, form).value;
  const chosen = all<HTMLInputElement>("[name=rubric]:checked", form);
  const start = Number((value("credits") || value("attainable")).replace(",", "."));
  const left = chosen.reduce((sum, box) => sum - Number(box.dataset.credits), start);
  const total = Math.round(Math.min(Math.max(left, 0), Number(value("most"))) * 1e6) / 1e6;
  const isSet = (value("credits") !== "" || chosen.length > 0) && Number.isFinite(total);
  find<HTMLInputElement>("[name=credits]", form).placeholder = chosen.length > 0 ? value("attainable") : "";
  find("#total").textContent = `${isSet ? total : "–"} / ${value("most")}`;
}

/** A conflict, a change to the rubric and a look at another file load the page again, which gets this back. */
function keepAcrossLoads(form: HTMLFormElement): void {
  const controls = all<HTMLInputElement>("textarea, input:not([type=hidden])", form);
  const [question, work, replaces] = ["question", "work", "replaces"].map(
    (name) => find<HTMLInputElement>(`[name=${name}]`, form).value,
  );
  const subject = `${question} ${work}`;
  const keep = (message?: string): void => {
    const typed = controls
      .filter((each) => each.type !== "checkbox" || each.checked)
      .map((each) => [each.name, each.value]);
    sessionStorage.setItem(TYPED, JSON.stringify({ subject, replaces, typed, message }));
  };
  form.addEventListener("conflict", () => {
    keep(
      find(".complaint", form).textContent?.replace(/ in decision \d+\..*/, ". Save again to replace that with yours."),
    );
    location.reload();
  });
  for (const type of ["input", "click"]) form.addEventListener(type, () => keep());
  form.addEventListener("sent", () => sessionStorage.removeItem(TYPED));
  const kept = JSON.parse(sessionStorage.getItem(TYPED) ?? "null") as {
    subject: string;
    replaces: string;
    typed: string[][];
    message?: string;
  } | null;
  if (kept?.subject !== subject) return sessionStorage.removeItem(TYPED);
  for (const control of controls) {
    const own = kept.typed.filter(([name]) => name === control.name).map(([, value]) => value ?? "");
    if (control.type === "checkbox") control.checked = own.includes(control.value);
    else control.value = own[0] ?? "";
  }
  if (kept.message || kept.replaces !== replaces)
    complain(
      form,
      kept.message ?? "The decision below has changed since you typed this. Saving replaces it with yours.",
    );
  keep();
}

export function startMarking(): void {
  if (document.querySelector("[data-key]")) document.addEventListener("keydown", onKey);
  const form = document.querySelector<HTMLFormElement>("form.decision");
  if (!form) return;
  keepAcrossLoads(form);
  if (!form.querySelector("#total")) return;
  for (const button of all("[data-sets]", form)) {
    button.onclick = () => {
      find<HTMLInputElement>("[name=credits]", form).value = button.dataset.sets ?? "";
      showTotal(form);
    };
  }
  form.addEventListener("input", () => showTotal(form));
  showTotal(form);
}
