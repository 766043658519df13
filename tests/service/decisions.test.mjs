// What markers decide, and what a changed spec and publishing do to marks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tarOf, until } from "./support/course.mjs";
import { KEY_A, KEY_B, TinyCourse, essay, reasoned, sums, worth } from "./support/tiny_course.mjs";
import { Visitor, formWith } from "./support/visitor.mjs";

const openCases = async (course, name) =>
  (await course.json("t1", "GET", `/api/assignments/${name}/reviews`)).map(
    (each) => `${each.student} ${each.question}`,
  );
const publishedMark = async (course, { student, id }) =>
  (await course.json(student, "GET", `/api/submissions/${id}`)).mark;

test("decisions", async (t) => {
  const course = await TinyCourse.serve(t, {
    assignments: [
      { spec: "specs/essay", name: "essay" },
      { spec: "specs/essay", name: "best", counts: "best" },
    ],
  });
  const marker = await Visitor.signIn(course, "t2");
  const whys = { s01: "My own words.", s02: "It carries.", s03: "It carries.", s04: "It carries.", s05: "No idea." };
  const [first] = await Promise.all(Object.entries(whys).map(([id, why]) => course.handIn(id, "essay", reasoned(why))));
  const marks = async () =>
    Object.values(await course.grades("t1"))
      .slice(0, 5)
      .map((row) => row.essay)
      .join();
  const decide = (fields, who) => course.decide("essay", { student: "s01", question: "1b", ...fields }, who);
  const pageOf = async (id, name = "essay") =>
    marker.page(`/staff/${name}/mark?question=1/1b&work=${await marker.aliasOf(name, id)}`);
  const formOf = async (id, name) => formWith(await pageOf(id, name), "attainable");

  await t.test("a wrong decision is refused, and changes nothing", async () => {
    const wrong = [
      { credits: 5 },
      { credits: -1 },
      { credits: "lots" },
      { credits: 1, why: " " },
      { credits: "withdraw" },
      { credits: 1, question: "9z" },
      { credits: 1, replaces: "1" },
      {},
    ];
    for (const fields of wrong) assert.equal((await decide(fields)).status, 400, JSON.stringify(fields));
    assert.equal((await decide({ credits: 1, student: "s09" })).status, 404);
    assert.equal((await decide({ credits: 1, replaces: 1 })).status, 409);
    assert.equal(await marks(), ",,,,");
  });

  await t.test("of markers who decide at once, one wins and the others are told", async () => {
    const replies = await Promise.all([0, 1, 2, 3].map((credits) => decide({ credits }, credits % 2 ? "t1" : "t2")));
    assert.deepEqual(replies.map((reply) => reply.status).sort(), [201, 409, 409, 409]);
    const won = replies.findIndex((reply) => reply.status === 201);
    const { serial } = replies[won].json;
    assert.match(replies[(won + 1) % 4].json.error, new RegExp(`gave ${won} of 4 credits.* decision ${serial}`));
    assert.equal(await marks(), `${6 + won},,,,`);

    const second = await decide({ credits: 4, replaces: serial });
    assert.equal((await decide({ credits: 1, replaces: serial })).status, 409);
    assert.equal(await marks(), "10,,,,");
    assert.equal((await decide({ credits: "withdraw", replaces: second.json.serial })).status, 201);
    assert.equal(await marks(), ",,,,");
  });

  await t.test("an override from the terminal shows in the pages, and is not overwritten unseen", async () => {
    const form = await formOf("s01");
    course.command("override", "s01", "1b", "1", "--why", "Too short.", "--by", "t1", "--assignment", "essay");
    await marker.post("/staff/essay/mark", { ...form, credits: 4 }, 409);
    assert.equal(await marks(), "7,,,,");
  });

  async function addRubric(name, credits) {
    await marker.post(`/staff/${name}/rubric`, { question: "1/1b", text: "It lacks a reason", credits });
    return formWith(await pageOf("s02", name), 'It lacks a reason"').id;
  }
  const changeRubric = (name, fields, status) =>
    marker.post(`/staff/${name}/rubric`, { question: "1/1b", text: "It lacks a reason", ...fields }, status);

  await t.test("one decision settles a group, and its rubric moves every mark that used it", async () => {
    const id = await addRubric("essay", "1");
    await marker.post("/staff/essay/mark", { ...(await formOf("s04")), credits: 4, do: "one" });
    await marker.post("/staff/essay/mark", { ...(await formOf("s02")), rubric: id, do: "group" });
    assert.equal(await marks(), "7,9,9,10,");
    await changeRubric("essay", { id, credits: "2.5" });
    assert.equal(await marks(), "7,7.5,7.5,10,");
    await changeRubric("essay", { id, credits: "9" });
    assert.equal(await marks(), "7,6,6,10,");
    await changeRubric("essay", { id, do: "remove" }, 409);
  });

  await t.test("a rubric moves the best hand-in's mark, though a later one was decided without it", async () => {
    await course.handIn("s02", "best", reasoned("First try."));
    const id = await addRubric("best", "1");
    await marker.post("/staff/best/mark", { ...(await formOf("s02", "best")), rubric: id });
    await course.handIn("s02", "best", reasoned("Second try."));
    assert.equal(await course.mark("s02", "best"), "");
    await course.decide("best", { student: "s02", question: "1b", credits: 1 });
    assert.equal(await course.mark("s02", "best"), "9");
    await changeRubric("best", { id, credits: "2" });
    assert.equal(await course.mark("s02", "best"), "8");
  });

  await t.test("new work reopens a decision, and a page of the old work cannot decide it", async () => {
    const form = await formOf("s04");
    await course.handIn("s04", "essay", reasoned("It carries twice."));
    assert.equal(await course.mark("s04", "essay"), "");
    await marker.post("/staff/essay/mark", { ...form, credits: 4 }, 409);
    assert.equal((await decide({ student: "s04", credits: 2 })).status, 201);
    assert.equal(await course.mark("s04", "essay"), "8");
  });

  await t.test("a regrade joins the open cases, and its outcome waits for publishing", async () => {
    const student = await Visitor.signIn(course, "s01");
    const ask = (status, question = "1/1b") =>
      student.post("/a/essay/regrades", { question, request: "Look again." }, status);
    await ask(404);
    assert.deepEqual(await course.publish("essay"), { published: 4, undecided: 1 });
    await ask(400, "1/9z");
    await ask(200);
    await ask(409);
    assert.deepEqual(await openCases(course, "essay"), ["s01 1/1b", "s05 1/1b"]);
    await marker.post("/staff/essay/mark", { ...(await formOf("s01")), credits: 3, comment: "You are right." });
    assert.deepEqual(await openCases(course, "essay"), ["s05 1/1b"]);
    assert.equal(await publishedMark(course, first), 7);
    assert.doesNotMatch(await student.page("/a/essay/marks"), /You are right/);
    assert.equal((await course.publish("essay")).published, 1);
    assert.equal(await publishedMark(course, first), 9);
    assert.match(await student.page("/a/essay/marks"), /Answer: You are right/);
  });
});

test("different answers with the same reasoning are shown, and decided apart", async (t) => {
  const course = await TinyCourse.serve(t, { assignments: [{ spec: "gpus", parts: [3] }] });
  const marker = await Visitor.signIn(course, "t2");
  const answers = { s01: "as wide as possible", s02: "as tall as possible" };
  for (const [id, text] of Object.entries(answers))
    await course.handIn(id, "gpus", { "answers.yaml": `3b.block: ${text}\n3b.why: Fewest sectors.\n` });
  const page = await marker.page(`/staff/gpus/mark?question=3/3b.block&work=${await marker.aliasOf("gpus", "s01")}`);
  assert.match(page, /class="given">as wide as possible\nFewest sectors/);
  assert.doesNotMatch(page, /alike/);
});

test("a changed key waits too where it moves credits in an undecided part", async (t) => {
  const course = await TinyCourse.serve(t, { assignments: [{ spec: "specs/essay" }] });
  const instructor = await Visitor.signIn(course, "t1");
  await course.handIn("s01", "essay", reasoned("It carries."));
  course.replace("specs/essay/assignment.yaml", essay.replace(`key: ${KEY_A}`, "key: 1"));
  await until(async () => /part 1 so far: 6 → 0/.test(await instructor.page("/staff/essay/spec")), 30);
  await course.decide("essay", { student: "s01", question: "1b", credits: 4 });
  assert.equal(await course.mark("s01", "essay"), "10");
});

test("a changed spec, and work after publishing", async (t) => {
  const course = await TinyCourse.serve(t, { assignments: [{ spec: "specs/sums" }] });
  const instructor = await Visitor.signIn(course, "t1");
  const first = await course.handIn("s01", "sums", worth(10));
  await course.handIn("s02", "sums", worth(6));
  const marks = async () =>
    Object.values(await course.grades("t1"))
      .slice(0, 3)
      .map((row) => row.sums)
      .join();
  const specPageWith = (text) =>
    until(async () => {
      const page = await instructor.page("/staff/sums/spec");
      return page.includes(text) && page;
    }, 60);
  await course.publish("sums");

  await t.test(
    "a mended key moves nothing until it is applied, and reaches students when it is published",
    async () => {
      course.replace("specs/sums/assignment.yaml", sums(1));
      const page = await specPageWith("Apply the change");
      assert.match(page, /2 marks would move/);
      assert.equal(await marks(), "10,6,");
      await instructor.post("/staff/sums/spec", { do: "apply", key: "another trial's" }, 409);
      await instructor.post("/staff/sums/spec", formWith(page, "Apply the change"));
      assert.equal(await marks(), "6,10,");
      assert.equal(await publishedMark(course, first), 10);
      await course.publish("sums");
      assert.equal(await publishedMark(course, first), 6);
    },
  );

  await t.test("a change that moves no mark applies itself, and a page cannot save a broken spec", async () => {
    const save = async (text, status) => {
      const form = formWith(await instructor.page("/staff/sums/spec"), '"seen"');
      await instructor.post("/staff/sums/spec", { ...form, text }, status);
    };
    await save(sums("1 +"), 400);
    assert.equal(course.read("specs/sums/assignment.yaml"), sums(1));
    await save(sums("3 - 2"), 200);
    await specPageWith("All marks follow the spec");
    assert.equal(await marks(), "6,10,");
  });

  await t.test("a hand-in after publishing goes to review, and the published mark stays", async () => {
    const late = await course.handIn("s01", "sums", { "answers.yaml": `1a: 1\n1b: ${KEY_B}\n` });
    assert.equal(await marks(), ",10,");
    assert.deepEqual(await openCases(course, "sums"), ["s01 penalty"]);
    await course.publish("sums");
    assert.deepEqual([await publishedMark(course, first), await publishedMark(course, late)], [6, undefined]);
    await course.decide("sums", { student: "s01", question: "penalty", credits: 0 });
    assert.equal(await marks(), "10,10,");
  });

  await t.test("a spec with an error stops no queue, and its work is marked once it is mended", async () => {
    course.token("s03");
    course.replace("specs/sums/assignment.yaml", sums("1 +"));
    await until(() => course.log.includes("earlier settings stay in force"));
    const upload = await course.json("s03", "POST", "/api/assignments/sums/uploads", tarOf(worth(6)));
    assert.equal((await course.endedJob("s03", upload.id)).state, "failed");
    const { id } = await course.handIn("s03", "sums", worth(6));
    course.replace("specs/sums/assignment.yaml", sums("3 - 2"));
    await until(async () => (await course.json("t1", "GET", `/api/submissions/${id}`)).result?.score === 10, 20);
  });
});
