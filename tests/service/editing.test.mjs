// The student's pages lose no text, take files in and out, and show a job as it goes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { audit, button, follow, leave, openBrowser, submit, visit, words } from "./support/browser.mjs";
import { doJob, editorText, field, openFile, replaceText, saved, verdict } from "./support/student.mjs";
import { Gate, programOf, TinyCourse } from "./support/tiny_course.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";

const OPTIONS = ["--jobs", "1"];

const FORMS = {
  "specs/forms/assignment.yaml": `format: 1
name: forms
title: Forms
parts:
  - id: 1
    title: On paper
    credits: 4
    questions:
      - {id: 1a, title: The time, credits: 1, unit: ms, key: 3 ms}
      - {id: 1b, title: The size, credits: 1, unit: kB, key: 5 kB}
      - {id: 1c, title: The limits, credits: 1, kind: choice, options: {m: Memory, l: Latency, a: Arithmetic}, key: [m, l]}
      - {id: 1d, title: The rows, credits: 1, kind: table, key: [[1, 2], [3, 4]]}
`,
  "specs/forms/handout/README.md": `# Forms

The time is $t = \\frac{a * b * c}{w}$, and it costs $5 or $6. ${MARKUP}

| | Rate |
|---|--:|
| DRAM | 900 GB/s |
`,
};

/** Drops what lies at these paths, as a file manager would. */
async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 500,
      y: 400,
      data: { items: [], files, dragOperationsMask: 1 },
    });
}

const fileNames = (page) => page.locator("#file-list button").allInnerTexts();
const shows = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();

test("a student's pages", async (context) => {
  const gate = new Gate(context);
  const course = await TinyCourse.serve(
    context,
    { assignments: [{ spec: "specs/twice" }, { spec: "specs/forms" }] },
    { ...gate.spec, ...FORMS, "specs/twice/template/twice.cpp": "// Begin here." },
    OPTIONS,
  );
  const page = await (await openBrowser(context)).person();
  const code = `${course.origin}/a/twice/code`;
  const form = `${course.origin}/a/forms/answers`;
  const onServer = () => course.saved("s01", "twice", "twice.cpp");
  const secondTab = async (address) => {
    const tab = await page.context().newPage();
    await visit(tab, address);
    return tab;
  };
  await visit(page, course.link("s01"));
  await audit(page);

  await context.test("a handout has its formulas and tables", async () => {
    await follow(page, "Forms");
    assert.equal(await page.locator("math mfrac").textContent(), "a∗b∗cw");
    assert.match(await words(page, ".prose"), /it costs \$5 or \$6\./);
    assert.deepEqual(await page.locator(".prose tbody td").allTextContents(), ["DRAM", "900 GB/s"]);
    assert.equal(await page.locator(".prose img").count(), 0);
    await audit(page);
  });

  await context.test("the form keeps what was typed and ticked just before a reload", async () => {
    await follow(page, "Answers");
    await page.getByLabel("None of these").check();
    await page.getByLabel("Memory").check();
    await page.getByLabel("Latency").check();
    await field(page, "1d").fill("1, 2\n3, 4");
    await field(page, "1a").fill("0,003 s");
    await leave(page, () => page.reload());
    await shows(page, '[data-field="1a"] small', "Read as 3 ms");
    assert.equal(await field(page, "1d").inputValue(), "1, 2\n3, 4");
    assert.deepEqual(await page.locator("label:has(:checked)").allInnerTexts(), ["Memory", "Latency"]);
    await audit(page);
  });

  await context.test("two tabs of the form keep each other's answers", async () => {
    const other = await secondTab(form);
    await field(other, "1b").fill("5 kB");
    await saved(other);
    await other.close();
    await field(page, "1a").fill("3 ms");
    await saved(page);
    assert.equal(await field(page, "1b").inputValue(), "5 kB");
    assert.match(await course.saved("s01", "forms", "answers.yaml"), /1a: 3 ms\n[^]*1b: 5 kB\n/);
  });

  await context.test("the editor keeps what was typed just before a reload", async () => {
    await visit(page, code);
    assert.equal(await editorText(page), "// Begin here.");
    await replaceText(page, "// Typed before a reload.");
    await leave(page, () => page.reload());
    assert.equal(await editorText(page), "// Typed before a reload.");
    assert.equal(await onServer(), "// Typed before a reload.");
  });

  await context.test("of two tabs' texts, one is chosen and the other can be restored", async () => {
    const other = await secondTab(code);
    await replaceText(other, "// The second tab's.");
    await saved(other);
    await other.close();
    await replaceText(page, "// The first tab's, longer.");
    await button(page, "Keep the text typed here").waitFor();
    assert.equal(await onServer(), "// The second tab's.");
    await button(page, "Keep the text typed here").click();
    await saved(page);
    assert.equal(await onServer(), "// The first tab's, longer.");
    await button(page, "History").click();
    await page.getByLabel(", 20 bytes").check();
    await audit(page);
    await button(page, "Restore").click();
    await shows(page, ".cm-line", "// The second tab's.");
    assert.equal(await onServer(), "// The second tab's.");
  });

  await context.test("text waits while the server is away, even that of a tab which is closed", async () => {
    const other = await secondTab(form);
    await course.stop();
    await field(other, "1b").fill("6 kB");
    await replaceText(page, "// Typed while it was away.");
    for (const tab of [page, other]) await shows(tab, "#saving", "Your text is kept in this browser.");
    await other.close();
    await course.start(OPTIONS);
    await saved(page);
    assert.equal(await onServer(), "// Typed while it was away.");
    await visit(page, form);
    assert.equal(await field(page, "1b").inputValue(), "6 kB");
    assert.match(await course.saved("s01", "forms", "answers.yaml"), /1b: 6 kB\n/);
  });

  await context.test("files, a folder and a zip are dropped in, and all is downloaded", async () => {
    const desk = (path) => join(course.folder, "desk", path);
    course.write({
      "desk/notes.txt": "Notes",
      [`desk/${MARKUP}.txt`]: MARKUP,
      "desk/mine/lib/deep.hpp": "// Deep",
      "desk/mine/.DS_Store": "",
      "desk/zipped.txt": "Zipped",
    });
    execFileSync("cmake", ["-E", "tar", "cf", "work.zip", "--format=zip", "zipped.txt"], { cwd: desk("") });
    await visit(page, code);
    for (const [paths, name] of [
      [["notes.txt", `${MARKUP}.txt`], "notes.txt"],
      [["mine"], "lib/deep.hpp"],
      [["work.zip"], "zipped.txt"],
    ]) {
      await drop(page, ...paths.map(desk));
      await button(page, name).waitFor();
    }
    assert.equal(await verdict(page), "Upload: 1 file added");
    const names = [`${MARKUP}.txt`, "lib/deep.hpp", "notes.txt", "twice.cpp", "zipped.txt"];
    assert.deepEqual(await fileNames(page), names);
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download all").click()]);
    course.write({ "desk/back/work.zip": readFileSync(await download.path()) });
    execFileSync("cmake", ["-E", "tar", "xf", "work.zip"], { cwd: desk("back") });
    assert.deepEqual(
      names.map((name) => course.read(`desk/back/${name}`)),
      [MARKUP, "// Deep", "Notes", "// Typed while it was away.", "Zipped"],
    );
  });

  await context.test("a file is renamed, removed and brought back", async () => {
    await openFile(page, "notes.txt");
    await button(page, "Rename").click();
    await page.getByLabel("Name, such as").fill("ideas.txt");
    await page.keyboard.press("Enter");
    await page.getByRole("textbox", { name: "ideas.txt" }).waitFor();
    await button(page, "Remove").click();
    await button(page.getByRole("dialog"), "Remove").click();
    await button(page, "ideas.txt").waitFor({ state: "detached" });
    assert.doesNotMatch(await words(page, "#file-list"), /notes/);
    await button(page, "History").click();
    await page.getByRole("radio", { name: "ideas.txt" }).check();
    await button(page, "Restore").click();
    await page.getByRole("textbox", { name: "ideas.txt" }).waitFor();
    assert.equal(await editorText(page), "Notes");
  });

  await context.test("a compiler's error stands on its line", async () => {
    await openFile(page, "twice.cpp");
    await replaceText(page, "int main() {\n  return unknown;\n}");
    await doJob(page, "Run");
    assert.equal(await words(page, ".cm-line:has(.cm-lintRange-error)"), "return unknown;");
    await audit(page);
  });

  await context.test("a run waits its turn, shows what printf prints at once, and is cancelled", async () => {
    await course.startRun("s02", gate.waiting("turn"));
    // It prints without a flush, and then works until it is ended.
    const endless = programOf(`alarm(90); printf("%s\\n", "${MARKUP}"); for (;;) { getppid(); usleep(100); }`);
    await replaceText(page, endless["twice.cpp"]);
    await page.keyboard.press("Control+Enter");
    await shows(page, "#job-state", "waiting, at place 1 in the queue");
    gate.open("turn");
    await shows(page, "#output", MARKUP);
    await leave(page, () => page.reload());
    await shows(page, "#output", MARKUP);
    await button(page, "Cancel").click();
    assert.equal(await verdict(page), "Run: cancelled");
    assert.equal(await page.locator("main img").count(), 0);
  });

  await context.test("what was typed last is handed in, and a receipt's files can be copied back", async () => {
    await replaceText(page, "// Handed in.");
    await follow(page, "Hand in");
    await shows(page, "main", `${MARKUP}.txt`);
    await audit(page);
    await submit(page, "Hand in");
    await page.locator(".report").waitFor();
    await course.save("s01", "twice", { "twice.cpp": "// Spoilt." });
    await follow(page, "Copy it into my files");
    await button(page, "Copy").click();
    await shows(page, ".cm-line", "// Handed in.");
  });
});
