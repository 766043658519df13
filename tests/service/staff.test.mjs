// The staff play a short term through their pages, until the marks arrive at the platform.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { audit, button, follow, leave, openBrowser, submit, visit, words } from "./support/browser.mjs";
import { Course, inHours, sourceText, until } from "./support/course.mjs";
import { Platform } from "./support/platform.mjs";
import { field, saved } from "./support/student.mjs";

// The key of 1a is wrong. Six times seven is asked for.
const SUMS = `format: 1
name: sums
title: Sums
parts:
  - id: 1
    title: Two sums
    credits: 10
    questions:
      - {id: 1a, title: Six sevens, credits: 4, exact: true, key: 43}
      - {id: 1b, title: Three fives, credits: 6, exact: true, key: 15}
`;

const ESSAY = `format: 1
name: essay
title: Essay
parts:
  - id: 1
    title: In words
    credits: 10
    checks:
      - {kind: manual, id: 1a, title: The reason, credits: 4}
      - {kind: manual, id: 1b, title: The report, credits: 6, files: [report.*]}
`;

// This page is filled with red.
const PDF = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 50] /Contents 4 0 R>> endobj
4 0 obj <</Length 24>> stream
1 0 0 rg 0 0 200 50 re f
endstream endobj
trailer <</Root 1 0 R>>
%%EOF
`;

const STUDENTS = ["s01", "s02", "s03", "s04"];
const minuteIn = (hours) => inHours(hours).replace(" ", "T");
const press = (page, key) => leave(page, () => page.keyboard.press(key));

async function fill(within, fields) {
  for (const [label, text] of Object.entries(fields))
    await within
      .getByLabel(new RegExp(`^\\s*${label}`))
      .first()
      .fill(text);
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText(name, { exact: true }).click()]);
  return readFileSync(await download.path(), "utf8");
}

test("a short term", async (context) => {
  const roles = { t1: "Instructor", ...Object.fromEntries(STUDENTS.map((id) => [id, "Learner"])) };
  const platform = await Platform.start(context, "moodle", roles);
  const course = await Course.serve(context, {
    "course.yaml": `format: 1\ntitle: Term\ntime_zone: UTC\nstaff: {t1: instructor}\n${platform.settings}`,
    "specs/sums/assignment.yaml": SUMS,
    "specs/essay/assignment.yaml": ESSAY,
  });
  const browser = await openBrowser(context);
  const [instructor, marker, student] = [await browser.person(), await browser.person(), await browser.person()];
  const go = (page, path) => visit(page, course.origin + path);
  const marks = async (name) => {
    const rows = await course.grades("t1");
    return STUDENTS.map((id) => rows[id][name]);
  };
  await visit(instructor, course.link("t1"));

  await context.test("the roster is loaded, and people get their links", async () => {
    await follow(instructor, "People");
    const buffer = Buffer.from(`id,name\n${STUDENTS.map((id) => `${id},Student ${id.slice(1)}\n`).join("")}`);
    await instructor.getByLabel("Roster").setInputFiles({ name: "roster.csv", mimeType: "text/csv", buffer });
    await submit(instructor, "Load it");
    await audit(instructor);
    await visit(student, /s03,(http\S+)/.exec(await downloaded(instructor, "Make and download links"))[1]);
    assert.match(await words(student, "header"), /Student 03/);
    await fill(instructor, { Id: "t2" });
    await instructor.getByLabel("Role").selectOption("marker");
    await submit(instructor, "Add");
    await submit(instructor, "Make a new link");
    await audit(instructor);
    await visit(marker, /http\S+/.exec(await words(instructor, ".notice"))[0]);
  });

  await context.test("two assignments get their dates, and a student an extension", async () => {
    await follow(instructor, "Settings");
    await audit(instructor);
    for (const name of ["sums", "essay"]) {
      await go(instructor, "/course/settings");
      await instructor.getByLabel(/^\s*Spec/).selectOption(`specs/${name}`);
      await fill(instructor, { Due: minuteIn(2) });
      await submit(instructor, "Add the assignment");
    }
    await audit(instructor);
    for (const id of ["s01", "s02"]) await course.handIn(id, "sums", { "answers.yaml": "1a: 42\n1b: 15\n" });
    await follow(instructor, "Sums");
    await follow(instructor, "Dates");
    await fill(instructor, { Due: minuteIn(-1), "Late penalty": "a lot" });
    await button(instructor, "Save").click();
    assert.match(await instructor.getByRole("alert").innerText(), /a lot/);
    await fill(instructor, { "Late penalty": "20 %" });
    await submit(instructor, "Save");
    for (const id of ["s01", "s02", "s04"]) {
      await fill(instructor, { "Student's id": id, "By, or until": "1 day" });
      await submit(instructor, "Give the extension");
    }
    await audit(instructor);
    assert.match(course.read("course.yaml"), /penalty: "?20 %[^]*s04: 1 day|s04: 1 day[^]*penalty: "?20 %/);
  });

  await context.test("a late student is told the cost beforehand", async () => {
    await course.handIn("s04", "sums", { "answers.yaml": "1a: 41\n1b: 15\n" });
    await go(student, "/a/sums/answers");
    await field(student, "1a").fill("42");
    await field(student, "1b").fill("15");
    await saved(student);
    await follow(student, "Go on to hand in");
    assert.match(await words(student, ".notice.bad"), /late/);
    await submit(student, "Hand in");
    await student.locator(".report").waitFor();
    assert.deepEqual(await marks("sums"), ["6", "6", "4", "6"]);
  });

  await context.test("a mended key moves marks only when it is applied", async () => {
    await follow(instructor, "Overview");
    await audit(instructor);
    await follow(instructor, "Spec");
    await instructor.locator("summary", { hasText: "assignment.yaml" }).click();
    await fill(instructor, { "The text of": SUMS.replace("key: 43", "key: 42") });
    await submit(instructor, "Save assignment.yaml");
    await button(instructor, "Apply the change").waitFor();
    assert.match(await words(instructor, "tbody"), /\(s01\) 6 10 .* \(s02\) 6 10 .* \(s03\) 4 8 /);
    assert.doesNotMatch(await words(instructor, "tbody"), /s04/);
    assert.deepEqual(await marks("sums"), ["6", "6", "4", "6"]);
    await audit(instructor);
    await submit(instructor, "Apply the change");
    assert.deepEqual(await marks("sums"), ["10", "10", "8", "6"]);
  });

  await context.test("a group is marked by keyboard, with hidden names and a rubric", async () => {
    for (const [id, reason, files] of [
      ["s01", "It waits for memory.", { "report.pdf": PDF }],
      ["s02", "It waits for memory.", { "report.svg": sourceText("reference/gpus/block_size.svg") }],
      ["s03", "It is slow.", { "sum.cpp": "int sum;\nint main() {}\n" }],
    ])
      await course.handIn(id, "essay", { "answers.yaml": `1a: ${reason}\n`, ...files });
    await go(marker, "/staff/essay/questions");
    await submit(marker, "Hide names");
    await audit(marker);
    await press(marker, "n");
    assert.equal(await words(marker, ".given"), "It waits for memory.");
    assert.doesNotMatch(await marker.content(), /Student 0|\bs0\d\b/);
    await marker.keyboard.press("m");
    await marker.keyboard.type("Nearly.");
    await fill(marker, { "New comment": "No figure is given.", "Takes off": "1" });
    await press(marker, "Enter");
    await marker.keyboard.press("1");
    assert.equal(await words(marker, "#total"), "3 / 4");
    assert.equal(await marker.locator("[name=comment]").inputValue(), "Nearly.");
    await audit(marker);
    await press(marker, "Enter");
    assert.match(await words(marker), /Saved for 2 hand-ins/);
    assert.equal(await words(marker, ".given"), "It is slow.");
  });

  await context.test("the second marker of one answer sees the first one's decision", async () => {
    await visit(instructor, marker.url());
    assert.match(await words(instructor), /t2 has this answer on their screen too/);
    await follow(marker, "sum.cpp");
    await marker.locator(".line", { hasText: "int main" }).click();
    await marker.keyboard.type("Nothing is summed.");
    await press(marker, "Enter");
    assert.match(await words(marker, ".source"), /int main\(\) \{\} t2: Nothing is summed/);
    await audit(marker);
    for (const [page, credits, comment] of [
      [marker, "1", "Too vague."],
      [instructor, "2", "Say why."],
    ]) {
      await page.keyboard.press("c");
      await page.keyboard.type(credits);
      await page.keyboard.press("Escape");
      await page.keyboard.press("m");
      await page.keyboard.type(comment);
      await press(page, "Control+Enter");
    }
    assert.match(await words(instructor, ".complaint"), /t2.*Save again/);
    assert.match(await words(instructor, ".history"), /^1 \/ 4 by t2.*Too vague\.$/);
    assert.equal((await marks("essay"))[2], "1");
    await press(instructor, "Enter");
    assert.equal((await marks("essay"))[2], "2");
  });

  await context.test("a PDF and a plot are shown beside the decision", async () => {
    const seen = [];
    while (marker.url().includes("/mark?")) {
      const shown = await marker.locator(".handed-in").evaluate(async (picture) => {
        if (picture.getContext) return `PDF in ${picture.getContext("2d").getImageData(9, 9, 1, 1).data}`;
        await picture.decode();
        return picture.alt;
      });
      if (seen.push(shown) === 1) await audit(marker);
      await marker.keyboard.press("f");
      await press(marker, "Enter");
    }
    assert.deepEqual(seen.sort(), ["PDF in 255,0,0,255", "report.svg"]);
    assert.deepEqual(await marks("essay"), ["9", "9", "2", ""]);
  });

  await context.test("a changed rubric moves the marks that use it", async () => {
    await follow(marker, "Part 1, 1a: The reason");
    await marker.getByText("Change a comment, and every mark").click();
    await marker.locator("details").getByLabel("Takes off").fill("0.5");
    await submit(marker, "Change");
    assert.deepEqual(await marks("essay"), ["9.5", "9.5", "2", ""]);
  });

  await context.test("a student sees a mark once it is published", async () => {
    await go(student, "/a/essay/marks");
    assert.match(await words(student), /not been published/);
    await go(instructor, "/staff/sums/publish");
    assert.match(await words(instructor), /Student 04 \(by an extension\)/);
    await audit(instructor);
    await submit(instructor, "Publish to 4 students");
    await go(instructor, "/staff/essay/publish");
    await submit(instructor, "Publish to 3 students");
    await go(student, "/a/essay/marks");
    assert.equal(await words(student, ".mark"), "2 / 10");
    assert.match(await words(student), /Say why\./);
    assert.match(await words(student), /sum\.cpp:2.*Nothing is summed\./);
  });

  await context.test("a regrade is answered in the queue, and reaches the student when published", async () => {
    await student.getByLabel("Question").selectOption("1/1a");
    await fill(student, { "What do you think": "It is slow, after all." });
    await submit(student, "Send the request");
    await audit(student);
    await go(marker, "/staff/essay/questions");
    await press(marker, "n");
    assert.match(await words(marker, ".notice"), /It is slow, after all\./);
    await fill(marker, { "Start from": "3", "Your answer to the student": "So it is." });
    await press(marker, "Control+Enter");
    await go(student, "/a/essay/marks");
    assert.match(await words(student), / 2 \/ 10 .*This is with the staff/);
    await go(instructor, "/staff/essay/publish");
    await submit(instructor, "Publish to 1 student");
    await go(student, "/a/essay/marks");
    assert.match(await words(student), / 3 \/ 10 .*Answer: So it is\./);
    await follow(student, "Term");
    assert.equal(await words(student, ".sum"), "Total 11");
  });

  await context.test("the class list and the exports agree", async () => {
    await go(instructor, "/staff/sums/students");
    assert.match(await words(instructor, "tbody"), /\(s03\) .* late 8 \/ 10/);
    await audit(instructor);
    await follow(instructor, "Student 03 (s03)");
    assert.match(await words(instructor), /8 \/ 10 .*The penalty is 2/);
    await audit(instructor);
    await follow(instructor, "Exports");
    await audit(instructor);
    assert.match(await downloaded(instructor, "grades.csv"), /^s03,.*,8(,|\r?$)/m);
    assert.match(await downloaded(instructor, "Download the course's grades.csv"), /^s03,.*8,3,11/m);
  });

  await context.test("the published marks arrive at the platform", async () => {
    platform.register(course.origin);
    for (const name of ["sums", "essay"]) {
      platform.addLink(name);
      await platform.launch("s01", name);
    }
    await go(instructor, "/course/platforms");
    await submit(instructor, "Load the roster from there");
    await audit(instructor);
    const sent = () => ["sums", "essay"].flatMap((name) => STUDENTS.map((id) => platform.grade(id, name)));
    await until(() => sent().filter(Boolean).length === 7, 60);
    assert.deepEqual(sent(), [10, 10, 8, 6, 9.5, 9.5, 3, undefined]);
  });
});
