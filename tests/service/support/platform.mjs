// A small LTI 1.3 platform with one course, which behaves as Moodle or as Canvas does.
//
//   const platform = await Platform.start(t, "moodle", { s01: "Learner", t1: "Instructor" });  // By login.
//   const course = await Course.serve(t, { "course.yaml": `...\n${platform.settings}` });
//   platform.register(course.origin);
//   platform.addLink("sheet1");                        // Deep linking does the same.
//   await platform.launch("t1", "sheet1");             // The tool learns where to send from any launch.
//   await page.goto(platform.pageOf("s01", "sheet1")); // This launches in a browser.
//   await until(() => platform.grade("s01", "sheet1") === 8);
import { createPublicKey, generateKeyPairSync, randomUUID, sign, verify } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as textOf } from "node:stream/consumers";
import { escaped } from "./html.mjs";
import { Visitor } from "./sign_in_visitor.mjs";

export const CLAIM = "https://purl.imsglobal.org/spec/lti/claim/";
const LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/";
const GRADES = "https://purl.imsglobal.org/spec/lti-ags/";
const ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/";
const MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership";
const CANVAS_PAGE_SIZE = 50;

const seconds = () => Math.floor(Date.now() / 1000);
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const decoded = (text) => JSON.parse(Buffer.from(text, "base64url"));
const json = (value, headers) => ({ body: JSON.stringify(value), type: "application/json", headers });
const html = (body) => ({ body: `<!DOCTYPE html><title>Platform</title>${body}`, type: "text/html" });

export const newKey = () => ({ id: randomUUID(), ...generateKeyPairSync("rsa", { modulusLength: 2048 }) });
export const unsigned = (header, claims) => `${encoded(header)}.${encoded(claims)}`;

export function signed(claims, key) {
  const text = unsigned({ alg: "RS256", typ: "JWT", kid: key.id }, claims);
  return `${text}.${sign("sha256", Buffer.from(text), key.privateKey).toString("base64url")}`;
}

function expect(isRight, status, why) {
  if (!isRight) throw Object.assign(new Error(why), { status });
}

function posting(address, fields, target = "_self") {
  const inputs = Object.entries(fields).map(
    ([name, value]) => `<input type="hidden" name="${name}" value="${escaped(value)}">`,
  );
  return `<form method="post" action="${escaped(address)}" target="${target}">${inputs.join("")}</form>
    <script>document.forms[0].submit()</script>`;
}

export class Platform {
  clientId = "client-1";
  deployment = "7";
  context = "42";
  /** The first key signs, and all are published. */
  keys = [newKey()];
  /** Each has `sub`, `login`, `role`, and perhaps `status` or `otherRoles`. */
  members = [];
  /** Each link has a column of the gradebook, with `grades` by `sub`. */
  links = [];
  /** These are all the scores that were posted, taken or not. */
  scores = [];
  /** While this is set, the token address and the services answer 503. */
  isDown = false;
  /** A test may replace this, to send a token that is wrong. */
  makeToken = (claims) => signed(claims, this.keys[0]);
  #launches = new Map();
  #scopes = new Map();
  #assertions = new Set();

  /** Runs until the test `context` ends. Its site is localhost, and so another one than the tool's 127.0.0.1. */
  static async start(context, kind, roles = {}) {
    const platform = Object.assign(new Platform(), { kind, isMoodle: kind === "moodle" });
    const server = createServer((request, response) => platform.#serve(request, response)).listen(0, "127.0.0.1");
    await once(server, "listening");
    context.after(() => server.close().closeAllConnections());
    platform.origin = `http://localhost:${server.address().port}`;
    platform.issuer = platform.isMoodle ? platform.origin : "https://canvas.instructure.com";
    for (const [login, role] of Object.entries(roles)) platform.enrol(login, role);
    return platform;
  }

  /** This is the platform's entry under `platforms`. */
  get entry() {
    const { kind, origin, issuer, clientId, deployment, context } = this;
    const addresses = this.isMoodle
      ? { issuer }
      : { authorize_url: `${origin}/auth`, keys_url: `${origin}/certs`, token_url: `${origin}/token` };
    return { kind, client_id: clientId, deployment, context, ...addresses };
  }

  /** This is a line for course.yaml. */
  get settings() {
    return `platforms: [${JSON.stringify(this.entry)}]\n`;
  }

  register(toolOrigin) {
    this.tool = toolOrigin;
  }

  enrol(login, role = "Learner", more = {}) {
    const sub = this.isMoodle ? String(100 + this.members.length) : randomUUID();
    this.members.push({ sub, login, role, ...more });
    return this.members.at(-1);
  }

  member(login) {
    return this.members.findLast((member) => member.login === login);
  }

  /** Without a `most`, the column has the maximum of the scores that it gets. */
  addLink(assignment, { most, resourceId = assignment, url = `${this.tool}/lti/launch` } = {}) {
    this.links.push({ id: randomUUID(), assignment, most, resourceId, url, grades: new Map() });
    return this.links.at(-1);
  }

  link(assignment) {
    return this.links.findLast((link) => link.assignment === assignment);
  }

  /** Returns undefined where none was sent, and null where it was erased. */
  grade(login, assignment) {
    return this.link(assignment).grades.get(this.member(login).sub)?.value;
  }

  /** Returns the address of the page that launches. Without an assignment, it starts deep linking. */
  pageOf(login, assignment, { inFrame = false } = {}) {
    const link = assignment ? this.link(assignment).id : "";
    return `${this.origin}/open?${new URLSearchParams({ sub: this.member(login).sub, link, inFrame })}`;
  }

  /** Launches without a browser, and resolves to the page at which the visitor ends. */
  async launch(login, assignment, visitor = new Visitor()) {
    return (await this.beginLaunch(login, assignment, visitor)).submit();
  }

  /** Resolves to the page whose form holds the token, unless the tool has refused before. */
  async beginLaunch(login, assignment, visitor = new Visitor()) {
    return (await visitor.open(this.pageOf(login, assignment))).submit();
  }

  async #serve(request, response) {
    let reply;
    try {
      reply = await this.#answer(new URL(request.url, this.origin), request.headers, await textOf(request));
    } catch (error) {
      reply = { status: error.status ?? 500, body: error.message, type: "text/plain" };
    }
    response.writeHead(reply.status ?? 200, { "Content-Type": reply.type, ...reply.headers }).end(reply.body);
  }

  #answer(url, headers, body) {
    const path = this.isMoodle ? url.pathname.replace(/^\/mod\/lti(\/\w+)\.php$/, "$1") : url.pathname;
    const query = Object.fromEntries(url.searchParams);
    const form = Object.fromEntries(new URLSearchParams(body));
    if (path === "/open") return this.#open(query);
    if (path === "/auth") return this.#authorize(query);
    if (path === "/chosen") return this.#takeChoice(form.JWT);
    if (path === "/certs")
      return json({ keys: this.keys.map((key) => ({ ...key.publicKey.export({ format: "jwk" }), kid: key.id })) });
    expect(path !== "/favicon.ico", 404, "There is no icon.");
    expect(!this.isDown, 503, "Down for maintenance.");
    if (path === "/token") return this.#grantToken(form);
    const needs = (scope) => {
      const granted = this.#scopes.get(headers.authorization?.replace("Bearer ", ""));
      expect(granted?.includes(scope), 401, "The token lacks the scope.");
    };
    if (path === `/courses/${this.context}/members`) {
      needs(`${ROSTER}scope/contextmembership.readonly`);
      expect(headers.accept === "application/vnd.ims.lti-nrps.v2.membershipcontainer+json", 406, "Wrong Accept.");
      return this.#paged(url, this.members, (page) => ({ members: page.map((member) => this.#listed(member)) }));
    }
    expect(!this.isMoodle || query.type_id === this.deployment, 404, "The query is not the line item's.");
    if (path === `/courses/${this.context}/items`) {
      needs(`${GRADES}scope/lineitem.readonly`);
      return this.#paged(url, this.links, (page) =>
        page.map((link) => ({ id: this.#items(`/${link.id}`), resourceId: link.resourceId })),
      );
    }
    needs(`${GRADES}scope/score`);
    const link = this.links.find((each) => path === `/courses/${this.context}/items/${each.id}/scores`);
    expect(link, 404, "There is no such line item.");
    expect(headers["content-type"] === "application/vnd.ims.lis.v1.score+json", 400, "Wrong Content-Type.");
    return this.#takeScore(link, JSON.parse(body));
  }

  #items(path = "") {
    return `${this.origin}/courses/${this.context}/items${path}${this.isMoodle ? `?type_id=${this.deployment}` : ""}`;
  }

  #open({ sub, link: linkId, inFrame }) {
    const link = this.links.find((each) => each.id === linkId);
    const hint = JSON.stringify({ launch: randomUUID() });
    this.#launches.set(hint, { member: this.members.find((member) => member.sub === sub), link });
    const fields = {
      iss: this.issuer,
      login_hint: sub,
      target_link_uri: link?.url ?? `${this.tool}/lti/choose`,
      lti_message_hint: hint,
      client_id: this.clientId,
      [this.isMoodle ? "lti_deployment_id" : "deployment_id"]: this.deployment,
    };
    const address = `${this.tool}/lti/login`;
    if (inFrame !== "true") return html(posting(address, fields));
    return html(`<iframe name="tool" width="900" height="600"></iframe>${posting(address, fields, "tool")}`);
  }

  #authorize(query) {
    const launch = this.#launches.get(query.lti_message_hint);
    this.#launches.delete(query.lti_message_hint);
    expect(launch?.member.sub === query.login_hint, 400, "The hints were changed, or used before.");
    expect([`${this.tool}/lti/launch`, `${this.tool}/lti/choose`].includes(query.redirect_uri), 400, "Unknown URI.");
    const wanted = { scope: "openid", response_type: "id_token", response_mode: "form_post", prompt: "none" };
    for (const [name, value] of Object.entries({ ...wanted, client_id: this.clientId }))
      expect(query[name] === value, 400, `Wrong ${name}.`);
    const token = this.makeToken({ ...this.#claimsOf(launch), nonce: query.nonce });
    return html(posting(query.redirect_uri, { id_token: token, state: query.state }));
  }

  #rolesOf({ role, otherRoles = [] }) {
    // Moodle's non-editing teachers are instructors in a launch, and learners in the roster.
    const assistant = this.isMoodle ? ["#Instructor"] : ["#Instructor", "/Instructor#TeachingAssistant"];
    const own = role === "TeachingAssistant" ? assistant : [`#${role}`];
    return [...own.map((tail) => MEMBERSHIP + tail), ...otherRoles];
  }

  #claimsOf({ member, link }) {
    const message = link
      ? {
          message_type: "LtiResourceLinkRequest",
          resource_link: { id: link.id },
          custom: { assignment: link.assignment },
        }
      : { message_type: "LtiDeepLinkingRequest" };
    const core = {
      version: "1.3.0",
      deployment_id: this.deployment,
      target_link_uri: link?.url ?? `${this.tool}/lti/choose`,
      context: { id: this.context, title: "The course" },
      roles: this.#rolesOf(member),
      lis: { person_sourcedid: this.isMoodle ? member.idNumber : member.login },
      ext: this.isMoodle ? { user_username: member.login } : undefined,
      ...message,
    };
    return {
      iss: this.issuer,
      aud: this.clientId,
      sub: member.sub,
      iat: seconds(),
      exp: seconds() + 60,
      name: `Name of ${member.login}`,
      email: member.email,
      ...Object.fromEntries(Object.entries(core).map(([name, value]) => [CLAIM + name, value])),
      [`${GRADES}claim/endpoint`]: { lineitems: this.#items(), lineitem: link && this.#items(`/${link.id}`) },
      [`${ROSTER}claim/namesroleservice`]: {
        context_memberships_url: `${this.origin}/courses/${this.context}/members`,
      },
      [`${LINKING}deep_linking_settings`]: link
        ? undefined
        : { deep_link_return_url: `${this.origin}/chosen`, accept_types: ["ltiResourceLink"], data: "kept" },
    };
  }

  /** Returns the claims of a token that the tool has signed for this audience. */
  async #claimsFromTool(token, audience) {
    const [header, payload, signature] = token.split(".");
    const { keys } = await (await fetch(`${this.tool}/lti/keys`)).json();
    const key = createPublicKey({ key: keys.find(({ kid }) => kid === decoded(header).kid), format: "jwk" });
    const isSigned = verify("sha256", Buffer.from(`${header}.${payload}`), key, Buffer.from(signature, "base64url"));
    expect(isSigned && decoded(header).alg === "RS256", 401, "The signature is not the tool's.");
    const claims = decoded(payload);
    expect(claims.iss === this.clientId && claims.aud === audience, 401, "Wrong issuer or audience.");
    expect(claims.iat <= seconds() && claims.exp > seconds(), 401, "The token is not valid now.");
    return claims;
  }

  async #takeChoice(token) {
    const claims = await this.#claimsFromTool(token, this.issuer);
    expect(claims[`${CLAIM}message_type`] === "LtiDeepLinkingResponse", 400, "Wrong message type.");
    expect(claims[`${CLAIM}deployment_id`] === this.deployment, 400, "Wrong deployment.");
    expect(claims[`${LINKING}data`] === "kept", 400, "The data did not come back.");
    const [{ title, url, custom, lineItem }] = claims[`${LINKING}content_items`];
    this.addLink(custom.assignment, { url, most: lineItem?.scoreMaximum, resourceId: lineItem?.resourceId });
    return html(`<h1>Added ${escaped(title)}</h1>`);
  }

  async #grantToken(form) {
    expect(form.grant_type === "client_credentials", 400, "Wrong grant.");
    expect(form.client_assertion_type === "urn:ietf:params:oauth:client-assertion-type:jwt-bearer", 400, "Wrong type.");
    const address = this.origin + (this.isMoodle ? "/mod/lti/token.php" : "/token");
    const { sub, jti } = await this.#claimsFromTool(form.client_assertion, address);
    expect(sub === this.clientId && jti && !this.#assertions.has(jti), 401, "The assertion is wrong or was used.");
    this.#assertions.add(jti);
    const token = randomUUID();
    this.#scopes.set(token, form.scope.split(" "));
    return json({ access_token: token, token_type: "Bearer", expires_in: 3600, scope: form.scope });
  }

  #listed(member) {
    const shortRole = member.role.replace("TeachingAssistant", "Learner");
    const common = { user_id: member.sub, status: member.status ?? "Active", name: `Name of ${member.login}` };
    return this.isMoodle
      ? { ...common, roles: [shortRole], ext_user_username: member.login, lis_person_sourcedid: member.idNumber }
      : { ...common, roles: this.#rolesOf(member), lis_person_sourcedid: member.login };
  }

  #paged(url, all, wrap) {
    if (this.isMoodle) return json(wrap(all));
    const page = Number(url.searchParams.get("page") ?? 1);
    const linkTo = (number, relation) => `<${this.origin}${url.pathname}?page=${number}>; rel="${relation}"`;
    const next = page * CANVAS_PAGE_SIZE < all.length ? [linkTo(page + 1, "next")] : [];
    const Link = [linkTo(page, "current"), ...next, linkTo(1, "first")].join(",");
    return json(wrap(all.slice((page - 1) * CANVAS_PAGE_SIZE, page * CANVAS_PAGE_SIZE)), { Link });
  }

  #takeScore(link, score) {
    this.scores.push({ assignment: link.assignment, ...score });
    const member = this.members.find(({ sub }) => sub === score.userId);
    expect(member?.role === "Learner" && !member.status, this.isMoodle ? 400 : 422, "The user is no student here.");
    const earlier = link.grades.get(member.sub);
    // Moodle keeps whole seconds, and wants a later one.
    const time = this.isMoodle ? Math.floor(Date.parse(score.timestamp) / 1000) : Date.parse(score.timestamp);
    expect(time > (earlier?.time ?? 0), this.isMoodle ? 409 : 400, "The timestamp is not after the last one.");
    const counts = ["FullyGraded", ...(this.isMoodle ? [] : ["PendingManual"])].includes(score.gradingProgress);
    const scaled = link.most ? (score.scoreGiven * link.most) / score.scoreMaximum : score.scoreGiven;
    const isNewAttempt = score["https://canvas.instructure.com/lti/submission"]?.new_submission !== false;
    link.grades.set(member.sub, {
      time,
      value: counts && score.scoreGiven !== undefined ? scaled : null,
      attempts: (earlier?.attempts ?? 0) + Number(isNewAttempt),
      submittedAt: score.submission?.submittedAt ?? score.timestamp,
    });
    return json({});
  }
}
