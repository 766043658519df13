// A student's files, the answers form and variants.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { program, source, sourceText, tarOf } from "./support/course.mjs";
import { KEY_A, TinyCourse } from "./support/tiny_course.mjs";
import { Visitor } from "./support/visitor.mjs";

const BUNDLED = readdirSync(source("specs")).filter((name) => existsSync(source(`specs/${name}/assignment.yaml`)));

const drawn = {
  "specs/drawn/assignment.yaml": `format: 1
name: drawn
title: Drawn
variants: {n: {default: 5, from: 1000000, to: 9000000}}
parts:
  - {id: 1, title: Doubling, credits: 10, questions: [{id: 1a, title: Twice n, credits: 10, exact: true, key: 2 * n}]}
`,
  "specs/drawn/handout/handout.md": "Your number is {{ n }}.\n",
  "specs/drawn/template/answers.yaml": "1a:\n",
};

const answer = (course, id, name, fields) => course.json(id, "POST", `/api/assignments/${name}/answers`, fields);

// These have a server to themselves, since other jobs would wait behind the making of their releases.
test("the bundled assignments", async (t) => {
  const course = await TinyCourse.serve(t, { assignments: BUNDLED.map((spec) => ({ spec })) }, {}, ["--jobs", "1"]);

  for (const name of BUNDLED) {
    await t.test(`the reference's answers to ${name} earn the same through the form as in their file`, async () => {
      const reference = sourceText(`reference/${name}/answers.yaml`);
      await course.save("s01", name, { "answers.yaml": reference });
      const read = Object.entries(await course.json("s01", "GET", `/api/assignments/${name}/answers`));
      const typed = await answer(course, "s02", name, Object.fromEntries(read.map(([id, { text }]) => [id, text])));
      assert.deepEqual(typed, Object.fromEntries(read));
      assert.deepEqual(
        read.filter(([, { clear }]) => !clear),
        [],
      );

      const data = readdirSync(source(`reference/${name}`)).filter((file) => file.endsWith(".csv"));
      course.write(
        Object.fromEntries(data.map((file) => [`${name}-work/${file}`, sourceText(`reference/${name}/${file}`)])),
      );
      // The reference answers the default variant, so `check` marks both files.
      const itemsOf = (answers) => {
        course.write({ [`${name}-work/answers.yaml`]: answers.replace(/^variant:.*$/m, "") });
        const { stdout } = spawnSync(program, ["check", name, join(course.folder, `${name}-work`), "--json", "-"], {
          encoding: "utf8",
        });
        return JSON.parse(stdout).parts.flatMap((part) =>
          part.items.map(({ id, status, score }) => ({ id, status, score })),
        );
      };
      const expected = itemsOf(reference);
      assert.ok(expected.filter((item) => item.status === "passed").length > 3);
      assert.deepEqual(itemsOf(await course.saved("s02", name, "answers.yaml")), expected);
    });
  }

  await t.test("answers that are saved at once are all kept", async () => {
    const path = "/api/assignments/gpus/answers";
    const ids = Object.keys(await course.json("s05", "GET", path)).slice(0, 12);
    await Promise.all(ids.map((id) => answer(course, "s05", "gpus", { [id]: "12" })));
    const fields = await course.json("s05", "GET", path);
    assert.deepEqual(
      ids.filter((id) => fields[id].text !== "12"),
      [],
    );
  });
});

test("a student's work", async (t) => {
  const assignments = ["sums", "essay", "drawn"].map((name) => ({ spec: `specs/${name}` }));
  const course = await TinyCourse.serve(t, { teams: { A: ["s03", "s04"] }, assignments }, drawn);

  await t.test("the form reads a right answer as it reads a wrong one", async () => {
    const shapeOf = async (value) =>
      JSON.stringify(await answer(course, "s01", "sums", { "1a": String(value) })).replaceAll(value, "N");
    assert.equal(await shapeOf(KEY_A), await shapeOf(KEY_A + 1));
    assert.equal((await answer(course, "s01", "sums", { "1a": "3 s" }))["1a"].clear, false);
  });

  await t.test("whatever is typed comes back, and stays in its own field", async () => {
    const texts = [
      "# of **threads**",
      "one\n\n1a: 5\n- two",
      '"quoted',
      "| a | b |",
      "a \\ b: ü ≤ {x}",
      "[1, 2",
      "> 5 # or so",
    ];
    for (const text of texts) {
      await answer(course, "s01", "essay", { "1a": "7", "1b.why": text });
      const fields = await answer(course, "s01", "essay", { "1a": "8" });
      assert.deepEqual([fields["1a"].text, fields["1b.why"].text], ["8", text]);
    }
  });

  await t.test("the form leaves a huge file as it is, and never makes one", async () => {
    const post = (why) => course.call("s08", "POST", "/api/assignments/essay/answers", { "1b.why": why });
    assert.equal((await post("word ".repeat(20_000))).status, 413);
    const huge = "k: v\n".repeat(5000);
    await course.save("s08", "essay", { "answers.yaml": huge });
    assert.equal((await post("Short.")).status, 413);
    assert.equal(await course.saved("s08", "essay", "answers.yaml"), huge);
  });

  await t.test("of two tabs' texts neither is lost", async () => {
    const put = (tab, base, text) =>
      course.call("s06", "PUT", `/api/assignments/sums/files?path=a.txt&tab=${tab}&base=${base}`, text);
    const { version } = (await put("left", 0, "start")).json;
    assert.equal((await put("left", version, "left's text")).status, 200);
    assert.equal((await put("right", version, "right's text")).status, 409);
    assert.equal(await course.saved("s06", "sums", "a.txt"), "left's text");
    const { history } = await course.json("s06", "GET", "/api/assignments/sums/files");
    assert.equal(
      (await course.call("s06", "GET", `/api/assignments/sums/versions/${history[0].version}`)).text,
      "right's text",
    );
  });

  await t.test("odd names and too much are refused", async () => {
    const put = async (path, content = "x") =>
      (await course.call("s06", "PUT", `/api/assignments/sums/files?path=${encodeURIComponent(path)}`, content)).status;
    for (const path of ["", "../up", "/root", "a//b", "a\\b", "line\nbreak", "a.txt/below"])
      assert.equal(await put(path), 400, path);
    assert.deepEqual(
      [await put("one.bin", Buffer.alloc(9 << 20)), await put("two.bin", Buffer.alloc(9 << 20))],
      [200, 413],
    );
  });

  await t.test("an archive is unpacked into the files, unless it holds too much", async () => {
    const upload = async (files) =>
      (
        await course.endedJob(
          "s07",
          (await course.json("s07", "POST", "/api/assignments/sums/uploads", tarOf(files))).id,
        )
      ).report;
    await upload({ "answers.yaml": "1a: 5\n", "src/b.txt": "below" });
    assert.equal(await course.saved("s07", "sums", "src/b.txt"), "below");
    assert.equal(
      (await upload({ "answers.yaml": "1a: 6\n", "zeros.bin": Buffer.alloc(17 << 20) })).verdict,
      "nothing was added",
    );
    assert.equal(await course.saved("s07", "sums", "answers.yaml"), "1a: 5\n");
  });

  await t.test("each student or team is marked by the numbers in their own handout", async () => {
    const numbers = {};
    for (const id of ["s01", "s02", "s03", "s04"]) {
      const student = await Visitor.signIn(course, id);
      numbers[id] = Number(/Your number is ([\d.e+]+)\./.exec(await student.page("/a/drawn"))[1]);
      await answer(course, id, "drawn", { "1a": String(2 * numbers[id === "s02" ? "s01" : id]) });
      if (id !== "s04") await student.post("/a/drawn/hand-in", {});
    }
    assert.equal(new Set(Object.values(numbers)).size, 3);
    for (const [id, mark] of Object.entries({ s01: "10", s02: "0", s04: "10" }))
      assert.equal(await course.decidedMark(id, "drawn"), mark, id);

    await course.change({ teams: "none" });
    assert.equal(await course.decidedMark("s04", "drawn"), "10");
  });
});
