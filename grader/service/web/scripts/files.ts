import { ask, askForText, complain, find, localTime, make } from "./dom";
import { Editor, type Finding } from "./editor";
import { isCudaSource, isPicture } from "./languages";
import { conflicts, type Edit, flush, forget, listeners, put, tab, waiting } from "./outbox";
import { assignmentApi, call, withQuery } from "./server";

interface Version {
  path: string;
  version: number;
  size: number;
  saved: number;
}

const addressOf = (file: Version): string =>
  withQuery(`${assignmentApi}/versions/${file.version}`, { name: file.path });
const isSameFile = (path: string, named: string): boolean => path === named || path.endsWith(`/${named}`);

/** Files keeps the list, the editor and the server's workspace in step. */
export class Files {
  current = "";
  onListed: () => void = () => undefined;
  private listed: Version[] = [];
  private history: Version[] = [];
  /** These are the versions that the editor's texts come from. */
  private readonly bases = new Map<string, number>();
  private findings: Finding[] = [];
  private readonly unmarked = new Set<string>();
  private readonly editor: Editor;

  constructor(
    /** The assignment asks for these files, so one of them opens first. */
    private readonly askedFor: string[],
    onRun: () => void,
  ) {
    this.editor = new Editor(find("#editor"), (path, text) => put("file", path, text, this.bases.get(path)), onRun);
    listeners.saved = (path, version) => {
      this.bases.set(path, version);
      for (const file of this.listed) if (file.path === path) file.version = version;
    };
    listeners.conflict = () => this.showConflicts();
  }

  get paths(): string[] {
    return this.listed.map((file) => file.path);
  }

  /** Loads the list again, and opens `wanted` or the file that was open. */
  async refresh(wanted = this.current): Promise<void> {
    await flush();
    const reply = await call<{ files: Version[]; history: Version[] }>("GET", `${assignmentApi}/files`);
    [this.listed, this.history] = [reply.files, reply.history];
    for (const [path, base] of this.bases) {
      const version = this.listed.find((file) => file.path === path)?.version;
      if (!waiting("file", path) && (version === undefined || version > base)) this.editor.forget(path);
    }
    this.showConflicts();
    const named = [wanted, ...this.askedFor].find((path) => this.paths.includes(path));
    await this.open(named ?? this.paths.find(isCudaSource) ?? this.paths[0] ?? "");
    this.onListed();
  }

  async open(path: string): Promise<void> {
    this.current = path;
    history.replaceState(null, "", `${location.pathname}#${encodeURIComponent(path)}`);
    this.showList();
    const file = this.listed.find((each) => each.path === path);
    if (!file)
      return this.editor.showInstead(
        make("p", { className: "faint" }, "There is no file yet. Make one, or drop some here."),
      );
    if (isPicture(path))
      return this.editor.showInstead(make("img", { src: addressOf(file), alt: path, className: "handed-in" }));
    if (this.editor.has(path)) {
      this.editor.show(path);
    } else {
      const { text } = await call<{ text: string | null }>("GET", `${addressOf(file)}&as=text`);
      if (this.current !== path) return;
      if (text === null)
        return this.editor.showInstead(
          make("p", {}, "This is no text to edit. ", make("a", { href: addressOf(file) }, "Download it")),
        );
      this.bases.set(path, file.version);
      this.editor.show(path, waiting("file", path)?.text ?? text);
      this.unmarked.add(path);
    }
    if (this.unmarked.delete(path)) this.editor.mark(this.findings.filter((each) => isSameFile(path, each.file)));
  }

  async showFindings(findings: Finding[]): Promise<void> {
    this.findings = findings;
    for (const path of this.paths) this.unmarked.add(path);
    await this.open(this.current);
  }

  async goTo(named: string, line: number): Promise<void> {
    await this.open(this.paths.find((path) => isSameFile(path, named)) ?? this.current);
    this.editor.goTo(line);
  }

  private showList(): void {
    const hadFocus = find("#file-list").contains(document.activeElement);
    const items = this.paths.map((path) => {
      const count = this.findings.filter((each) => each.severity !== "info" && isSameFile(path, each.file)).length;
      const onclick = (): void => void this.open(path).catch((error) => complain(find("#conflicts"), error));
      const button = make("button", { type: "button", onclick, ariaCurrent: String(path === this.current) }, path);
      if (count > 0)
        button.append(make("span", { className: "badge bad", ariaLabel: `${count} findings` }, String(count)));
      return make("li", {}, button);
    });
    find("#file-list").replaceChildren(...items);
    if (hadFocus) document.querySelector<HTMLElement>("#file-list [aria-current=true]")?.focus();
  }

  private showConflicts(): void {
    const choice = (edit: Edit, label: string, isOwnWanted: boolean): HTMLElement => {
      const onclick = async (): Promise<void> => {
        const text = waiting("file", edit.name)?.text ?? edit.text;
        // With a base of 0 the text goes only into the history.
        await this.save(edit.name, text, isOwnWanted ? undefined : 0).catch((error) => {
          if (error.status !== 409) throw error;
        });
        forget("file", edit.name);
        this.editor.forget(edit.name);
        await this.refresh(edit.name);
      };
      return make(
        "button",
        { type: "button", onclick: () => onclick().catch((error) => complain(find("#conflicts"), error)) },
        label,
      );
    };
    const notices = conflicts().map((edit) =>
      make(
        "div",
        { className: "notice open", role: "alert" },
        make(
          "p",
          {},
          `${edit.name} was also changed somewhere else. The text that you do not choose stays under History.`,
        ),
        make(
          "div",
          { className: "actions" },
          choice(edit, "Keep the text typed here", true),
          choice(edit, "Take the other text", false),
        ),
      ),
    );
    find("#conflicts").replaceChildren(...notices);
  }

  save(path: string, content: BodyInit, base?: number): Promise<unknown> {
    // A name of its own keeps this from being merged with the tab's last typing.
    return call(
      "PUT",
      withQuery(`${assignmentApi}/files`, { path, tab: `${tab}+`, ...(base === undefined ? {} : { base }) }),
      content,
    );
  }

  private async contentOf(file: Version): Promise<Blob> {
    const response = await fetch(addressOf(file));
    if (!response.ok) throw new Error("That version is no longer there. Load the page again.");
    return response.blob();
  }

  private async newName(title: string, value: string, action: string): Promise<string> {
    const path = await askForText(title, "Name, such as kernel.cu", value, action);
    if (path !== value && this.paths.includes(path))
      throw new Error(`There is a ${path} already. Choose another name.`);
    return path === value ? "" : path;
  }

  private async removeCurrent(): Promise<void> {
    const file = this.listed.find((each) => each.path === this.current);
    if (file) await call("DELETE", withQuery(`${assignmentApi}/files`, { path: file.path, base: file.version, tab }));
  }

  async create(): Promise<void> {
    const path = await this.newName("New file", "", "Create");
    if (!path) return;
    await this.save(path, "", 0);
    await this.refresh(path);
  }

  async rename(): Promise<void> {
    const path = await this.newName(`Rename ${this.current}`, this.current, "Rename");
    const file = this.listed.find((each) => each.path === this.current);
    if (!path || !file || !(await flush())) return;
    await this.save(path, await this.contentOf(file), 0);
    await this.removeCurrent();
    await this.refresh(path);
  }

  async remove(): Promise<void> {
    if (
      !this.current ||
      !(await ask(`Remove ${this.current}?`, [make("p", {}, "You can bring it back under History.")], "Remove"))
    )
      return;
    if (await flush()) await this.removeCurrent();
    await this.refresh();
  }

  async showHistory(): Promise<void> {
    await this.refresh();
    const versions = this.history.filter((file) => file.path === this.current || !this.paths.includes(file.path));
    const radios = versions.map((_, index) => make("input", { type: "radio", name: "version", checked: index === 0 }));
    const rows = versions.map((file, index) =>
      make(
        "label",
        { className: "tick" },
        radios[index] ?? "",
        `${file.path}, ${localTime(new Date(file.saved * 1000), true)}, ${file.size} bytes `,
        make("a", { href: addressOf(file) }, "Download"),
      ),
    );
    const intro = make(
      "p",
      {},
      versions.length > 0 ? "Restoring keeps the present text here too." : "There is no earlier version yet.",
    );
    if (
      !(await ask(
        `Earlier versions of ${this.current}, and removed files`,
        [intro, ...rows],
        versions.length > 0 ? "Restore" : undefined,
      ))
    )
      return;
    const chosen = versions[radios.findIndex((radio) => radio.checked)];
    if (!chosen) return;
    await this.save(chosen.path, await this.contentOf(chosen));
    await this.refresh(chosen.path);
  }
}
