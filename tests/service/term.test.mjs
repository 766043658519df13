// Deadlines, late days, teams and totals.
import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { test } from "node:test";
import { inHours, tarOf, until } from "./support/course.mjs";
import { TinyCourse, worth } from "./support/tiny_course.mjs";
import { Visitor } from "./support/visitor.mjs";

const DAILY = { penalty: "10 %", per: "1 day" };
const sheet = (name, settings) => ({ spec: "specs/sums", name, ...settings });
const marksOf = async (course, id, ...columns) => {
  const row = (await course.grades("t1"))[id];
  return columns.map((column) => row[column]);
};
const warningOf = async (course, id, name) =>
  (await course.json(id, "GET", "/api/assignments")).find((each) => each.name === name).warning;

test("late days", async (t) => {
  const course = await TinyCourse.serve(t, {
    late_days: 3,
    students: { s03: { late_days: 1 }, s05: { late_days: 1 }, s06: { late_days: 2 }, s07: { late_days: 2 } },
    assignments: [
      sheet("second", { due: inHours(-30), late: DAILY }),
      sheet("first", { due: inHours(-36), late: DAILY, teams: { A: ["s04", "s05"] } }),
      sheet("once", { due: inHours(-100), late: { penalty: "50 %" } }),
      sheet("capped", { due: inHours(-60), late: { ...DAILY, most: 5 } }),
      sheet("slow", { due: inHours(-61), late: { penalty: "10 %", per: "2 days" } }),
    ],
  });

  await t.test("they go to the earlier deadline, whichever work came first, and the student is told", async () => {
    assert.match(await warningOf(course, "s01", "second"), /uses 2 of your 3 late days\.$/);
    await course.handIn("s01", "second", worth(10));
    assert.equal(await course.mark("s01", "second"), "10");
    assert.match(await warningOf(course, "s01", "first"), /takes 1 late day from a later assignment/);
    await course.handIn("s01", "first", worth(10));
    assert.deepEqual(await marksOf(course, "s01", "first", "second", "total"), ["10", "9", "19"]);
  });

  await t.test("an extension gives them back", async () => {
    await course.changeAssignment("first", { extensions: { s01: "1 day" } });
    assert.deepEqual(await marksOf(course, "s01", "first", "second"), ["10", "10"]);
  });

  await t.test("none is spent where it saves nothing", async () => {
    await course.handIn("s02", "once", worth(10));
    await course.handIn("s02", "second", worth(10));
    assert.deepEqual(await marksOf(course, "s02", "once", "second"), ["5", "10"]);
    await course.handIn("s07", "slow", worth(10));
    await course.handIn("s07", "second", worth(10));
    assert.deepEqual(await marksOf(course, "s07", "slow", "second"), ["9", "9"]);
  });

  await t.test("they are spent under a largest penalty in credits", async () => {
    await course.handIn("s06", "capped", worth(10));
    assert.equal(await course.mark("s06", "capped"), "9");
  });

  await t.test("the penalty applies to what is left, and follows a change of the days", async () => {
    assert.match(await warningOf(course, "s03", "first"), /costs 1 credits/);
    await course.handIn("s03", "first", worth(6));
    assert.equal(await course.mark("s03", "first"), "5");
    await course.change({ students: { ...course.settings.students, s03: { late_days: 0 } } });
    assert.equal(await course.mark("s03", "first"), "4");
  });

  await t.test("a team has the fewest of its members' days, and all of them spend those", async () => {
    await course.handIn("s04", "first", worth(10));
    for (const id of ["s04", "s05"]) await course.handIn(id, "second", worth(10));
    assert.deepEqual(await marksOf(course, "s04", "first", "second"), ["9", "10"]);
    assert.deepEqual(await marksOf(course, "s05", "first", "second"), ["9", "8"]);
  });
});

test("ids that a spreadsheet would confuse", async (t) => {
  const roster = "id,name\n00123,Ada\n0123,Ben\n2024/17,Cy\n00456,Di\n";
  const assignments = [sheet("sums", { due: inHours(-2), late: DAILY, extensions: { "00123": "1 day", Cy: "1 day" } })];
  const course = await TinyCourse.serve(t, { assignments }, { "roster.csv": roster });
  const instructor = await Visitor.signIn(course, "t1");
  const ids = ["00123", "0123", "2024/17"];
  for (const id of ids) await course.handIn(id, "sums", worth(10));

  await t.test("an extension reaches one student", async () => {
    assert.deepEqual(await Promise.all(ids.map((id) => course.mark(id, "sums"))), ["10", "9", "10"]);
  });

  await t.test("staff see an id as the roster has it", async () => {
    assert.match(await instructor.page("/staff/sums/students"), /Cy \(2024\/17\)/);
    assert.match(await instructor.page("/staff/sums/exports/grades.csv"), /^2024\/17,Cy,10,/m);
  });

  await t.test("a student who handed nothing in has a total of 0 once marks are published", async () => {
    assert.equal(await course.mark("00456", "total"), "");
    await course.publish("sums");
    assert.deepEqual(await marksOf(course, "00456", "sums", "total"), ["", "0"]);
  });

  await t.test("a roster without the leading zeros is refused", async () => {
    course.token("00456");
    const before = course.read("course.yaml");
    const reply = await instructor.request("POST", "/course/roster", roster.replace("00456", "456"));
    assert.equal(reply.status, 400);
    assert.match(reply.text, /leading zeros/);
    assert.equal(course.read("course.yaml"), before);
  });

  await t.test("a roster that lists a dropped student says that they stay dropped", async () => {
    await course.change({ dropped: ["0123"] });
    await instructor.request("POST", "/course/roster", roster);
    assert.match(await instructor.page("/course/people"), /stay dropped until you put them back: 0123\./);
  });
});

test("which hand-in counts", async (t) => {
  const course = await TinyCourse.serve(t, { assignments: [sheet("sums")] });
  const receipts = [];
  for (const credits of [4, 10, 6]) {
    await until(() => receipts.length === 0 || Date.now() > Date.parse(receipts.at(-1).received) + 1020);
    receipts.push(await course.handIn("s01", "sums", worth(credits)));
  }
  const markUnder = async (settings) => {
    await course.change({ assignments: [sheet("sums", settings)] });
    return course.mark("s01", "sums");
  };
  const timeOf = (receipt, hours = 0) =>
    new Date(Date.parse(receipt.received) + hours * 3_600_000).toISOString().slice(0, 19).replace("T", " ");

  await t.test("the last, the first or the best", async () => {
    assert.equal(await course.mark("s01", "sums"), "6");
    assert.equal(await markUnder({ counts: "First" }), "4");
    assert.equal(await markUnder({ counts: "best" }), "10");
  });

  await t.test("the best is chosen after the penalty, and the deadline's own second is on time", async () => {
    assert.equal(await markUnder({ counts: "best", due: timeOf(receipts[0]), late: { penalty: 7 } }), "4");
  });

  await t.test("the late days that are shown do not tell which hand-in is the best", async () => {
    await course.change({ late_days: 2 });
    assert.equal(await markUnder({ counts: "best", due: timeOf(receipts[1]), late: { penalty: 1 } }), "10");
    assert.match(await (await Visitor.signIn(course, "s01")).page("/"), /1 late day used/);
    await course.change({ late_days: 0 });
  });

  await t.test("work past the cutoff replaces nothing, and alone earns nothing", async () => {
    assert.equal(await markUnder({ due: timeOf(receipts[1], -1), late: { penalty: 1, cutoff: "1 h" } }), "9");
    assert.equal(await markUnder({ due: timeOf(receipts[0], -2), late: { penalty: 1, cutoff: "1 h" } }), "0");
    assert.match(await warningOf(course, "s01", "sums"), /too late for credits/);
  });

  await t.test("a marker's choice holds until the student hands in again", async () => {
    await markUnder({});
    const marker = await Visitor.signIn(course, "t2");
    const work = `/staff/sums/work/${await marker.aliasOf("sums", "s01")}`;
    await marker.post(work, { attempt: receipts[1].id, why: "The last was sent by mistake." });
    assert.equal(await course.mark("s01", "sums"), "10");
    await course.handIn("s01", "sums", worth(0));
    assert.equal(await course.mark("s01", "sums"), "0");
  });
});

test("teams and dropped students", async (t) => {
  const roster = "id,name,team\ns01,,A\ns02,,A\ns03,,B\ns04,,\ns05,,\ns06,,\n";
  const assignments = [sheet("open"), sheet("over", { due: inHours(-1) })];
  const course = await TinyCourse.serve(t, { assignments }, { "roster.csv": roster });
  const column = async (name) =>
    Object.values(await course.grades("t1"))
      .map((row) => row[name])
      .join();

  await t.test("one member hands in for all, and only they see it", async () => {
    await course.handIn("s01", "over", worth(6));
    await course.handIn("s01", "open", worth(4));
    const { id } = await course.handIn("s02", "open", worth(10));
    assert.equal(await column("open"), "10,10,,,,");
    assert.equal((await course.json("s01", "GET", "/api/assignments/open/submissions")).length, 2);
    assert.equal((await course.call("s03", "GET", `/api/submissions/${id}/archive`)).status, 404);
  });

  await t.test("a change of teams reaches only the assignment that is not due", async () => {
    await course.change({ teams: { A: ["s01"], B: ["s02", "s03"] } });
    for (const id of ["s01", "s03"]) await course.decidedMark(id, "open");
    assert.equal(await column("open"), "10,10,10,,,");
    assert.equal(await column("over"), "6,6,,,,");
    await course.handIn("s03", "open", worth(6));
    assert.equal(await column("open"), "10,6,6,,,");
  });

  await t.test("a hand-in counts even if its team changes while it is being sent", async () => {
    const archive = tarOf(worth(4));
    const headers = {
      Authorization: `Bearer ${course.token("s04")}`,
      "Content-Length": archive.length,
      Expect: "100-continue",
    };
    const upload = request(`${course.origin}/api/assignments/open/submissions`, { method: "POST", headers });
    await once(upload, "continue");
    await course.change({ teams: { ...course.settings.teams, C: ["s04", "s05"] } });
    const [response] = await once(upload.end(archive), "response");
    assert.equal(response.resume().statusCode, 201);
    assert.equal(await course.decidedMark("s05", "open"), "4");
  });

  await t.test("a dropped student is in no export, and comes back with their mark and decision", async () => {
    await course.handIn("s06", "open", worth(4));
    assert.equal((await course.decide("open", { student: "s06", question: "1b", credits: 3 })).status, 201);
    await course.change({ dropped: ["s03", "s06"] });
    const { s02, s03, s06 } = await course.grades("t1");
    assert.deepEqual([s02.open, s03, s06], ["6", undefined, undefined]);
    const marker = await Visitor.signIn(course, "t2");
    assert.doesNotMatch(await marker.page("/staff/open/exports/grades.csv"), /^s0[36]/m);
    await course.change({ dropped: [] });
    assert.equal(await column("open"), "10,6,6,4,4,7");
  });
});

test("the total", async (t) => {
  const assignments = [sheet("a", { weight: 2 }), sheet("b"), sheet("c", { weight: 0.5, always_counts: true })];
  const course = await TinyCourse.serve(t, { assignments });
  for (const [name, credits] of Object.entries({ a: 4, b: 6, c: 4 })) await course.handIn("s01", name, worth(credits));
  await course.handIn("s02", "a", worth(10));
  const totals = async () => [await course.mark("s01", "total"), await course.mark("s02", "total")];

  await t.test("it is weighted, and drops what counts least but never the only mark", async () => {
    assert.deepEqual(await totals(), ["16", "20"]);
    await course.change({ drop_lowest: 1 });
    assert.deepEqual(await totals(), ["10", "20"]);
  });

  await t.test("missing work is what is dropped once it is published, and stays an empty cell", async () => {
    await course.handIn("s02", "c", worth(10));
    assert.equal(await course.mark("s02", "total"), "5");
    await course.publish("b");
    assert.deepEqual(await marksOf(course, "s02", "b", "total"), ["", "25"]);
  });

  await t.test("a student's total has only published marks", async () => {
    const home = await (await Visitor.signIn(course, "s01")).page("/");
    assert.match(home.replace(/<[^>]*>/g, " "), /Total\s+6\s/);
  });
});
