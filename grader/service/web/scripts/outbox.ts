// Typed text waits here, and in the browser's storage, until the server has it.
import { find, messageOf } from "./dom";
import { assignmentApi, call, Refusal, withQuery } from "./server";

export interface Edit {
  kind: "file" | "answer";
  name: string;
  text: string;
  /** This is the version of the file that the text was typed into. */
  base: number;
  /** An edit that a closed tab left behind is still saved under that tab's name. */
  writer: string;
  isInConflict?: boolean;
}

export type Readings = Record<string, { text: string; understood: string; clear: boolean; chosen: string[] }>;

const QUIET_MILLISECONDS = 400;
const RETRY_MILLISECONDS = 3000;

export const tab = Math.random().toString(36).slice(2, 12);
const prefix = `warpmark/${document.body.dataset.owner}/${document.body.dataset.assignment}/`;
const edits = new Map<string, Edit>();
let isMirrored = true;
let timer: number | undefined;
let sending: Promise<boolean> = Promise.resolve(true);

export const listeners = {
  saved: undefined as ((path: string, version: number) => void) | undefined,
  read: undefined as ((readings: Readings) => void) | undefined,
  conflict: undefined as (() => void) | undefined,
};

const keyOf = (kind: Edit["kind"], name: string): string => `${prefix}${tab}/${kind}/${name}`;

function say(text: string, isTrouble = false): void {
  Object.assign(find("#saving"), { textContent: text, className: isTrouble ? "trouble" : "faint" });
}

function keep(edit: Edit): void {
  edits.set(keyOf(edit.kind, edit.name), edit);
  try {
    localStorage.setItem(keyOf(edit.kind, edit.name), JSON.stringify(edit));
  } catch {
    isMirrored = false;
  }
}

export function waiting(kind: Edit["kind"], name: string): Edit | undefined {
  return edits.get(keyOf(kind, name));
}

export function conflicts(): Edit[] {
  return [...edits.values()].filter((edit) => edit.isInConflict);
}

export function forget(kind: Edit["kind"], name: string): void {
  edits.delete(keyOf(kind, name));
  try {
    localStorage.removeItem(keyOf(kind, name));
  } catch {
    isMirrored = false;
  }
}

export function put(kind: Edit["kind"], name: string, text: string, base = 0): void {
  keep({ kind, name, base, writer: tab, ...waiting(kind, name), text });
  if (!find("#saving").classList.contains("trouble")) say("Saving…");
  timer ??= setTimeout(flush, QUIET_MILLISECONDS);
}

function sent(edit: Edit, version: number): void {
  const latest = waiting(edit.kind, edit.name);
  if (latest === edit) forget(edit.kind, edit.name);
  else if (latest) keep({ ...latest, base: version, writer: tab });
}

async function sendFile(edit: Edit): Promise<void> {
  const address = withQuery(`${assignmentApi}/files`, { path: edit.name, base: edit.base, tab: edit.writer });
  try {
    const { version } = await call<{ version: number }>("PUT", address, edit.text);
    sent(edit, version);
    listeners.saved?.(edit.name, version);
  } catch (error) {
    if (!(error instanceof Refusal) || error.status !== 409) throw error;
    keep({ ...(waiting("file", edit.name) ?? edit), isInConflict: true });
    listeners.conflict?.();
  }
}

async function sendAnswers(answers: Edit[]): Promise<void> {
  const body = JSON.stringify(Object.fromEntries(answers.map((edit) => [edit.name, edit.text])));
  const readings = await call<Readings>("POST", withQuery(`${assignmentApi}/answers`, { tab }), body);
  for (const edit of answers) sent(edit, 0);
  listeners.read?.(readings);
}

async function sendAll(): Promise<boolean> {
  const due = [...edits.values()].filter((edit) => !edit.isInConflict);
  const answers = due.filter((edit) => edit.kind === "answer");
  let trouble: unknown;
  const note = (error: unknown): void => void (trouble = error);
  for (const edit of due) if (edit.kind === "file") await sendFile(edit).catch(note);
  if (answers.length > 0) await sendAnswers(answers).catch(note);
  if (trouble) {
    const cause = trouble instanceof Refusal && trouble.isPassing ? "The server is away." : messageOf(trouble);
    say(`Not saved yet. ${cause} ${isMirrored ? "Your text is kept in this browser." : "Keep this page open."}`, true);
    timer ??= setTimeout(flush, RETRY_MILLISECONDS);
  } else if (conflicts().length > 0) {
    say("A file was changed in two places. Choose a text under Code.", true);
  } else if (edits.size === 0 && (due.length > 0 || find("#saving").textContent?.trim())) {
    say("Saved");
  }
  return !trouble && conflicts().length === 0;
}

/** Resolves to true when the server has all that was typed before the call. */
export function flush(): Promise<boolean> {
  clearTimeout(timer);
  timer = undefined;
  return (sending = sending.then(sendAll));
}

/** Takes over what closed tabs could not save, and resolves to true if there was any. */
export async function recover(): Promise<boolean> {
  addEventListener("beforeunload", (event) => {
    if (!isMirrored && edits.size > 0) event.preventDefault();
  });
  // The student may go on at another computer, so a page that is left saves at once.
  document.addEventListener("visibilitychange", () => document.hidden && void flush());
  // Each tab holds a lock for as long as it lives. Locks exist only under HTTPS and on loopback.
  const locks = navigator.locks as LockManager | undefined;
  void locks?.request(tab, () => new Promise(() => undefined));
  const alive = ((await locks?.query())?.held ?? []).map((lock) => lock.name);
  try {
    for (const key of Object.keys(localStorage)) {
      if (!key.startsWith(prefix) || alive.includes(key.slice(prefix.length).split("/")[0])) continue;
      const edit = JSON.parse(localStorage.getItem(key) ?? "") as Edit;
      // Two closed tabs may have left one file. The second text waits for the next page.
      if (waiting(edit.kind, edit.name)) continue;
      keep(edit);
      if (isMirrored) localStorage.removeItem(key);
    }
  } catch {
    isMirrored = false;
  }
  const hadAny = edits.size > conflicts().length;
  await flush();
  return hadAny;
}
