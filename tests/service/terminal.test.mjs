// A student logs in and hands in from a terminal.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Course, inHours, program, tarOf } from "./support/course.mjs";
import { TinyCourse, worth } from "./support/tiny_course.mjs";

test("login and submit", async (t) => {
  const late = { spec: "specs/sums", name: "late", due: inHours(-2), late: { penalty: 3 } };
  const course = await TinyCourse.serve(t, { assignments: [{ spec: "specs/sums" }, late] });
  const home = new Course({ "work/answers.yaml": worth(10)["answers.yaml"], "half/answers.yaml": "1a: 5\n" });
  t.after(() => home.remove());

  function expect(words, status, said) {
    const env = { PATH: process.env.PATH, HOME: home.folder };
    const ended = spawnSync(program, words, { env, cwd: join(home.folder, "work"), encoding: "utf8" });
    assert.match(ended.stdout + ended.stderr, said);
    assert.equal(ended.status, status);
    return ended.stdout;
  }
  const receipts = () => course.json("t1", "GET", "/api/assignments/sums/submissions");
  const link = course.link("s01");

  await t.test("only a whole link logs in, and only its user can read the token", () => {
    expect(["submit", "sums"], 2, /not logged in/);
    expect(["login", link.slice(0, -1)], 2, /incomplete, or has been withdrawn/);
    expect(["login", course.origin], 2, /whole personal link/);
    expect(["login", link], 0, /sums {2}Sums/);
    assert.equal(statSync(join(home.folder, ".config/warpmark/login.json")).mode & 0o77, 0);
  });

  await t.test("a check hands nothing in", async () => {
    expect(["submit", "sums", "../half", "--check"], 1, /1b/);
    expect(["submit", "nothing"], 2, /no open assignment 'nothing'/);
    assert.deepEqual(await receipts(), []);
  });

  await t.test("a folder or an archive gets its receipt, and lateness is told", async () => {
    const printed = expect(["submit", "sums"], 0, /Handed in/);
    assert.ok(printed.includes((await receipts())[0].sha256));
    writeFileSync(join(home.folder, "work.tgz"), tarOf(worth(4)));
    expect(["submit", "late", "../work.tgz", "--yes"], 0, /costs 3 credits/);
    assert.deepEqual([await course.decidedMark("s01", "sums"), await course.decidedMark("s01", "late")], ["10", "1"]);
  });

  await t.test("a withdrawn log-in and an absent server are told apart", async () => {
    course.command("invite", "--withdraw", "s01");
    expect(["submit", "sums"], 2, /warpmark login/);
    expect(["login", course.origin, course.token("s02")], 0, /Logged in/);
    await course.stop();
    expect(["submit", "sums"], 3, /127\.0\.0\.1/);
  });
});
