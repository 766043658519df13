// Launches, the roster and marks over LTI 1.3, against a platform of our own.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { describe, test } from "node:test";
import { button, openBrowser, words } from "./support/browser.mjs";
import { until } from "./support/course.mjs";
import { CLAIM, newKey, Platform, signed, unsigned } from "./support/platform.mjs";
import { Visitor } from "./support/sign_in_visitor.mjs";
import { reasoned, TinyCourse, worth } from "./support/tiny_course.mjs";

const MEMBERS = { t1: "Instructor", s01: "Learner", s02: "Learner", s03: "Learner" };
const ASSIGNMENTS = ["sums", "essay"].map((name) => ({ name, spec: `specs/${name}` }));

async function connect(context, kind, { settings, files } = {}) {
  const platform = await Platform.start(context, kind, MEMBERS);
  const all = { assignments: ASSIGNMENTS, platforms: [platform.entry], ...settings };
  const course = await TinyCourse.serve(context, all, files);
  platform.register(course.origin);
  platform.addLink("sums");
  const idOf = async (login) => (await platform.launch(login, "sums")).visitor.idAt(course.origin);
  return { platform, course, idOf };
}

/** Returns the means to read the instructor's page of platforms, and to press its buttons. */
async function platformsPage(platform, course) {
  const { visitor } = await platform.launch("t1", "sums");
  const open = () => visitor.open(`${course.origin}/course/platforms`);
  return {
    shows: (pattern) => until(async () => pattern.test((await open()).text), 60),
    press: async (label) => (await open()).submit(label),
  };
}

async function assertRefused(course, page, status, reason) {
  assert.match(page.text, reason);
  assert.equal(page.status, status);
  assert.equal(await page.visitor.idAt(course.origin), undefined);
}

for (const kind of ["moodle", "canvas"]) {
  test(`a launch from ${kind} signs people in with their roles`, async (t) => {
    const { platform, course, idOf } = await connect(t, kind);
    platform.enrol("S04");
    assert.equal(await idOf("S04"), "s04");

    for (const [login, role, path, statuses] of [
      ["s01", undefined, "/a/sums", [403, 403]],
      ["t1", undefined, "/staff/sums", [200, 200]],
      ["t2", "Instructor", "/staff/sums", [200, 403]],
      ["s05", "Instructor", "/a/sums", [403, 403]],
      ["new1", "Learner", "/a/sums", [403, 403]],
      ["new2", "TeachingAssistant", "/staff/sums", [200, 403]],
      ["new3", "Instructor", "/staff/sums", [200, kind === "moodle" ? 403 : 200]],
    ]) {
      const otherRoles = ["http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"];
      if (role) platform.enrol(login, role, { otherRoles });
      const { visitor, path: reached } = await platform.launch(login, "sums");
      const statusOf = async (page) => (await visitor.open(course.origin + page)).status;
      assert.deepEqual(
        [await visitor.idAt(course.origin), reached, [await statusOf("/staff/sums"), await statusOf("/course/people")]],
        [login, path, statuses],
      );
    }
    assert.equal((await course.grades("t1")).new1.name, "Name of new1");

    platform.enrol("guest", "Mentor");
    await assertRefused(course, await platform.launch("guest", "sums"), 403, /neither a student nor a teacher/);
  });
}

test("nobody comes into another person's id", async (t) => {
  const roster = "id,name,login,email\ns01,One,,\ns02,Two,,two@example.edu\ns03,Three,same,\ns04,Four,same,\n";
  const { platform, course, idOf } = await connect(t, "moodle", {
    settings: { dropped: ["s03"] },
    files: { "roster.csv": roster },
  });
  const first = platform.member("s01");
  assert.equal(await idOf("s01"), "s01");
  for (const [login, more] of [["s01"], ["t2"], ["same"], ["other", { email: "TWO@example.edu" }]]) {
    platform.enrol(login, "Learner", more);
    await assertRefused(course, await platform.launch(login, "sums"), 403, /does not fit your entry/);
  }

  platform.enrol("new1", "Learner", { idNumber: "s02" });
  assert.equal(await idOf("new1"), "new1");
  const padded = platform.enrol("s02 ");
  assert.equal(await idOf("s02 "), `moodle-${padded.sub}`);
  first.login = "s04";
  assert.equal(await idOf("s04"), "s01");

  await assertRefused(course, await platform.launch("s03", "sums"), 403, /no longer in this course/);
  assert.equal(await idOf("t1"), "t1");
  platform.member("t1").role = "Learner";
  await assertRefused(course, await platform.launch("t1", "sums"), 403, /does not fit your entry/);
});

test("a platform's own numbers in the roster are nobody's login", async (t) => {
  const worksheet = "Identifier,Full name,ID number,Status,Grade,Maximum Grade\nParticipant 4711,One,s01,,,10\n";
  const gradebook = "Student,ID,SIS User ID,SIS Login ID,Section\nOne,4711,s01,one,A\n";
  for (const [kind, roster] of Object.entries({ moodle: worksheet, canvas: gradebook })) {
    const { platform, idOf } = await connect(t, kind, { files: { "roster.csv": roster } });
    platform.enrol("4711");
    assert.match(await idOf("4711"), new RegExp(`^${kind}-`));
    assert.equal(await idOf("s01"), "4711");
  }
});

test("an account without a name or login gets an entry, which the roster can take over", async (t) => {
  const { platform, course, idOf } = await connect(t, "moodle");
  const honest = platform.makeToken;
  platform.makeToken = (claims) => honest({ ...claims, name: undefined, [`${CLAIM}ext`]: undefined });
  assert.equal(await idOf("s01"), `moodle-${platform.member("s01").sub}`);
  platform.makeToken = honest;
  await course.change({});
  assert.equal(await idOf("s01"), "s01");

  course.replace("course.yaml", "format: 1\nunheard_of: 1\n");
  await until(() => course.log.includes("unheard_of"));
  assert.equal(await idOf("s02"), "s02");
  platform.enrol("new1");
  const refused = await platform.launch("new1", "sums");
  await assertRefused(course, refused, 503, /files have an error/);
  assert.doesNotMatch(refused.text, /unheard_of/);
});

test("tokens", async (t) => {
  const { platform, course, idOf } = await connect(t, "moodle");
  const honest = platform.makeToken;
  const [key] = platform.keys;
  const strange = newKey();
  const now = Math.floor(Date.now() / 1000);
  const changed = (changes) => (claims) => honest({ ...claims, ...changes });
  const tampered = (claims) => `${unsigned({ alg: "RS256", kid: key.id }, claims)}.${honest({}).split(".")[2]}`;
  const byPublicKey = (claims) => {
    const text = unsigned({ alg: "HS256", kid: key.id }, claims);
    const secret = key.publicKey.export({ type: "spki", format: "pem" });
    return `${text}.${createHmac("sha256", secret).update(text).digest("base64url")}`;
  };

  for (const [name, makeToken, reason, status = 401] of [
    ["signed by a stranger", (claims) => signed(claims, strange), /signature/],
    ["signed by a stranger under the key's id", (claims) => signed(claims, { ...strange, id: key.id }), /signature/],
    ["with another token's signature", tampered, /signature/],
    ["without a signature", (claims) => `${unsigned({ alg: "none" }, claims)}.`, /signature/],
    ["with the public key as a shared secret", byPublicKey, /signature/],
    ["that is none", () => "a.b", /signature/],
    ["that has expired", changed({ iat: now - 700, exp: now - 600 }), /expired/],
    ["without an end", changed({ exp: undefined }), /expired/],
    ["from the future", changed({ nbf: now + 3600 }), /clock is wrong/],
    ["of another issuer", changed({ iss: "https://other.example.edu" }), /another issuer/],
    ["for another audience", changed({ aud: "client-2" }), /another service/],
    ["for another party", changed({ aud: [platform.clientId, "client-2"], azp: "client-2" }), /another service/],
    ["with another nonce", changed({ nonce: "0" }), /another sign-in/],
    ["without a nonce", changed({ nonce: undefined }), /another sign-in/],
    ["without a subject", changed({ sub: undefined }), /names nobody/],
    ["of another deployment", changed({ [`${CLAIM}deployment_id`]: "8" }), /another deployment of the tool \(8\)/],
    ["of another course", changed({ [`${CLAIM}context`]: { id: "43" } }), /not tied/, 403],
    ["of no course", changed({ [`${CLAIM}context`]: undefined }), /not tied/, 403],
    ["of another version", changed({ [`${CLAIM}version`]: "1.1" }), /no launch of LTI 1.3/, 400],
    ["of another kind", changed({ [`${CLAIM}message_type`]: "LtiSubmissionReviewRequest" }), /kind of launch/, 400],
  ]) {
    await t.test(`a token ${name} is refused`, async () => {
      platform.makeToken = makeToken;
      await assertRefused(course, await platform.launch("s01", "sums"), status, reason);
    });
  }
  platform.makeToken = honest;

  await t.test("a token works once, and only in the browser that asked for it", async () => {
    const begun = await platform.beginLaunch("s01", "sums");
    const { action, fields } = begun.form();
    assert.equal((await begun.submit()).path, "/a/sums");
    await assertRefused(course, await new Visitor().open(action, fields), 401, /used before/);
    const second = await platform.beginLaunch("s02", "sums");
    await assertRefused(course, await second.submit("", { id_token: fields.id_token }), 401, /another sign-in/);

    for (const other of [new Visitor(), second.visitor]) {
      const planted = (await platform.beginLaunch("s01", "sums")).form();
      await assertRefused(course, await other.open(planted.action, planted.fields), 401, /cookie/);
    }
  });

  await t.test("a new key is taken up, and the one that it replaces is not", async () => {
    platform.keys = [strange];
    assert.equal(await idOf("s01"), "s01");
    platform.makeToken = (claims) => signed(claims, key);
    await assertRefused(course, await platform.launch("s01", "sums"), 401, /signature/);
    platform.makeToken = honest;
    platform.keys = [{ ...key, id: strange.id }];
    assert.equal(await idOf("s01"), "s01");
  });

  await t.test("until a course is tied nobody gets in, and a teacher is told how to tie it", async () => {
    await course.change({ platforms: [{ ...platform.entry, context: undefined }] });
    await assertRefused(course, await platform.launch("t1", "sums"), 403, /add `context: "42"`/);
    await assertRefused(course, await platform.launch("s01", "sums"), 403, /Tell the instructor/);
    platform.clientId = "client-2";
    await assertRefused(course, await platform.beginLaunch("t1", "sums"), 404, /does not know the platform/);
  });
});

test("Names and Roles brings every page of the roster, and drops nobody", async (t) => {
  const { platform, course, idOf } = await connect(t, "canvas");
  for (let i = 0; i < 110; ++i) platform.enrol(`n${i}`);
  platform.members.push(platform.member("n0"));
  platform.enrol("a: [b] #c");
  platform.enrol("left", "Learner", { status: "Inactive" });
  platform.enrol("assistant", "TeachingAssistant");
  platform.enrol("t2");
  const page = await platformsPage(platform, course);
  const { text } = await page.press("Load the roster");
  assert.match(text, /of whom 112 are new here\. Left out: Name of t2 \(t2 is staff here and a student there\)\./);
  const grades = await course.grades("t1");
  assert.deepEqual(
    ["n0", "n109", "a: [b] #c", "s09", "left", "assistant"].map((id) => id in grades),
    [true, true, true, true, false, false],
  );
  assert.equal(await idOf("n109"), "n109");

  platform.member("s02").status = "Deleted";
  assert.match((await page.press("Load the roster")).text, /of whom 0 are new.* not dropped here: s02\./);
  assert.ok("s02" in (await course.grades("t1")));
});

// These mostly wait for the next round of sending, so they run side by side.
describe("sending", { concurrency: true }, () => {
  for (const kind of ["moodle", "canvas"]) {
    test(`${kind} gets published marks, and no others`, async (t) => {
      const { platform, course } = await connect(t, kind);
      platform.enrol("stranger");
      const choices = await platform.launch("t1");
      assert.match((await choices.submit("(essay)")).text, /Added Essay/);
      assert.equal(platform.link("essay").most, 10);
      platform.link("essay").most = 100;
      const decide = async (student, credits, replaces = null) =>
        (await course.decide("essay", { student, question: "1/1b", credits, replaces })).json.serial;
      const sent = () => platform.scores.map(({ userId, scoreGiven }) => [userId, scoreGiven]);
      const [one, two] = ["s01", "s02"].map((login) => platform.member(login).sub);

      const receipt = await course.handIn("s01", "essay", reasoned("It adds up."));
      await course.handIn("s02", "essay", reasoned("It must be so."));
      const serial = await decide("s01", 1.5);
      assert.deepEqual(await course.publish("essay"), { published: 1, undecided: 1 });
      await until(() => platform.grade("s01", "essay") === 75, 60);
      assert.doesNotMatch(course.read("course.yaml"), /stranger/);

      // A hand-in after publishing makes the first mark undecided again. The other mark shows that sending ran.
      await decide("s01", 4, serial);
      await course.handIn("s01", "essay", reasoned("It adds up twice."));
      const second = await decide("s02", 0);
      assert.deepEqual(await course.publish("essay"), { published: 1, undecided: 1 });
      await until(() => platform.grade("s02", "essay") === 60, 60);
      assert.deepEqual(sent(), [
        [one, 7.5],
        [two, 6],
      ]);
      await decide("s02", 2, second);
      await course.publish("essay");
      await until(() => platform.grade("s02", "essay") === 80, 60);
      assert.equal(platform.grade("s01", "essay"), 75);
      if (kind === "moodle") return;
      const { attempts, submittedAt } = platform.link("essay").grades.get(one);
      assert.deepEqual([attempts, Date.parse(submittedAt)], [0, Date.parse(receipt.received)]);
    });
  }

  test("failures are shown, and tried again even after a restart", async (t) => {
    const { platform, course } = await connect(t, "canvas");
    const page = await platformsPage(platform, course);
    await page.press("Load the roster");
    for (const id of ["s01", "s02", "s04"]) await course.handIn(id, "sums", worth(4));
    platform.member("s02").status = "Inactive";
    platform.isDown = true;
    await course.publish("sums");
    await page.shows(/0 marks sent, 0 waiting, 3 failed.* s01, s02.* answered 503: Down for maintenance/);

    await course.stop("SIGKILL");
    platform.isDown = false;
    await course.start();
    await page.shows(
      /1 mark sent, 0 waiting, 2 failed.* s04 No account on the platform.* s02 The platform answered 422/,
    );
    assert.equal(platform.grade("s01", "sums"), 4);

    delete platform.member("s02").status;
    platform.enrol("s04");
    await page.press("Try again now");
    await page.shows(/3 marks sent, 0 waiting, 0 failed/);
    assert.deepEqual([platform.grade("s02", "sums"), platform.grade("s04", "sums")], [4, 4]);
  });

  test("an assignment's marks go to one column, which no other assignment writes", async (t) => {
    const { platform, course } = await connect(t, "canvas");
    const page = await platformsPage(platform, course);
    const original = platform.link("sums");
    const copy = platform.addLink("sums", { resourceId: "" });
    const gradeIn = (link) => link.grades.get(platform.member("s01").sub)?.value;
    await platform.launch("s01", "sums");
    await course.handIn("s01", "sums", worth(4));
    await course.publish("sums");
    await page.shows(/1 mark sent/);
    assert.deepEqual([gradeIn(original), gradeIn(copy)], [4, undefined]);

    original.assignment = "essay";
    await platform.launch("s01", "essay");
    await page.shows(/1 failed.* No column is known/);
    assert.equal(platform.scores.length, 1);
    await platform.launch("s01", "sums");
    await until(() => gradeIn(copy) === 4, 60);

    platform.links = [original];
    const replacement = platform.addLink("sums");
    await page.press("Send all published marks again");
    await until(() => gradeIn(replacement) === 4, 60);
  });
});

test("choosing and launching work from another site's frame, without third-party cookies", async (t) => {
  const { platform, course } = await connect(t, "moodle");
  const browser = await openBrowser(t, ["--test-third-party-cookie-phaseout"]);
  const page = await browser.person();
  const frame = page.frameLocator("iframe");
  await page.goto(platform.pageOf("t1", undefined, { inFrame: true }));
  await frame.getByRole("heading", { name: "Choose an assignment" }).waitFor();
  const keptCookie = await frame.locator("body").evaluate(() => {
    document.cookie = "probe=1; SameSite=None; Secure";
    return document.cookie;
  });
  assert.equal(keptCookie, "", "The browser takes third-party cookies.");
  await button(frame, "Essay (essay)").click();
  await frame.getByRole("heading", { name: "Added Essay" }).waitFor();
  await assertRefused(course, await platform.launch("s01"), 403, /Only the course's staff/);

  await page.goto(platform.pageOf("s01", "essay", { inFrame: true }));
  const [opened] = await Promise.all([
    page.context().waitForEvent("page"),
    frame.getByRole("link", { name: "Open the assignment" }).click(),
  ]);
  await opened.waitForURL(`${course.origin}/a/essay`);
  assert.match(await words(opened, "header"), /Student 1$/);

  await page.goto(platform.pageOf("s02", "sums"));
  await page.waitForURL(`${course.origin}/a/sums`);
  assert.match(await words(page, "header"), /Student 2$/);
});
