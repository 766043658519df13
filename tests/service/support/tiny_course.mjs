// Courses whose specs are marked in a moment, and whose settings a test changes while they are served.
import assert from "node:assert/strict";
import { chmodSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Course, tarOf, until } from "./course.mjs";

export const KEY_A = 7351;
export const KEY_B = 9127;

/** It has 4 credits for 1a and 6 for 1b. */
export const sums = (keyA = KEY_A) => `format: 1
name: sums
title: Sums
parts:
  - id: 1
    title: Two sums
    credits: 10
    questions:
      - {id: 1a, title: The first sum, credits: 4, exact: true, key: ${keyA}, hint: Carry the one.}
      - {id: 1b, title: The second sum, credits: 6, exact: true, key: ${KEY_B}}
`;

/** It has 6 credits for 1a, and 4 that a marker gives for 1b. */
export const essay = `format: 1
name: essay
title: Essay
parts:
  - id: 1
    title: A sum and its reason
    credits: 10
    questions:
      - {id: 1a, title: The sum, credits: 6, exact: true, key: ${KEY_A}}
    checks:
      - {kind: manual, id: 1b, title: The reason, credits: 4}
`;

/** Returns answers to `sums` that earn 0, 4, 6 or 10 credits. */
export const worth = (credits) => ({
  "answers.yaml": `1a: ${[4, 10].includes(credits) ? KEY_A : 1}\n1b: ${credits >= 6 ? KEY_B : 2}\n`,
});

export const reasoned = (why) => ({ "answers.yaml": `1a: ${KEY_A}\n1b.why: ${why}\n` });

/** The assignment `twice` asks for a program that doubles a number. It has 2 credits in view and 8 hidden. */
const twice = {
  "specs/twice/assignment.yaml": `format: 1
name: twice
title: Twice
parts:
  - id: 1
    title: The program
    credits: 10
    program:
      toolchain: gated
      files: [twice.cpp]
      limits: {cpu_time: 100 s}
      cases:
        - {name: shown, input_file: shown.in, expected: {stdout: shown.out}, weight: 2}
        - {name: unseen, input_file: unseen.in, expected: {stdout: unseen.out}, weight: 8, hidden: true}
    checks:
      - {kind: clean-exit}
      - {kind: output, tolerance: 0}
`,
  "specs/twice/shown.in": "21\n",
  "specs/twice/shown.out": "42\n",
  "specs/twice/unseen.in": "43219876\n",
  "specs/twice/unseen.out": "86439752\n",
};

export const programOf = (body) => ({
  "twice.cpp": `#include <arpa/inet.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(int argc, char** argv) {\n${body}\n}\n`,
});
export const DOUBLING = 'long n = 0; if (scanf("%ld", &n) == 1) printf("%ld\\n", 2 * n);';

/** A gate is a folder that programs can see, so that a test decides when they go on. */
export class Gate {
  folder = mkdtempSync(join(tmpdir(), "warpmark-gate-"));

  constructor(context) {
    chmodSync(this.folder, 0o755);
    context.after(() => rmSync(this.folder, { recursive: true }));
  }

  /** These are the files of the assignment `twice`. */
  get spec() {
    return {
      ...twice,
      "specs/twice/reference/twice.cpp": programOf(DOUBLING)["twice.cpp"],
      "specs/twice/toolchains/gated.yaml": `format: 1\nextends: cpp\nbinds: [${this.folder}]\n`,
    };
  }

  /** Returns a right program that first waits for `open(name)`. It keeps busy, since a blocked one is stopped. */
  waiting(name) {
    return programOf(`alarm(90); fputs("waiting\\n", stderr);
      while (access("${join(this.folder, name)}", F_OK) != 0) { for (volatile int i = 0; i < 300000; i = i + 1) {} usleep(5000); }
      ${DOUBLING}`);
  }

  open(name, content = "") {
    writeFileSync(join(this.folder, name), content, { mode: 0o644 });
  }
}

export class TinyCourse extends Course {
  #changes = 0;

  /** The course has the students s01 to s09, the instructor t1 and the marker t2. */
  constructor(context, settings, files = {}) {
    const students = Array.from({ length: 9 }, (_, i) => `s0${i + 1},Student ${i + 1}\n`);
    super({
      "roster.csv": `id,name\n${students.join("")}`,
      "specs/sums/assignment.yaml": sums(),
      "specs/essay/assignment.yaml": essay,
      ...files,
    });
    context.after(() => this.remove());
    this.settings = { format: 1, time_zone: "UTC", roster: "roster.csv", staff: { t1: "instructor", t2: "marker" } };
    this.#save(settings);
  }

  static serve(context, settings, files, options) {
    return new TinyCourse(context, settings, files).start(options);
  }

  #save(changes) {
    Object.assign(this.settings, changes, { title: `Course, version ${++this.#changes}.` });
    this.replace("course.yaml", JSON.stringify(this.settings, null, 2));
  }

  /** The server never sees half of the file. */
  replace(path, content) {
    this.write({ [`${path}.new`]: content });
    renameSync(join(this.folder, `${path}.new`), join(this.folder, path));
  }

  /** Resolves once the changed settings are in force. */
  async change(changes) {
    this.#save(changes);
    await until(async () => {
      assert.doesNotMatch(this.log, /earlier settings stay in force: .*course\.yaml/);
      return (await this.call(null, "GET", "/")).text.includes(this.settings.title);
    });
  }

  changeAssignment(name, changes) {
    const assignments = this.settings.assignments.map((each) => (each.name === name ? { ...each, ...changes } : each));
    return this.change({ assignments });
  }

  /** Resolves to the JSON of a reply that has to be a success. */
  async json(id, method, path, body) {
    const reply = await this.call(id, method, path, body);
    assert.ok(reply.status < 300, `${method} ${path}: ${reply.status} ${reply.text}`);
    return reply.json;
  }

  /** Resolves to the receipt, and does not wait for the marking. */
  send(id, assignment, files) {
    return this.json(id, "POST", `/api/assignments/${assignment}/submissions`, tarOf(files));
  }

  async stateOf(receipt) {
    return (await this.json("t1", "GET", `/api/submissions/${receipt.id}`)).state;
  }

  async mark(id, column) {
    return (await this.grades("t1"))[id]?.[column];
  }

  /** Resolves to the mark as soon as it is decided. */
  decidedMark(id, column) {
    return until(() => this.mark(id, column), 60);
  }

  decide(assignment, decision, marker = "t2") {
    const body = { why: "As discussed.", replaces: null, ...decision };
    return this.call(marker, "POST", `/api/assignments/${assignment}/decisions`, body);
  }

  publish(assignment) {
    return this.json("t1", "POST", `/api/assignments/${assignment}/publish`);
  }

  async save(id, assignment, files) {
    for (const [path, content] of Object.entries(files))
      await this.json(id, "PUT", `/api/assignments/${assignment}/files?path=${encodeURIComponent(path)}`, content);
  }

  /** Resolves to the text of a file in the student's workspace. */
  async saved(id, assignment, path) {
    const { files } = await this.json(id, "GET", `/api/assignments/${assignment}/files`);
    const { version } = files.find((file) => file.path === path);
    return (await this.call(id, "GET", `/api/assignments/${assignment}/versions/${version}`)).text;
  }

  /** Saves a program for `twice`, and resolves to the id of a job that runs it. */
  async startRun(id, files, settings = { case: "shown" }) {
    await this.save(id, "twice", files);
    return (await this.json(id, "POST", "/api/assignments/twice/jobs", { kind: "run", part: "1", ...settings })).id;
  }

  job(id, number) {
    return this.json(id, "GET", `/api/jobs/${number}`);
  }

  endedJob(id, number) {
    return until(async () => {
      const job = await this.job(id, number);
      return !["queued", "running"].includes(job.state) && job;
    });
  }
}
