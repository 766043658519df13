// A new student goes from the link to a receipt, with nothing but the browser.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { audit, button, follow, openBrowser, submit, visit, words } from "./support/browser.mjs";
import { Course, inHours, sourceText, until } from "./support/course.mjs";
import { doJob, field, openFile, replaceText, saved } from "./support/student.mjs";

const COURSE = `format: 1
title: GPU programming
time_zone: UTC
students: {s01: {}}
staff: {t1: instructor}
assignments:
  - {spec: gpus, title: Sheet, quick: true, due: ${inHours(48)}}
  - {spec: distributed, title: Clocks, parts: [4], quick: true}
`;

function rightAnswers() {
  return [...sourceText("reference/gpus/answers.yaml").matchAll(/^(\w+):\n((?: .*\n)+)/gm)].flatMap(
    ([, label, lines]) => [...lines.matchAll(/^ +(\w+): (.*)/gm)].map(([, name, text]) => [`${label}.${name}`, text]),
  );
}

test("a student works and hands in from a browser", async (context) => {
  const course = await Course.serve(context, { "course.yaml": COURSE });
  const page = await (await openBrowser(context)).person();
  const markOf = (name) => until(async () => (await course.grades("t1")).s01[name]);
  await visit(page, course.link("s01"));

  await context.test("the form says how each answer was read", async () => {
    await follow(page, "Sheet");
    await follow(page, "Hand in");
    assert.match(await words(page), /Part 4: the program is still the template.*Part 5: there is no data/);
    await follow(page, "Answers");
    await field(page, "2a.single").fill("3 GB");
    await page.getByText(/This is .*, but .* is asked for/).waitFor();
    for (const [id, text] of rightAnswers()) if (!id.endsWith(".why")) await field(page, id).fill(text);
    await saved(page);
    assert.match(await words(page, '[data-field="2a.single"]'), /Read as 13\.981 ms/);
    assert.equal(await page.locator(".unclear").count(), 0);
  });

  const right = sourceText("reference/gpus/scale.cu");
  await context.test("a run marks a finding on its line", async () => {
    await follow(page, "Code");
    await openFile(page, "scale.cu");
    await replaceText(page, right.replace("values[i] *= 2.0", "values[i + 1] *= 2.0"));
    await page.getByLabel(/^Arguments/).fill("1000 2 4 64");
    assert.match(await doJob(page, "Run"), /^Run: .*1 finding/);
    assert.match(await words(page, "#output"), /host to device .* device to host/);
    assert.match(await words(page, "#report"), /out-of-bounds .* element 1000 /);
    await button(page, "scale.cu:15").first().click();
    assert.equal(await words(page, ".cm-activeLine:has(.cm-lintRange-error)"), "values[i + 1] *= 2.0;");
    await audit(page);
  });

  await context.test("the mended program is swept, and passes the check", async () => {
    await replaceText(page, right);
    assert.match(await doJob(page, "Sweep and plot"), /^Sweep: 2 plots/);
    assert.equal(await page.locator("#report figure svg").count(), 2);
    assert.match(await words(page, "#file-list"), /block_size.csv block_size.svg problem_size.csv problem_size.svg/);
    await doJob(page, "Check my work");
    assert.equal(await page.locator("#job-state.passed").count(), 1, await words(page, "#report"));
  });

  await context.test("the receipt names the files, which earn the full mark", async () => {
    await follow(page, "Hand in");
    assert.match(await words(page), /Nothing seems to be missing/);
    await submit(page, "Hand in");
    assert.equal(await markOf("gpus"), "100");
    await page.locator(".report").waitFor();
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download it").click()]);
    const hash = createHash("sha256").update(readFileSync(await download.path()));
    assert.equal(await words(page, "#sha256"), hash.digest("hex"));
    await audit(page);
  });

  await context.test("a function is run in its harness, and handed in", async () => {
    await follow(page, "GPU programming");
    assert.match(await words(page), /Sheet .* Handed in Clocks .* Not begun/);
    await follow(page, "Clocks");
    await follow(page, "Code");
    await openFile(page, "vector_clock.cpp");
    await replaceText(page, sourceText("reference/distributed/vector_clock.cpp"));
    await page.getByLabel("Input").selectOption("versions");
    await doJob(page, "Run");
    assert.equal(await page.locator("#job-state.passed").count(), 1, await words(page, ".console"));
    await follow(page, "Hand in");
    await submit(page, "Hand in");
    assert.equal(await markOf("distributed"), "15");
  });
});
