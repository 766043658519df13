// Who may take which route, and what protects a session.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sourceText, tarOf } from "./support/course.mjs";
import { TinyCourse, worth } from "./support/tiny_course.mjs";
import { Visitor } from "./support/visitor.mjs";

const PEOPLE = { student: "s01", another: "s02", dropped: "s03", marker: "t2", instructor: "t1" };
const IN = "let in";
const outsiders = { nobody: 401, dropped: 403 };

/** Each entry has the refusals by role, and the routes that give them. Everyone else is let in. */
const TABLE = [
  [
    {},
    `GET /healthz, GET /assets/{asset}, GET /join/{link}, POST /api/login, GET /sign-in, GET /sign-in/done,
    GET /lti/keys, GET /lti/login, POST /lti/login, POST /lti/launch, POST /lti/choose, GET /lti/finish`,
  ],
  [
    outsiders,
    `GET /, GET /account, POST /account, GET /a/sums, GET /a/sums/handout/{handout}, GET /a/sums/answers,
    GET /a/sums/code, GET /a/sums/hand-in, GET /a/sums/marks, GET /a/sums/leaderboard, GET /api/assignments,
    GET /api/assignments/sums/submissions, POST /api/assignments/sums/checks, GET /api/assignments/sums/files,
    PUT /api/assignments/sums/files, DELETE /api/assignments/sums/files, GET /api/assignments/sums/work.zip,
    POST /api/assignments/sums/uploads, GET /api/assignments/sums/answers, POST /api/assignments/sums/answers,
    POST /api/assignments/sums/jobs`,
  ],
  [{ ...outsiders, marker: 403, instructor: 403 }, "POST /a/sums/hand-in, POST /api/assignments/sums/submissions"],
  [
    { ...outsiders, another: 404 },
    "GET /a/sums/receipts/{receipt}, GET /api/submissions/{receipt}, GET /api/submissions/{receipt}/archive",
  ],
  [
    { ...outsiders, another: 404, marker: 404, instructor: 404 },
    `GET /api/checks/{job}, GET /api/jobs/{job},
    POST /api/jobs/{job}/cancel, GET /api/assignments/sums/versions/{version}, POST /a/sums/regrades`,
  ],
  [
    { ...outsiders, student: 403, another: 403 },
    `GET /api/assignments/sums/reviews,
    POST /api/assignments/sums/decisions, GET /api/grades.csv, GET /staff/sums, GET /staff/sums/questions,
    POST /staff/sums/questions, GET /staff/sums/mark, POST /staff/sums/mark, POST /staff/sums/rubric,
    GET /staff/sums/students, GET /staff/sums/work/{alias}, POST /staff/sums/work/{alias},
    GET /staff/sums/work/{alias}/file, POST /staff/sums/work/{alias}/comments, GET /staff/sums/leaderboard,
    GET /staff/sums/exports, GET /staff/sums/exports/{export}`,
  ],
  [
    { ...outsiders, student: 403, another: 403, marker: 403 },
    `POST /api/assignments/sums/publish,
    GET /staff/sums/settings, POST /staff/sums/settings, GET /staff/sums/spec, POST /staff/sums/spec,
    GET /staff/sums/publish, POST /staff/sums/publish, GET /course/people, POST /course/people, POST /course/roster,
    GET /course/person, POST /course/person, GET /course/settings, POST /course/settings, GET /course/platforms,
    POST /course/platforms, POST /course/jobs`,
  ],
];
const ROUTES = TABLE.flatMap(([refusals, routes]) => routes.split(/,\s+/).map((route) => ({ route, refusals })));

test("the table knows each route of the server", () => {
  const shape = (route) => route.replace(/\{assignment\}/, "sums").replace(/\{\w+\}/g, "{}");
  const served = sourceText("grader/service/site/routes.cpp").matchAll(/\{\s*"([A-Z]+)",\s*"([^"]*)"/g);
  assert.deepEqual(
    [...served].map(([, method, path]) => shape(`${method} ${path}`)).sort(),
    ROUTES.map(({ route }) => shape(route)).sort(),
  );
});

test("access", async (t) => {
  const course = await TinyCourse.serve(
    t,
    { assignments: [{ spec: "specs/sums" }] },
    { "specs/sums/handout/notes.txt": "Add.\n" },
  );
  const visitors = {};
  for (const [role, id] of Object.entries(PEOPLE)) visitors[role] = await Visitor.signIn(course, id);
  await course.change({ dropped: ["s03"] });

  const receipt = await course.handIn("s01", "sums", worth(4));
  const marked = await course.handIn("s08", "sums", worth(4));
  await course.publish("sums");
  const check = await course.json("s01", "POST", "/api/assignments/sums/checks", tarOf(worth(4)));
  await course.endedJob("s01", check.id);
  const { version } = await course.json("s01", "PUT", "/api/assignments/sums/files?path=own.txt", "mine");
  const alias = await visitors.marker.aliasOf("sums", "s08");
  const link = course.link("s09").split("/").at(-1);
  const values = {
    receipt: receipt.id,
    job: check.id,
    version,
    alias,
    link,
    asset: "app.js",
    handout: "notes.txt",
    export: "grades.csv",
  };

  /** The fields lead past each handler's search for its subject, and change nothing that a later request needs. */
  function requestFor(route) {
    const [method, pattern] = route.split(" ");
    const query = "?path=answers.yaml&id=s09&question=1/1a&work=" + alias;
    const path = pattern.replace(/\{(\w+)\}/, (_, name) => values[name]) + query;
    const fields = {
      do: "terminal",
      id: "s09",
      work: alias,
      question: "1/1a",
      attempt: marked.id,
      version: "outdated",
    };
    const body = pattern === "/api/login" ? JSON.stringify({ link }) : new URLSearchParams(fields);
    return [method, path, method === "GET" ? undefined : body];
  }

  // With no provider or platform in the course, these refuse everyone alike.
  const isForOtherSystems = (route) => / \/(sign-in|lti\/(?!keys))|POST \/course\/platforms/.test(route);

  async function assertAccess(routes, send) {
    const wrong = [];
    for (const { route, refusals } of routes) {
      for (const role of ["nobody", ...Object.keys(PEOPLE)]) {
        const { status, headers } = await send(role, ...requestFor(route));
        const isLetIn =
          status < 500 && (![401, 403, 404].includes(status) || (isForOtherSystems(route) && !refusals[role]));
        if ((isLetIn ? IN : status) !== (refusals[role] ?? IN)) wrong.push(`${route} as ${role}: ${status}`);
        assert.match(headers.get("content-security-policy"), /^default-src 'none'/, route);
        assert.equal(headers.get("x-content-type-options"), "nosniff", route);
        if (!route.includes("/assets/")) assert.equal(headers.get("cache-control"), "no-store", route);
      }
    }
    assert.deepEqual(wrong, []);
  }

  await t.test("each route of the API, with a token", () =>
    assertAccess(
      ROUTES.filter(({ route }) => route.includes(" /api/")),
      (role, ...request) => course.call(PEOPLE[role], ...request),
    ),
  );

  await t.test("each route, with a cookie", () =>
    assertAccess(ROUTES, (role, ...request) =>
      role === "nobody" ? course.call(null, ...request) : visitors[role].request(...request),
    ),
  );

  await t.test("each change with a cookie needs that session's CSRF token", async () => {
    for (const { route, refusals } of ROUTES.filter(
      ({ route, refusals }) => refusals.nobody && !route.startsWith("GET"),
    )) {
      const visitor = refusals.student ? visitors.instructor : visitors.student;
      for (const headers of [{}, { "X-CSRF-Token": visitors.another.csrf }]) {
        const { status, text } = await visitor.request(...requestFor(route), headers);
        assert.equal(status, 403, route);
        assert.match(text, /earlier sign-in/, route);
      }
    }
  });

  await t.test("a student cannot copy another's hand-in into their files", async () => {
    const path = `/api/assignments/sums/uploads?submission=${receipt.id}`;
    assert.equal((await course.call("s02", "POST", path)).status, 404);
    assert.equal((await course.call("s01", "POST", path)).status, 202);
  });

  await t.test("a link, a session and a token do not stand in for each other", async () => {
    const session = visitors.student.cookie.split("=");
    for (const token of [link, session[1], ""]) {
      const reply = await fetch(`${course.origin}/api/assignments`, { headers: { Authorization: `Bearer ${token}` } });
      assert.equal(reply.status, 401);
    }
    const cookie = `${session[0]}=${course.token("s01")}`;
    assert.equal((await fetch(course.origin, { headers: { Cookie: cookie } })).status, 401);
    assert.equal((await course.call(null, "GET", `/join/${course.token("s01")}`)).status, 401);
  });

  await t.test("pages run only the server's scripts, and markup in names and files stays text", async () => {
    const markup = "<script>alert(1)</script>";
    await course.change({ students: { s04: { name: markup } } });
    await course.handIn("s04", "sums", { "answers.yaml": `1a: ${markup}\n`, "<img src=x>.html": markup });
    const work = `/staff/sums/work/${await visitors.marker.aliasOf("sums", "s04")}`;
    const { headers, text } = await visitors.marker.request("GET", `${work}?file=answers.yaml`);
    assert.match(headers.get("content-security-policy"), /script-src 'self';.*frame-ancestors 'none'/);
    assert.doesNotMatch(headers.get("content-security-policy"), /unsafe/);
    assert.match(text, /&lt;script&gt;alert/);
    assert.doesNotMatch(text, /<script>alert|<img src=x/);
    const file = await visitors.marker.request("GET", `${work}/file?path=${encodeURIComponent("<img src=x>.html")}`);
    assert.equal(file.text, markup);
    assert.match(file.headers.get("content-disposition"), /^attachment/);
    assert.match(file.headers.get("content-security-policy"), /sandbox/);
    for (const path of [`${work}/file?path=../../../course.yaml`, "/a/sums/handout/..%2Fassignment.yaml"])
      assert.equal((await visitors.marker.request("GET", path)).status, 404, path);
  });

  await t.test("a new link, a withdrawal and signing out each end access", async () => {
    const statusesOf = async (visitor, token) => [
      (await fetch(visitor.link, { redirect: "manual" })).status,
      (await visitor.request("GET", "/")).status,
      (await fetch(`${course.origin}/api/assignments`, { headers: { Authorization: `Bearer ${token}` } })).status,
    ];
    for (const [end, left] of [
      [() => course.link("s05"), [401, 401, 401]],
      [() => course.command("invite", "--withdraw", "s05"), [401, 401, 401]],
      [(visitor) => visitor.post("/account", { do: "sign-out" }), [303, 401, 200]],
    ]) {
      const visitor = await Visitor.signIn(course, "s05");
      const token = course.token("s05");
      assert.deepEqual(await statusesOf(visitor, token), [303, 200, 200]);
      await end(visitor);
      assert.deepEqual(await statusesOf(visitor, token), left);
    }
  });

  await t.test("cookies are closed to scripts, and under https also to other hosts", async () => {
    assert.match(visitors.student.setCookie, /; HttpOnly; SameSite=Lax$/);
    await course.change({ url: "https://course.invalid" });
    assert.match((await Visitor.signIn(course, "s06")).setCookie, /^__Host-.*; Path=\/;.*HttpOnly.*; Secure$/);
  });

  await t.test("no secret is stored or logged, and other users can read no data", async () => {
    const secrets = [link, course.token("s01"), visitors.student.cookie.split("=")[1]];
    await course.stop();
    const files = readdirSync(course.folder, { recursive: true }).map((name) => join(course.folder, name));
    const stored = Buffer.concat(files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file)));
    for (const secret of secrets) {
      assert.ok(stored.includes(createHash("sha256").update(secret).digest("hex")));
      assert.ok(!stored.includes(secret) && !course.log.includes(secret));
    }
    for (const name of ["gradebook.sqlite", "store"])
      assert.equal(statSync(join(course.folder, name)).mode & 0o7, 0, name);
  });
});
