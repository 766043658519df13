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
  find("#total").textContent = `${isSet ? total : "–"} / ${value("most")}`;
}

/** After a conflict the page is loaded again to show the other decision, and then gets this back. */
function keepAcrossConflicts(form: HTMLFormElement): void {
  const controls = all<HTMLInputElement>("textarea, input:not([type=hidden])", form);
  form.addEventListener("conflict", () => {
    const typed = controls
      .filter((each) => each.type !== "checkbox" || each.checked)
      .map((each) => [each.name, each.value]);
    const message = find(".complaint", form).textContent?.replace(
      / in decision \d+\..*/,
      ". Save again to replace that with yours.",
    );
    sessionStorage.setItem(TYPED, JSON.stringify({ address: location.href, typed, message }));
    location.reload();
  });
  const kept = JSON.parse(sessionStorage.getItem(TYPED) ?? "null") as {
    address: string;
    typed: string[][];
    message: string;
  } | null;
  sessionStorage.removeItem(TYPED);
  if (kept?.address !== location.href) return;
  for (const control of controls) {
    const own = kept.typed.filter(([name]) => name === control.name).map(([, value]) => value ?? "");
    if (control.type === "checkbox") control.checked = own.includes(control.value);
    else control.value = own[0] ?? "";
  }
  complain(form, kept.message);
}

export function startMarking(): void {
  if (document.querySelector("[data-key]")) document.addEventListener("keydown", onKey);
  const form = document.querySelector<HTMLFormElement>("form.decision");
  if (!form) return;
  keepAcrossConflicts(form);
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
