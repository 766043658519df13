// Forms are posted from here, so that a refusal appears beside what was typed and loses none of it.
import { complain, find } from "./dom";
import { flush } from "./outbox";
import { call, Refusal } from "./server";

async function send(form: HTMLFormElement, submitter: HTMLElement | null): Promise<string> {
  if (form.classList.contains("hand-in") && !(await flush()))
    throw new Error("Some of your text is not saved yet, so nothing was handed in. See the note at the top.");
  if (form.dataset.uploadsTo) {
    const file = find<HTMLInputElement>("input[type=file]", form).files?.[0];
    if (!file) throw new Error("Choose a file first.");
    return (await call<{ location: string }>("POST", form.dataset.uploadsTo, file)).location;
  }
  const fields = new URLSearchParams(new FormData(form) as unknown as string[][]);
  if (submitter instanceof HTMLButtonElement && submitter.name) fields.append(submitter.name, submitter.value);
  return (await call<{ location: string }>("POST", form.getAttribute("action") ?? "", fields)).location;
}

export function takeOverForms(): void {
  document.addEventListener("submit", async (event) => {
    const form = event.target as HTMLFormElement;
    if ((form.method !== "post" && !form.dataset.uploadsTo) || "plain" in form.dataset) return;
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    try {
      const next = await send(form, event.submitter);
      form.dispatchEvent(new Event("sent"));
      location.assign(next);
    } catch (error) {
      form.ariaBusy = null;
      complain(form.classList.contains("inline") ? (form.closest("section, main") ?? form) : form, error);
      if (error instanceof Refusal && error.status === 409) form.dispatchEvent(new Event("conflict"));
    }
  });
  // A page that comes back from the browser's history shows old data and a form that is still busy.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}
