// Serves a sample course for `./dev serve`. At its first start, a class hands in and is marked.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";

const PROGRAM = "build/warpmark";
const CLASSES = ["tests/data/classes/first", "tests/data/classes/second"];
const folder = process.env.WARPMARK_SAMPLE ?? "build/sample-course";

const warpmark = (...words) => execFileSync(PROGRAM, words, { encoding: "utf8" }).trim();
const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString().slice(0, 16).replace("T", " ");
const works = CLASSES.flatMap((each) =>
  readdirSync(each, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? `${each}/${entry.name}` : [])),
);
const ids = works.map((_, index) => `s${String(index + 1).padStart(2, "0")}`);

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
  const handIn = (index, name) =>
    as(ids[index])("POST", `/assignments/${name}/submissions`, execFileSync("tar", ["-cz", "-C", works[index], "."]));
  console.log(`Marking the first sheet of ${ids.length} sample students...`);
  const receipts = [];
  for (const index of works.keys()) receipts.push(await handIn(index, "sheet1"));
  const instructor = as("instructor");
  for (const { id } of receipts)
    while ((await instructor("GET", `/submissions/${id}`)).state !== "done") await pause(200);
  await instructor("POST", "/assignments/sheet1/publish");
  for (const index of [1, 2, 3, 4, 5, 6]) await handIn(index, "sheet2");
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
