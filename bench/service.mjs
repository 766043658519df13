// Measures a served course on loopback. usage: node bench/service.mjs [STUDENTS]...
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Course, inHours, program, source, sourceText, tarOf, until } from "../tests/service/support/course.mjs";

const MARKERS = Array.from({ length: 10 }, (_, index) => `m${index}`);
const SECONDS_OF_MARKING = 15;
const RUSH = 1000;

const idOf = (index) => `s${String(index).padStart(4, "0")}`;
const share = (times, part) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * part) - 1];
const show = (name, times) =>
  console.log(
    `  ${name.padEnd(34)} median ${share(times, 0.5).toFixed(1)} ms, 95% ${share(times, 0.95).toFixed(1)} ms, of ${times.length}`,
  );

async function timed(times, action) {
  const start = performance.now();
  const result = await action();
  times.push(performance.now() - start);
  return result;
}

function filesOf(students) {
  const sheets = [1, 2, 3, 4, 5, 6, 7, 8].map(
    (n) => `  - {spec: gpus, name: sheet${n}, parts: [1, 2, 3], due: ${inHours(24 * n)}, late: {penalty: 10 %}}`,
  );
  return {
    "roster.csv": `id,name\n${Array.from({ length: students }, (_, index) => `${idOf(index)},Student ${index}\n`).join("")}`,
    "course.yaml": `format: 1
title: Benchmark
time_zone: UTC
roster: roster.csv
late_days: 3
staff: {t1: instructor, ${MARKERS.map((id) => `${id}: marker`).join(", ")}}
assignments:
${sheets.join("\n")}
  - {spec: gpus, name: program, quick: true, due: ${inHours(300)}}
`,
  };
}

/** A visitor has a session, as a browser has. */
async function visitor(link) {
  const cookie = (await fetch(link, { redirect: "manual" })).headers.get("set-cookie").split(";")[0];
  return async (path, options = {}) => {
    const response = await fetch(new URL(path, link), { ...options, headers: { cookie, ...options.headers } });
    const text = await response.text();
    assert(response.ok || response.status === 409, text);
    return text;
  };
}

async function studentPages(course, links, students) {
  await course.call("t1", "POST", "/api/assignments/sheet8/publish");
  const pages = {
    "/": [],
    "/a/program": [],
    "/a/program/answers": [],
    "/a/program/code": [],
    "/a/program/hand-in": [],
    "/a/sheet8/marks": [],
  };
  for (let n = 0; n < 40; n++) {
    const get = await visitor(links.get(idOf(Math.floor((n * students) / 40))));
    for (const [path, times] of Object.entries(pages)) await timed(times, () => get(path));
  }
  for (const [path, times] of Object.entries(pages)) show(`page ${path}`, times);
}

/** Each marker decides twice a second, while the instructor keeps loading the overview and the CSV. */
async function marking(links) {
  const [decisions, overviews, sheets] = [[], [], []];
  const end = Date.now() + SECONDS_OF_MARKING * 1000;
  const mark = async (id, index) => {
    const get = await visitor(links.get(id));
    const base = `/staff/sheet${1 + (index % 4)}/mark`;
    await pause(50 * index);
    for (let page = await get(base); Date.now() < end && page.includes('class="decision"'); await pause(500)) {
      const form = page.slice(page.indexOf('class="decision"')).split("</form>")[0];
      const body = new URLSearchParams(
        [...form.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map(([, name, value]) => [name, value]),
      );
      for (const field of Object.entries({ credits: "0.5", comment: "Give one value.", do: "one" }))
        body.append(...field);
      page = await timed(decisions, () => get(base, { method: "POST", body }));
    }
  };
  const watch = async () => {
    const get = await visitor(links.get("t1"));
    for (; Date.now() < end; await pause(1000)) {
      await timed(overviews, () => get("/staff/sheet1"));
      await timed(sheets, () => get("/api/grades.csv"));
    }
  };
  await Promise.all([...MARKERS.map(mark), watch()]);
  show("a decision and the next answer", decisions);
  show("the overview", overviews);
  show("grades.csv", sheets);
}

async function idleRun(course) {
  const words = ["1000000", "10", "168", "256"];
  const [served, local] = [[], []];
  const run = async (text) => {
    await course.call(idOf(0), "PUT", "/api/assignments/program/files?path=scale.cu", text);
    const { json } = await course.call(idOf(0), "POST", "/api/assignments/program/jobs", {
      kind: "run",
      part: "4",
      arguments: words,
    });
    const job = await until(async () => (await course.call(idOf(0), "GET", `/api/jobs/${json.id}`)).json.report);
    assert.equal(job.status, "passed");
  };
  const text = sourceText("reference/gpus/scale.cu");
  await run(text);
  for (let n = 0; n < 5; n++) {
    await timed(served, () => run(`${text}// ${n}\n`));
    await timed(local, () =>
      execFileSync(program, ["run", source("reference/gpus"), "--discard-files", "--", ...words], { stdio: "ignore" }),
    );
  }
  const again = [];
  await timed(again, () => run(`${text}// 4\n`));
  show("a run on the server", served);
  show("warpmark run", local);
  show("a run of unchanged sources", again);
}

/** Hand-ins of 200 kB arrive evenly over a minute, whether or not earlier ones have been answered. */
async function rush(course, links) {
  const log = async (index) => {
    const body = JSON.stringify({ link: links.get(idOf(index)).split("/").pop() });
    const { token } = await (await fetch(`${course.origin}/api/login`, { method: "POST", body })).json();
    const files = {
      "scale.cu": `${sourceText("reference/gpus/scale.cu")}// ${index}\n`,
      "photo.bin": randomBytes(200_000),
    };
    return { headers: { Authorization: `Bearer ${token}` }, body: tarOf(files) };
  };
  const students = [];
  while (students.length < RUSH) students.push(await log(students.length));
  const times = [];
  const receipts = await Promise.all(
    students.map(async (student, index) => {
      await pause((60_000 * index) / RUSH);
      return timed(times, async () =>
        (await fetch(`${course.origin}/api/assignments/program/submissions`, { method: "POST", ...student })).json(),
      );
    }),
  );
  show("a hand-in in the last minute", times);
  const peak = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${course.server.pid}/status`, "utf8"))[1];
  await course.stop("SIGKILL");
  await course.start();
  let kept = 0;
  for (const [index, { id }] of receipts.entries()) {
    const { bytes } = await course.call("t1", "GET", `/api/submissions/${id}/archive`);
    const hashOf = (data) => createHash("sha256").update(data).digest("hex");
    kept += hashOf(bytes) === hashOf(students[index].body) ? 1 : 0;
  }
  console.log(
    `  ${kept} of ${RUSH} are there after kill -9. The server's memory peaked at ${Math.round((peak * 1024) / 1e6)} MB.`,
  );
}

for (const students of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [300, 3000]) {
  const course = new Course(filesOf(students));
  try {
    const settling = execFileSync(join(dirname(program), "fill_course"), [
      course.folder,
      source("reference/gpus/answers.yaml"),
    ]);
    console.log(
      `${students} students with 8 marked assignments, whose standings take ${String(settling).trim()} s to make`,
    );
    await course.start();
    const links = new Map(
      course
        .command("invite")
        .split(/\r?\n/)
        .map((line) => line.split(",")),
    );
    await idleRun(course);
    await studentPages(course, links, students);
    await marking(links);
    if (students >= RUSH) await rush(course, links);
  } finally {
    await course.remove();
  }
}
