// A folder that `grade` wrote is marked in the same pages, and agrees with the terminal.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Course, program, source, sourceText, until } from "./support/course.mjs";
import { essay, reasoned } from "./support/tiny_course.mjs";
import { Visitor } from "./support/visitor.mjs";

/** Some commands end with status 3 while marks are undecided. */
const outputOf = (...words) => spawnSync(program, words, { encoding: "utf8" }).stdout;

function emptyFolder(context) {
  const folder = new Course({});
  context.after(() => folder.remove());
  return folder;
}

test("the pages, review, override and the exports agree", async (t) => {
  const inputs = emptyFolder(t);
  inputs.write({ "specs/essay/assignment.yaml": essay });
  for (const id of ["s01", "s02", "s03"])
    inputs.write({ [`class/${id}/answers.yaml`]: reasoned(`As ${id} sees it.`)["answers.yaml"] });
  const marks = emptyFolder(t);
  const grade = () =>
    outputOf("grade", join(inputs.folder, "specs/essay"), join(inputs.folder, "class"), "--out", marks.folder);
  grade();
  await marks.start();
  const marker = await Visitor.signIn(marks, "t1");
  const open = async () =>
    (await marks.call("t1", "GET", "/api/assignments/essay/reviews")).json.map((each) => each.student);
  const decide = async (student, credits) =>
    (
      await marks.call("t1", "POST", "/api/assignments/essay/decisions", {
        student,
        question: "1b",
        credits,
        why: "From a page.",
        replaces: null,
      })
    ).status;

  assert.deepEqual(await open(), ["s01", "s02", "s03"]);
  assert.match(
    await marker.page(`/staff/essay/mark?question=1/1b&work=${await marker.aliasOf("essay", "s02")}`),
    /As s02 sees it/,
  );
  assert.equal(await decide("s01", 3), 201);
  outputOf("override", marks.folder, "s02", "1b", "1", "--why", "From a terminal.");
  assert.equal(await decide("s02", 4), 409);

  assert.deepEqual(await open(), ["s03"]);
  assert.deepEqual([...new Set(outputOf("review", marks.folder).match(/s0\d/g))], ["s03"]);
  assert.match(outputOf("history", marks.folder), /t1 .*3 of 4\n\s*From a page/);
  assert.deepEqual(
    Object.values(await marks.grades("t1")).map((row) => row.total),
    ["9", "7", ""],
  );

  assert.equal(await decide("s03", 0), 201);
  await until(() => /^s03,[^,]*,6,/m.test(marks.read("grades.csv")), 30);
  assert.equal(await marker.page("/staff/essay/exports/grades.csv"), marks.read("grades.csv"));
  assert.equal((await marks.call("t1", "POST", "/api/assignments/essay/publish")).status, 404);

  await marks.stop();
  inputs.write({ "class/s02/answers.yaml": reasoned("Second thoughts.")["answers.yaml"] });
  grade();
  await marks.start();
  assert.deepEqual(await open(), ["s02"]);
  assert.equal((await marks.grades("t1")).s01.total, "9");
});

test("a gradebook of schema 1 is served with all its marks", async (t) => {
  const marks = emptyFolder(t);
  cpSync(source("tests/data/released/marks"), marks.folder, { recursive: true });
  await marks.start();
  const marker = await Visitor.signIn(marks, "t1");
  const totals = Object.values(await marks.grades("t1")).map(({ id, total }) => `${id}:${total}`);
  assert.deepEqual(totals, ["1001:70", "1002:55", "1003:", "1004:52", "1005:"]);
  assert.equal(await marker.page("/staff/gpus/exports/grades.csv"), sourceText("tests/data/released/grades.csv"));
  for (const page of ["", "/questions", `/work/${await marker.aliasOf("gpus", "1003")}`])
    await marker.page(`/staff/gpus${page}`);

  const reviews = (await marks.call("t1", "GET", "/api/assignments/gpus/reviews")).json;
  assert.ok(reviews.length > 0);
  for (const review of reviews) {
    const decision = { ...review, credits: 0, why: "It is not there.", replaces: null };
    assert.equal((await marks.call("t1", "POST", "/api/assignments/gpus/decisions", decision)).status, 201);
  }
  const { total } = (await marks.grades("t1"))["1003"];
  await marks.stop();
  assert.match(
    readFileSync(join(marks.folder, "grades.csv"), "utf8"),
    new RegExp(`^1003,Student Three,${Number(total)},70,failed`, "m"),
  );
});
