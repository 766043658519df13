export function find<Found extends Element = HTMLElement>(selector: string, within: ParentNode = document): Found {
  const found = within.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

export function all<Found extends Element = HTMLElement>(selector: string, within: ParentNode = document): Found[] {
  return [...within.querySelectorAll<Found>(selector)];
}

/** Strings among the children become text, never markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows an error at the top of `place`, in place of the one before. */
export function complain(place: Element, error: unknown): void {
  place.querySelector(":scope > .complaint")?.remove();
  const notice = make("p", { className: "notice bad complaint", role: "alert" }, messageOf(error));
  place.prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
}

/** A table or a drawing that scrolls sideways has to be within the keyboard's reach. */
export function letWideThingsBeFocused(): void {
  for (const each of all(".prose :is(table, pre), .report pre.map")) each.tabIndex = 0;
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Resolves to true if the dialog is left by its `action` button. */
export function ask(title: string, content: (Node | string)[], action?: string): Promise<boolean> {
  const dialog = make("dialog", { ariaLabel: title });
  const close = make("button", { type: "button", onclick: () => dialog.close() }, action ? "Cancel" : "Close");
  const buttons = action ? [make("button", { className: "primary", value: "yes" }, action), close] : [close];
  dialog.append(
    make(
      "form",
      { method: "dialog" },
      make("h2", {}, title),
      ...content,
      make("div", { className: "actions" }, ...buttons),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

export async function askForText(title: string, label: string, value: string, action: string): Promise<string> {
  const input = make("input", { value, required: true, autocapitalize: "off", spellcheck: false });
  const field = make("label", { className: "field" }, make("span", {}, label), input);
  return (await ask(title, [field], action)) ? input.value.trim() : "";
}

export function localTime(time: Date, withSeconds = false): string {
  return time.toLocaleString(undefined, {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    second: withSeconds ? "2-digit" : undefined,
    timeZoneName: "short",
  });
}
