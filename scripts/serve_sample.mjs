// Serves a sample course for `./dev serve`. At its first start, a class hands in and is marked.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

const PROGRAM = process.env.WARPMARK ?? "build/warpmark";
const PROGRAMS = "tests/data/classes/first";
const folder = process.env.WARPMARK_SAMPLE ?? "build/sample-course";

const warpmark = (...words) => execFileSync(PROGRAM, words, { encoding: "utf8" }).trim();
const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString().slice(0, 16).replace("T", " ");
const ids = Array.from({ length: 40 }, (_, index) => `s${String(index + 1).padStart(2, "0")}`);

// A slip is made by every so many students, and replaces a piece of the right answers.
const SLIPS = [
  [3, "13.981 ms", "6.99 ms"],
  [4, "9.8304 TFLOP/s", "4.9152 TFLOP/s"],
  [5, "480 kB", "480 MB"],
  [6, "3.320", "about 3 or 4"],
  [7, /1d:[^]*?\n\n/, "\n"],
  [9, /2c:[^]*?\n\n/, "\n"],
  [11, "1.0652 ms", "1.07 ms, or 17 ms without tensor cores"],
];
const DESCRIPTIONS = [
  "Each half is a task, and the merge waits for both. Below 2,000 keys it is serial, since a task costs more than it saves.",
  "I sort the halves in parallel and merge them.",
  "A merge is split at the middle key of the longer run, by binary search in the other. That makes the span polylogarithmic.",
];

function archiveOf(answers, programs) {
  const work = mkdtempSync(join(tmpdir(), "warpmark-"));
  if (programs) cpSync(programs, work, { recursive: true });
  writeFileSync(join(work, "answers.yaml"), answers);
  const archive = execFileSync("tar", ["-cz", "-C", work, "."]);
  rmSync(work, { recursive: true });
  return archive;
}

function answersOf(number) {
  const right = readFileSync("reference/gpus/answers.yaml", "utf8");
  return SLIPS.reduce(
    (text, [period, piece, slip]) => ((number + 3) % period === 0 ? text.replace(piece, slip) : text),
    right,
  );
}

function writeCourse() {
  mkdirSync(folder, { recursive: true });
  const rows = [...ids, "s98", "s99"].map((id) => `${id},Student ${id.slice(1)}\n`);
  writeFileSync(`${folder}/roster.csv`, `id,name\n${rows.join("")}`);
  writeFileSync(
    `${folder}/course.yaml`,
    `format: 1
title: GPU programming
time_zone: UTC
roster: roster.csv
staff: {instructor: instructor, marker: marker}
late_days: 3
assignments:
  - {spec: gpus, name: sheet1, title: "Sheet 1: Peak rates and latency", parts: [1, 2, 3], due: ${inMinutes(2)}}
  - spec: gpus
    name: sheet2
    title: "Sheet 2: A first CUDA program"
    quick: true
    due: ${inMinutes(7 * 24 * 60)}
    late: {penalty: 10 %, per: 1 day}
  - {spec: openmp, name: essay, title: Your algorithms in words, parts: [4], due: ${inMinutes(14 * 24 * 60)}}
  - {spec: cuda-memory, name: lab1, quick: true, due: ${inMinutes(21 * 24 * 60)}}
`,
  );
}

async function playClass(origin) {
  const as = (id) => {
    const headers = { Authorization: `Bearer ${warpmark("token", folder, id)}` };
    return async (method, path, body) => {
      const response = await fetch(`${origin}/api${path}`, { method, headers, body });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    };
  };
  const handIn = (index, name, archive) => as(ids[index])("POST", `/assignments/${name}/submissions`, archive);
  console.log(`Marking the first sheet of ${ids.length} sample students...`);
  const receipts = [];
  for (const index of ids.keys()) receipts.push(await handIn(index, "sheet1", archiveOf(answersOf(index + 1))));
  const instructor = as("instructor");
  for (const { id } of receipts)
    while ((await instructor("GET", `/submissions/${id}`)).state !== "done") await pause(200);
  await instructor("POST", "/assignments/sheet1/publish");
  for (let index = 1; index < 12; index++) {
    const words = `4a: ${DESCRIPTIONS[index % 3]}\n4b: Compare-and-swap keeps two threads from both adding a vertex.\n`;
    await handIn(index, "essay", archiveOf(words));
  }
  for (const index of [1, 2, 3, 4, 5])
    await handIn(index, "sheet2", archiveOf(answersOf(index + 1), `${PROGRAMS}/${ids[index]}`));
}

const isNew = !existsSync(`${folder}/course.yaml`);
if (isNew) writeCourse();
const server = spawn(PROGRAM, ["serve", folder, ...process.argv.slice(2)], { stdio: ["ignore", "pipe", "inherit"] });
server.on("exit", (status) => process.exit(status ?? 1));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.kill(signal));
process.on("exit", () => server.kill());
const [origin] = /http:\S+/.exec(await once(server.stdout, "data"));
if (isNew) await playClass(origin);
const links = new Map(
  warpmark("invite", folder)
    .split(/\r?\n/)
    .map((line) => line.split(",")),
);
console.log(`
As a student:     ${links.get(ids[0])}
As an instructor: ${links.get("instructor")}

A browser is one person at a time, so open the second link in a private window.
The course lies in ${folder}. Ctrl-C stops the server.`);
