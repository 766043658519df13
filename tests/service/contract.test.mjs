// The API that other programs rely on, and its limits.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { test } from "node:test";
import { inHours, tarOf, until } from "./support/course.mjs";
import { TinyCourse, reasoned, worth } from "./support/tiny_course.mjs";

const MiB = 1 << 20;
const SUBMISSIONS = "/api/assignments/sums/submissions";

function assertRefusal(reply, status) {
  assert.equal(reply.status, status, reply.text);
  assert.deepEqual(Object.keys(reply.json), ["error"]);
  assert.match(reply.json.error, /\w \w.*\.$/);
}

test("the API", async (t) => {
  const course = new TinyCourse(t, {
    assignments: [
      { spec: "specs/sums" },
      { spec: "specs/essay", name: "sheet2" },
      { spec: "specs/sums", name: "future", opens: inHours(5) },
    ],
  });
  course.token("s01");
  await course.start();

  await t.test("only /healthz needs no token, and a token may be older than the server", async () => {
    assert.equal((await course.call(null, "GET", "/healthz")).status, 200);
    assertRefusal(await course.call(null, "GET", SUBMISSIONS), 401);
    assertRefusal(await course.call(null, "GET", "/api/nothing"), 401);
    assertRefusal(await course.call("s01", "GET", "/api/nothing"), 404);
    assert.deepEqual(await course.json("s01", "GET", SUBMISSIONS), []);
    assert.throws(() => course.command("token", "nobody"), /nobody in this course/);
  });

  await t.test("invite prints a link for each person", () => {
    const lines = course.command("invite").split(/\r?\n/);
    assert.equal(lines.shift(), "id,link");
    assert.equal(lines.length, 11);
    for (const line of lines) assert.match(line, new RegExp(`^[st]\\d+,${course.origin}/join/[0-9a-f]{64}$`));
  });

  await t.test("a tar and a zip each get a receipt, and come back as they were sent", async () => {
    await course.save("s02", "sums", worth(4));
    const zip = (await course.call("s02", "GET", "/api/assignments/sums/work.zip")).bytes;
    const plainTar = execFileSync("gzip", ["-d"], { input: tarOf(worth(10)) });
    for (const [id, archive, mark] of [
      ["s01", plainTar, "10"],
      ["s02", zip, "4"],
    ]) {
      const before = Date.now() - 1000;
      const { status, json: receipt } = await course.call(id, "POST", SUBMISSIONS, archive);
      assert.equal(status, 201);
      assert.equal(receipt.sha256, createHash("sha256").update(archive).digest("hex"));
      assert.ok(before <= Date.parse(receipt.received) && Date.parse(receipt.received) <= Date.now());
      assert.deepEqual((await course.call(id, "GET", `/api/submissions/${receipt.id}/archive`)).bytes, archive);
      assert.deepEqual(await course.json(id, "GET", SUBMISSIONS), [receipt]);
      assert.equal(await course.decidedMark(id, "sums"), mark);
    }
    assert.deepEqual(
      (await course.json("t2", "GET", SUBMISSIONS)).map((each) => each.student),
      ["s01", "s02"],
    );
  });

  await t.test("the staff see the marks in a result, and a student does after publishing", async () => {
    const [{ id }] = await course.json("s02", "GET", SUBMISSIONS);
    assert.equal((await course.json("t2", "GET", `/api/submissions/${id}`)).result.score, 4);
    const before = await course.json("s02", "GET", `/api/submissions/${id}`);
    assert.deepEqual([before.state, before.mark, before.result.score ?? null], ["done", undefined, null]);
    assert.deepEqual(await course.publish("sums"), { published: 2, undecided: 0 });
    const after = await course.json("s02", "GET", `/api/submissions/${id}`);
    assert.deepEqual([after.mark, after.result.score], [4, 4]);
  });

  await t.test("a check hands nothing in", async () => {
    const reply = await course.call(
      "s03",
      "POST",
      "/api/assignments/sums/checks",
      tarOf({ "answers.yaml": "1a: 5\n" }),
    );
    assert.equal(reply.status, 202);
    await course.endedJob("s03", reply.json.id);
    const check = await course.json("s03", "GET", `/api/checks/${reply.json.id}`);
    assert.deepEqual([check.state, check.result.status], ["done", "failed"]);
    assert.match(check.text, /1b/);
    assert.deepEqual(await course.json("s03", "GET", SUBMISSIONS), []);
  });

  await t.test("an undecided mark is empty until its review is decided", async () => {
    await course.handIn("s01", "sheet2", reasoned("It adds up."));
    const reviews = await course.json("t2", "GET", "/api/assignments/sheet2/reviews");
    assert.deepEqual(
      reviews.map(({ student, question }) => [student, question]),
      [["s01", "1/1b"]],
    );
    const row = { id: "s01", name: "Student 1", sums: "10", sheet2: "", future: "", total: "" };
    assert.deepEqual((await course.grades("t2")).s01, row);
    assert.equal((await course.decide("sheet2", { ...reviews[0], credits: 2.5 })).status, 201);
    assert.deepEqual((await course.grades("t2")).s01, { ...row, sheet2: "8.5", total: "18.5" });
    assert.deepEqual(await course.json("t2", "GET", "/api/assignments/sheet2/reviews"), []);
  });

  await t.test("an assignment that has not opened exists only for the staff", async () => {
    const names = async (id) => (await course.json(id, "GET", "/api/assignments")).map((each) => each.name);
    assert.deepEqual(await names("s01"), ["sums", "sheet2"]);
    assert.deepEqual(await names("t2"), ["sums", "sheet2", "future"]);
    assertRefusal(await course.call("s01", "POST", "/api/assignments/future/submissions", tarOf(worth(10))), 404);
  });

  await t.test("a body that is no archive is refused, and a damaged archive earns no silent zero", async () => {
    for (const body of ["", "1a: 5\n"]) assertRefusal(await course.call("s04", "POST", SUBMISSIONS, body), 400);
    const cut = tarOf({ "data.bin": randomBytes(9000), ...worth(10) }).subarray(0, 60);
    const receipt = await course.json("s04", "POST", "/api/assignments/sheet2/submissions", cut);
    await until(async () => (await course.stateOf(receipt)) === "done");
    assert.equal(await course.mark("s04", "sheet2"), "");
    assert.match((await course.call("t2", "GET", "/api/assignments/sheet2/reviews")).text, /s04/);
  });

  await t.test("a hand-in that is too large is refused before its body is sent", async () => {
    const headers = { Authorization: `Bearer ${course.token("s05")}`, "Content-Length": 16 * MiB + 1 };
    const upload = request(course.origin + SUBMISSIONS, { method: "POST", headers });
    upload.flushHeaders();
    const [response] = await once(upload, "response");
    assert.equal(response.statusCode, 413);
    upload.destroy();
  });

  await t.test("a client that sends it all the same, whole or in chunks, reads the refusal", async () => {
    const large = Buffer.concat([tarOf(worth(10)), Buffer.alloc(16 * MiB)]);
    assertRefusal(await course.call("s05", "POST", SUBMISSIONS, large), 413);
    const headers = { Authorization: `Bearer ${course.token("s05")}` };
    const body = new Blob([large]).stream();
    const chunked = await fetch(course.origin + SUBMISSIONS, { method: "POST", headers, body, duplex: "half" });
    assert.equal(chunked.status, 413);
    assert.deepEqual(await course.json("s05", "GET", SUBMISSIONS), []);
  });

  await t.test("one student's flood of hand-ins is refused, and another's hand-in is not", async () => {
    const reply = await until(async () => {
      const burst = await Promise.all(Array.from({ length: 16 }, () => course.call("s06", "POST", SUBMISSIONS, "x")));
      return burst.find((each) => each.status !== 400);
    }, 30);
    assertRefusal(reply, 429);
    assert.match(reply.headers.get("retry-after"), /^[1-9]\d*$/);
    await course.send("s07", "sums", worth(10));
    await course.json("s06", "GET", SUBMISSIONS);
  });

  await t.test("a course file with an error leaves the earlier settings in force", async () => {
    course.token("s08");
    course.replace("course.yaml", "format: 1\ntitle: Half written\nlate_days: many\n");
    await until(() => /earlier settings stay in force: .*course\.yaml:3/.test(course.log), 30);
    await course.handIn("s08", "sheet2", { "answers.yaml": "1a: 0\n" });
    assert.equal(await course.mark("s08", "sheet2"), "0");
  });

  await t.test("a second server on the folder does not start", () => {
    assert.throws(() => course.command("serve", "--listen", "127.0.0.1:0"), /being served already/);
  });
});
