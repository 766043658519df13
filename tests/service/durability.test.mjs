// A receipt is a promise: it outlasts a killed server, a full disk and the loss of the course's folder.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { Course, program, tarOf, until } from "./support/course.mjs";
import { Gate, TinyCourse, reasoned, worth } from "./support/tiny_course.mjs";
import { Visitor } from "./support/visitor.mjs";

const SUBMISSIONS = "/api/assignments/sums/submissions";

async function assertKept(course, sent) {
  for (const { receipt, archive } of sent)
    assert.ok((await course.call("t1", "GET", `/api/submissions/${receipt.id}/archive`)).bytes.equals(archive));
}

test("after kill -9, each receipt holds and the jobs that were running run again", async (t) => {
  const gate = new Gate(t);
  const assignments = [{ spec: "specs/twice" }, { spec: "specs/sums" }];
  const course = await TinyCourse.serve(t, { assignments }, gate.spec, ["--jobs", "1"]);
  const slow = await course.send("s01", "twice", gate.waiting("go"));
  const run = await course.startRun("s02", gate.waiting("go"));
  await until(async () => (await course.job("s02", run)).output.includes("waiting"));
  await until(async () => (await course.stateOf(slow)) === "running");

  const sent = [];
  const uploads = ["s03", "s04", "s05", "s06", "s07", "s08"].map((id) => {
    course.token(id);
    return [id, tarOf({ ...worth(6), "data.bin": randomBytes(100_000) })];
  });
  await Promise.allSettled(
    uploads.map(async ([id, archive]) => {
      if (sent.push({ receipt: await course.json(id, "POST", SUBMISSIONS, archive), archive }) === 3)
        await course.stop("SIGKILL");
    }),
  );
  assert.equal(course.server.signalCode, "SIGKILL");

  await course.start();
  gate.open("go");
  await assertKept(course, sent);
  assert.equal(await course.decidedMark("s01", "twice"), "10");
  assert.match((await course.endedJob("s02", run)).output, /42/);
  for (const { receipt } of sent) assert.equal(await course.decidedMark(receipt.student, "sums"), "6");
});

test("on a full disk hand-ins are refused, earlier ones hold, and the server goes on once there is room", async (t) => {
  const course = await TinyCourse.serve(t, { assignments: [{ spec: "specs/sums" }] });
  for (const id of ["s01", "s02", "t1"]) course.token(id);
  const limitFiles = (bytes) => execFileSync("prlimit", ["--pid", String(course.server.pid), `--fsize=${bytes}:`]);
  limitFiles(1_500_000);

  const tooLarge = await course.call("s02", "POST", SUBMISSIONS, tarOf({ "data.bin": randomBytes(1_600_000) }));
  assert.equal(tooLarge.status, 507);
  const sent = [];
  for (;;) {
    const archive = tarOf({ ...worth(4), "data.bin": randomBytes(300_000) });
    const { status, json } = await course.call("s01", "POST", SUBMISSIONS, archive);
    if (status !== 201) {
      assert.equal(status, 503);
      assert.match(json.error, /nothing was stored/);
      break;
    }
    sent.push({ receipt: json, archive });
  }
  assert.ok(sent.length > 0);
  await assertKept(course, sent);

  limitFiles("unlimited");
  assert.deepEqual(
    await course.json("t1", "GET", SUBMISSIONS),
    sent.map(({ receipt }) => receipt),
  );
  await course.handIn("s02", "sums", worth(10));
  assert.deepEqual([await course.decidedMark("s01", "sums"), await course.mark("s02", "sums")], ["4", "10"]);
});

test("a back-up that is made while students hand in restores the course elsewhere", async (t) => {
  const course = await TinyCourse.serve(t, { assignments: [{ spec: "specs/sums" }, { spec: "specs/essay" }] });
  const decided = await course.handIn("s01", "essay", reasoned("It adds up."));
  await course.decide("essay", { student: "s01", question: "1b", credits: 3 });
  await course.publish("essay");
  await course.save("s01", "sums", { "draft.txt": "Half a thought" });
  const archive = tarOf(worth(6));
  const send = (id) => course.json(id, "POST", SUBMISSIONS, archive);
  const before = await Promise.all(["s02", "s03"].map(send));

  const restored = new Course({});
  t.after(() => restored.remove());
  await Promise.all([
    promisify(execFile)(program, ["backup", course.folder, restored.folder]),
    ...["s04", "s05"].map(send),
  ]);
  assert.throws(() => course.command("backup", restored.folder), /new folder/);
  assert.throws(() => course.command("backup", join(course.folder, "copy")), /outside the course/);
  const token = course.token("s01");
  await course.remove();
  await restored.start();

  const asStudent = (path) => fetch(restored.origin + path, { headers: { Authorization: `Bearer ${token}` } });
  assert.equal((await (await asStudent(`/api/submissions/${decided.id}`)).json()).mark, 9);
  assert.match(await (await asStudent("/api/assignments/sums/files")).text(), /draft\.txt/);
  await assertKept(
    restored,
    before.map((receipt) => ({ receipt, archive })),
  );
  for (const { student } of (await restored.call("t1", "GET", SUBMISSIONS)).json)
    await until(async () => (await restored.grades("t1"))[student].sums === "6", 60);
  const instructor = await Visitor.signIn(restored, "t1");
  assert.match(
    await instructor.page(`/staff/essay/work/${await instructor.aliasOf("essay", "s01")}/file?path=answers.yaml`),
    /It adds up/,
  );
  assert.match(await instructor.page("/staff/essay/spec"), /All marks follow the spec/);
});
