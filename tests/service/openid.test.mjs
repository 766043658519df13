// Signing in by OpenID Connect, against the provider of the package oidc-provider.
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as textOf } from "node:stream/consumers";
import { test } from "node:test";
import Provider from "oidc-provider";
import { button, openBrowser, words } from "./support/browser.mjs";
import { until } from "./support/course.mjs";
import { Visitor } from "./support/sign_in_visitor.mjs";
import { TinyCourse } from "./support/tiny_course.mjs";

const SECRET = "a secret: 100% +/";
const LOGIN_FORM = `<!DOCTYPE html><title>Provider</title><form method="post" action="">
  <input name="account"><button>Log in</button></form>`;

/** Accounts are listed by `sub`. A form of our own stands in for the provider's, which loads a font from afar. */
async function startProvider(context, accounts) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  context.after(() => server.close().closeAllConnections());
  const issuer = `http://localhost:${server.address().port}`;
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

  function register(redirect) {
    const provider = new Provider(issuer, {
      clients: [
        { client_id: "course", client_secret: SECRET, redirect_uris: [redirect] },
        { client_id: "public", token_endpoint_auth_method: "none", redirect_uris: [redirect] },
      ],
      jwks: { keys: [key] },
      cookies: { keys: ["cookie key"] },
      claims: { profile: ["preferred_username"] },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, preferred_username: accounts[sub] }) }),
    });
    const serve = provider.callback();
    server.on("request", async (request, response) => {
      if (!request.url.startsWith("/interaction/")) return serve(request, response);
      if (request.method === "GET") return response.writeHead(200, { "Content-Type": "text/html" }).end(LOGIN_FORM);
      const accountId = new URLSearchParams(await textOf(request)).get("account");
      if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
      const { params } = await provider.interactionDetails(request, response);
      const grant = new provider.Grant({ accountId, clientId: params.client_id });
      grant.addOIDCScope(params.scope);
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      await provider.interactionFinished(request, response, result);
    });
  }
  return { issuer, register };
}

test("signing in at a provider", async (t) => {
  const accounts = { a1: "S01", a2: "s01", a3: "stranger", a4: undefined, a5: "t1", a6: "s02", a7: "s03", s04: "x" };
  const { issuer, register } = await startProvider(t, accounts);
  const settings = { label: "Campus", issuer, client_id: "course", secret_file: "key", id_claim: "preferred_username" };
  const course = await TinyCourse.serve(
    t,
    { assignments: [{ spec: "specs/sums" }], dropped: ["s02"], sign_in: settings },
    { key: `${SECRET}\n`, wrong: "another secret\n" },
  );
  register(`${course.origin}/sign-in/done`);
  const begin = (query = "") => new Visitor().open(`${course.origin}/sign-in${query}`);
  const signIn = async (account, query) => (await begin(query)).submit("", { account });
  const idOf = async (account) => (await signIn(account)).visitor.idAt(course.origin);
  async function assertRefused(page, status, reason) {
    assert.match(page.text, reason);
    assert.equal(page.status, status);
    assert.equal(await page.visitor.idAt(course.origin), undefined);
  }

  await t.test("a browser returns to the page that it asked for, or is told why not", async (context) => {
    const page = await (await openBrowser(context)).person();
    async function logInAs(account) {
      await page.getByRole("link", { name: "Sign in with Campus" }).click();
      await page.locator("[name=account]").fill(account);
      await button(page, "Log in").click();
      await page.waitForURL(`${course.origin}/**`);
    }
    await page.goto(`${course.origin}/a/sums/answers`);
    await logInAs("a1");
    assert.equal(page.url(), `${course.origin}/a/sums/answers`);
    assert.match(await words(page, "header"), /Student 1$/);

    await page.context().clearCookies();
    await page.goto(course.origin);
    await logInAs("");
    assert.match(await words(page), /not signed in at the provider/);
    await logInAs("a3");
    assert.match(await words(page), /\(stranger\) is not on this course's roster/);
  });

  await t.test("the first account under an id keeps it, until its access is withdrawn", async () => {
    assert.equal(await idOf("a1"), "s01");
    await assertRefused(await signIn("a2"), 403, /Another account has signed in under your id/);
    accounts.a1 = "t1";
    assert.equal(await idOf("a1"), "s01");

    const instructor = await signIn("a5", "?next=/staff/sums");
    assert.deepEqual([instructor.status, instructor.path], [200, "/staff/sums"]);
    await (await instructor.visitor.open(`${course.origin}/course/person?id=s01`)).submit("Withdraw all access");
    assert.equal(await idOf("a2"), "s01");
    await assertRefused(await signIn("a1"), 403, /Another account/);
  });

  await t.test("only the claim that the course names finds a person", async () => {
    await assertRefused(await signIn("a4"), 403, /did not tell your `preferred_username`/);
    await assertRefused(await signIn("s04"), 403, /not on this course's roster/);
    await assertRefused(await signIn("a6"), 403, /no longer in this course/);
  });

  await t.test("the provider's answer works once, and only in the browser that asked for it", async () => {
    const honest = await signIn("a7");
    const answer = honest.visitor.trail.find((address) => address.includes("/sign-in/done"));
    await assertRefused(await new Visitor().open(answer), 401, /used before/);

    const moved = await begin();
    moved.visitor.cookies["127.0.0.1"] = (await begin()).visitor.cookies["127.0.0.1"];
    await assertRefused(await moved.submit("", { account: "a7" }), 401, /begun in another browser/);
  });

  await t.test("a sign-in never leads on to another site", async () => {
    const elsewhere = new URL(issuer).host;
    for (const next of [issuer, `//${elsewhere}`, `/\\${elsewhere}`, `/\t/${elsewhere}`]) {
      const { visitor } = await signIn("a7", `?${new URLSearchParams({ next })}`);
      assert.equal(visitor.trail.at(-1), `${course.origin}/`);
    }
  });

  await t.test("a client needs no secret, and the log tells of a wrong one or a wrong issuer", async () => {
    await course.change({ sign_in: { issuer, client_id: "public", id_claim: "sub" } });
    assert.equal(await idOf("s04"), "s04");
    await course.change({ sign_in: { ...settings, secret_file: "wrong" } });
    await assertRefused(await signIn("a7"), 503, /could not do this/);
    await until(() => course.log.includes("invalid_client"), 60);
    await course.change({ sign_in: { ...settings, issuer: `${issuer}/` } });
    await assertRefused(await begin(), 503, /could not do this/);
    await until(() => course.log.includes(`names the issuer '${issuer}'`), 60);
  });
});

test("settings that would be unsafe are refused", (t) => {
  const issuer = "https://login.example.edu";
  const signIn = (changes) => ({ sign_in: { issuer, client_id: "course", id_claim: "sub", ...changes } });
  const moodle = { kind: "moodle", issuer, client_id: "course", deployment: "1" };
  for (const [settings, reason] of [
    [signIn({ issuer: "http://login.example.edu" }), /starts with https/],
    [signIn({ id_claim: "email" }), /change their own address/],
    [signIn({ id_claim: undefined }), /id_claim/],
    [signIn({ secret_file: "absent" }), /missing or empty/],
    [{ platforms: [{ ...moodle, keys_url: "http://127.example.edu/keys" }] }, /starts with https/],
    [{ platforms: [moodle, { ...moodle, name: "other", context: "2" }] }, /listed twice/],
  ]) {
    assert.throws(() => new TinyCourse(t, settings).command("invite"), reason);
  }
});
