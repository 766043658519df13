import { all, find, letWideThingsBeFocused, make, messageOf, pause } from "./dom";
import type { Finding } from "./editor";
import type { Files } from "./files";
import { flush } from "./outbox";
import { call, Refusal } from "./server";

interface Job {
  kind: "run" | "check" | "sweep" | "unpack";
  state: "queued" | "running" | "done" | "failed" | "cancelled";
  place?: number;
  step: string;
  output: string;
  error?: string;
  report?: { verdict: string; status: string; html: string; findings: Finding[]; notes?: string[] };
}

const NAMES = { run: "Run", check: "Check", sweep: "Sweep", unpack: "Upload" };

function sentenceFor(job: Job): string {
  const name = NAMES[job.kind];
  if (job.state === "queued") return `${name}: waiting, at place ${job.place} in the queue`;
  if (job.state === "running") return `${name}: ${job.step || "running"}…`;
  return job.state === "cancelled" ? `${name}: cancelled` : (job.error ?? `${name}: ${job.report?.verdict}`);
}

/** The Console follows one job at a time, and shows its output and report. */
export class Console {
  /** Cancel may be pressed before the server has given the job its id. */
  private followed = Promise.resolve(0);

  constructor(private readonly files: Files) {
    find("#cancel").onclick = () =>
      this.followed
        .then((id) => call("POST", `/api/jobs/${id}/cancel`))
        .catch((error) => this.say(messageOf(error), "failed"));
  }

  private say(sentence: string, status = "faint"): void {
    const line = find("#job-state");
    if (line.textContent !== sentence) line.textContent = sentence;
    line.className = status;
  }

  /** The buttons are not disabled, which would take the keyboard's focus away. */
  private setBusy(isBusy: boolean): void {
    for (const button of all("#run, #check, #sweep")) button.ariaDisabled = String(isBusy);
    find("#cancel").hidden = !isBusy;
  }

  async start(address: string, body: BodyInit): Promise<void> {
    if (!find("#cancel").hidden) return this.say("Wait for the job that is under way, or cancel it.", "review");
    this.setBusy(true);
    this.say("Starting…");
    this.followed = flush().then(async (isSaved) => {
      if (!isSaved) throw new Error("Your latest text is not saved yet. See the note at the top.");
      return (await call<{ id: number }>("POST", address, body)).id;
    });
    try {
      await this.follow(await this.followed);
    } catch (error) {
      this.say(messageOf(error), "failed");
    }
    this.setBusy(false);
  }

  async follow(id: number): Promise<void> {
    this.followed = Promise.resolve(id);
    find("#report").replaceChildren();
    for (let polls = 0; ; await pause(Math.min(100 + 10 * polls++, 1000))) {
      const job = await call<Job>("GET", `/api/jobs/${id}`).catch((error) => {
        if (!(error instanceof Refusal && error.isPassing)) throw error;
        this.say("The server is away. The job goes on when it is back.", "review");
      });
      if (!job) continue;
      const isOver = job.state !== "queued" && job.state !== "running";
      this.showOutput(job.output);
      if (isOver) await this.showReport(job);
      this.say(sentenceFor(job), job.error ? "failed" : job.report?.status);
      this.setBusy(!isOver);
      if (isOver) return;
    }
  }

  private showOutput(text: string): void {
    const output = find("#output");
    const isAtEnd = output.scrollTop + output.clientHeight >= output.scrollHeight - 4;
    output.hidden = !text;
    if (output.textContent !== text) output.textContent = text;
    if (isAtEnd) output.scrollTop = output.scrollHeight;
  }

  private async showReport({ kind, report }: Job): Promise<void> {
    if (kind === "sweep" || kind === "unpack") await this.files.refresh();
    // The server made this markup, and escaped all text in it.
    find("#report").innerHTML = report?.html ?? "";
    find("#report").prepend(...(report?.notes ?? []).map((note) => make("p", { className: "notice open" }, note)));
    letWideThingsBeFocused();
    for (const place of all("#report .place")) {
      const [label, file, line] = /^(.+):(\d+)/.exec(place.textContent ?? "") ?? [];
      if (label && file)
        place.replaceChildren(
          make("button", { className: "link", onclick: () => this.files.goTo(file, Number(line)) }, label),
        );
    }
    await this.files.showFindings(report?.findings ?? []);
  }
}
