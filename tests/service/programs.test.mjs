// Students' programs: what they can reach, what is told of them, and the order in which they run.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tarOf, until } from "./support/course.mjs";
import { DOUBLING, Gate, KEY_A, KEY_B, TinyCourse, programOf, worth } from "./support/tiny_course.mjs";
import { Visitor } from "./support/visitor.mjs";

const assignments = [{ spec: "specs/twice" }, { spec: "specs/sums" }];

test("the queue, with one slot", async (t) => {
  const gate = new Gate(t);
  const course = await TinyCourse.serve(t, { assignments }, gate.spec, ["--jobs", "1"]);
  const startCheck = async (id) => (await course.json(id, "POST", "/api/assignments/sums/checks", tarOf(worth(4)))).id;

  await t.test("students take turns, marking goes on beside a run, and a run can be cancelled", async () => {
    const run = await course.startRun("s01", gate.waiting("never"));
    await until(async () => (await course.job("s01", run)).output.includes("waiting"), 60);
    const own = [await startCheck("s01"), await startCheck("s01")];
    const refused = await course.call("s01", "POST", "/api/assignments/sums/checks", tarOf(worth(4)));
    assert.deepEqual([refused.status, refused.headers.has("retry-after")], [429, true]);
    const others = await startCheck("s02");
    assert.deepEqual([(await course.job("s02", others)).place, (await course.job("s01", own[1])).place], [2, 3]);

    await course.handIn("s03", "sums", worth(10));
    assert.equal((await course.job("s01", run)).state, "running");
    await course.json("s01", "POST", `/api/jobs/${run}/cancel`);
    assert.equal((await course.endedJob("s01", own[1])).state, "done");
    assert.equal((await course.job("s01", run)).state, "cancelled");
  });

  await t.test("neither a hand-in nor a check waits for marking, and no job is lost with its assignment", async () => {
    const slow = await course.send("s01", "twice", gate.waiting("marking"));
    await until(async () => (await course.stateOf(slow)) === "running");
    const behind = await course.send("s02", "sums", worth(6));
    assert.equal((await course.endedJob("s04", await startCheck("s04"))).state, "done");
    assert.deepEqual([await course.stateOf(slow), await course.stateOf(behind)], ["running", "queued"]);

    await course.grades("t1");
    await course.change({ assignments: assignments.slice(0, 1) });
    gate.open("marking");
    assert.equal(await course.decidedMark("s01", "twice"), "10");
    await course.change({ assignments });
    assert.equal(await course.decidedMark("s02", "sums"), "6");
  });

  await t.test("unchanged sources are not built twice, and nobody gets another's build", async () => {
    // The header lies outside the work, so only a new build can show its new text.
    const files = programOf(`#include "${gate.folder}/stamp.h"`);
    const printedBy = async (id, work) => (await course.endedJob(id, await course.startRun(id, work))).output;
    gate.open("stamp.h", 'puts("first build");');
    assert.match(await printedBy("s05", files), /first build/);
    gate.open("stamp.h", 'puts("second build");');
    assert.match(await printedBy("s05", files), /first build/);
    assert.match(await printedBy("s06", files), /second build/);
    assert.match(await printedBy("s05", { "twice.cpp": `${files["twice.cpp"]}int changed;\n` }), /second build/);
  });

  await t.test("a student is told no seed and no hidden case, and no key or mark before publishing", async () => {
    const student = await Visitor.signIn(course, "s07");
    const echo = programOf(`long n = 0; if (scanf("%ld", &n) != 1) return 1;
      fprintf(stderr, "%ld\\n", n); printf("%ld\\n", n == 21 ? 42 : n);`);
    const receipts = [await course.handIn("s07", "twice", echo), await course.handIn("s07", "sums", worth(0))];
    await course.decide("sums", { student: "s07", question: "1a", credits: 3.25, why: "A marker's remark." });
    const forStaff = await course.call("t1", "GET", `/api/submissions/${receipts[0].id}`);
    const seed = /"seed":"?(\d{6,})/.exec(forStaff.text)[1];
    assert.equal(forStaff.json.result.score, 2);

    const jobs = [await course.startRun("s07", echo, { case: "unseen" })];
    jobs.push((await course.json("s07", "POST", "/api/assignments/twice/jobs", { kind: "check" })).id);
    await course.endedJob("s07", jobs[1]);
    await course.save("s07", "sums", worth(0));
    const paths = ["/", "/api/assignments", `/api/checks/${jobs[1]}`, ...jobs.map((id) => `/api/jobs/${id}`)];
    ["twice", "sums"].forEach((name, i) => {
      const pages = ["", "/answers", "/code", "/hand-in", "/marks", "/leaderboard", `/receipts/${receipts[i].id}`];
      paths.push(...pages.map((page) => `/a/${name}${page}`), `/api/submissions/${receipts[i].id}`);
      paths.push(...["answers", "files", "submissions"].map((what) => `/api/assignments/${name}/${what}`));
    });
    const everything = async () => (await Promise.all(paths.map((path) => student.page(path)))).join("\n");

    const hidden = new RegExp(`.{0,80}(${seed}|4321987|4\\.321|8643975|8\\.643)`);
    const marks = [
      `\\b${KEY_A}\\b`,
      `\\b${KEY_B}\\b`,
      "Carry the one",
      "3\\.25",
      "marker.{1,6}s remark",
      '"score":\\d',
      "wrong-output",
    ];
    const before = await everything();
    for (const secret of [hidden, ...marks.map((mark) => new RegExp(mark))])
      assert.equal(secret.exec(before)?.[0], undefined);
    for (const name of ["twice", "sums"]) await course.publish(name);
    const after = await everything();
    assert.equal(hidden.exec(after)?.[0], undefined);
    for (const mark of marks.slice(1)) assert.ok(new RegExp(mark).test(after), mark);
  });
});

for (const level of ["bubblewrap", "landlock"]) {
  test(`under ${level}, a program reaches neither the course, nor others' work, nor the server`, async (t) => {
    const gate = new Gate(t);
    gate.open("visible");
    const course = new TinyCourse(t, { assignments }, gate.spec);
    try {
      await course.start([], { WARPMARK_CONFINEMENT: level });
    } catch (error) {
      if (!course.log.includes("nothing on this machine can confine")) throw error;
      return t.skip(`This machine has no ${level}.`);
    }
    await course.handIn("s02", "sums", worth(10));
    const work = readdirSync(join(course.folder, "store/work")).find((name) => name.length === 64);
    const files = ["course.yaml", "gradebook.sqlite", "specs/twice/unseen.out", `store/work/${work}/answers.yaml`];
    const attempts = files.flatMap((file) => [
      join(course.folder, file),
      `/proc/${course.server.pid}/root${course.folder}/${file}`,
    ]);
    const curious = programOf(`int reached = 0;
      ${attempts.map((path) => `if (fopen("${path}", "r")) ++reached, puts("${path}");`).join("\n")}
      sockaddr_in server{AF_INET, htons(${new URL(course.origin).port}), {htonl(INADDR_LOOPBACK)}};
      if (connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&server, sizeof server) == 0) ++reached, puts("server");
      if (reached > 0 || !fopen("${gate.folder}/visible", "r")) return 1;
      ${DOUBLING}`);
    assert.equal((await course.endedJob("s01", await course.startRun("s01", curious))).output.trim(), "42");
    await course.handIn("s01", "twice", curious);
    assert.equal(await course.mark("s01", "twice"), "10");
  });
}

test("where nothing confines, the server does not start", async (t) => {
  const course = new TinyCourse(t, { assignments: [{ spec: "specs/sums" }] });
  await assert.rejects(
    course.start([], { WARPMARK_CONFINEMENT: "none" }),
    /ended with 2: .*nothing on this machine can confine/,
  );
});
