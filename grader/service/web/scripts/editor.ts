import { indentWithTab } from "@codemirror/commands";
import { cpp } from "@codemirror/lang-cpp";
import { yaml } from "@codemirror/lang-yaml";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, Prec } from "@codemirror/state";
import { Decoration, keymap, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";
import { isCudaSource } from "./languages";

export interface Finding {
  file: string;
  line: number;
  severity: "error" | "warning" | "info";
  code: string;
  message: string;
}

const cudaWords = new MatchDecorator({
  regexp: /\b(__[a-z]\w*|threadIdx|blockIdx|blockDim|gridDim|warpSize|dim3|cuda[A-Z]\w*|atomic[A-Z]\w*)\b|<<<|>>>/g,
  decoration: Decoration.mark({ class: "tok-cuda" }),
});

const cudaHighlighting = ViewPlugin.define(
  (view) => ({
    marks: cudaWords.createDeco(view),
    update(update: ViewUpdate): void {
      this.marks = cudaWords.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

function languageOf(path: string): Extension {
  if (isCudaSource(path)) return [cpp(), cudaHighlighting];
  // Make accepts only tabs before its commands.
  if (/(^|\/)makefile$|\.mk$/i.test(path)) return indentUnit.of("\t");
  return /\.ya?ml$/.test(path) ? yaml() : EditorView.lineWrapping;
}

/** The Editor shows one file at a time, and keeps each one's undo history. */
export class Editor {
  private readonly view: EditorView;
  private readonly states = new Map<string, EditorState>();
  private path = "";

  constructor(
    private readonly place: HTMLElement,
    private readonly onEdit: (path: string, text: string) => void,
    private readonly onRun: () => void,
  ) {
    this.view = new EditorView({ state: this.stateFor("", "") });
  }

  private stateFor(path: string, text: string): EditorState {
    const done = (action: () => void) => (): boolean => (action(), true);
    return EditorState.create({
      doc: text,
      extensions: [
        EditorView.cspNonce.of(document.body.dataset.nonce ?? ""),
        Prec.highest(
          keymap.of([
            { key: "Mod-Enter", run: done(this.onRun) },
            { key: "Mod-s", run: () => true },
          ]),
        ),
        basicSetup,
        keymap.of([indentWithTab]),
        syntaxHighlighting(classHighlighter),
        languageOf(path),
        lintGutter(),
        EditorView.contentAttributes.of({ "aria-label": path, tabindex: "0" }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) this.onEdit(path, update.state.doc.toString());
        }),
      ],
    });
  }

  has(path: string): boolean {
    return path === this.path || this.states.has(path);
  }

  /** A text replaces whatever the editor had for the file. */
  show(path: string, text?: string): void {
    if (this.path) this.states.set(this.path, this.view.state);
    const state = text === undefined ? this.states.get(path) : this.stateFor(path, text);
    if (state && state !== this.view.state) this.view.setState(state);
    this.path = path;
    if (!this.view.dom.isConnected) this.place.replaceChildren(this.view.dom);
  }

  showInstead(...content: (Node | string)[]): void {
    this.place.replaceChildren(...content);
  }

  forget(path: string): void {
    this.states.delete(path);
    if (path === this.path) this.path = "";
  }

  mark(findings: Finding[]): void {
    const { doc } = this.view.state;
    const diagnostics = findings.map(({ line, severity, message, code }): Diagnostic => {
      const { to, text } = doc.line(Math.min(line, doc.lines));
      return { from: to - text.trimStart().length, to, severity, message, source: code };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  goTo(line: number): void {
    const { doc } = this.view.state;
    this.view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).from }, scrollIntoView: true });
    this.view.focus();
  }
}
