// A served course in a folder of its own, on a free port of loopback.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const source = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
export const sourceText = (path) => readFileSync(source(path), "utf8");
export const program = process.env.WARPMARK ?? source("build/warpmark");

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

export function tarOf(files) {
  const folder = mkdtempSync(join(tmpdir(), "warpmark-"));
  writeFiles(folder, files);
  const archive = execFileSync("tar", ["-cz", "-C", folder, "."], { maxBuffer: 1 << 30 });
  rmSync(folder, { recursive: true });
  return archive;
}

/** Resolves to the first value of `look` that is truthy. The time limit only ends a test that hangs. */
export async function until(look, seconds = 300) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await pause(50)) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`It never came true: ${look}`);
}

/** Writes a time that lies so many hours ahead, for a course whose zone is UTC. */
export const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString().slice(0, 16).replace("T", " ");

export class Course {
  log = "";
  #tokens = new Map();

  constructor(files) {
    this.folder = mkdtempSync(join(tmpdir(), "warpmark-"));
    this.write(files);
  }

  /** Serves the files until the test `context` ends. */
  static async serve(context, files, options = []) {
    const course = new Course(files);
    context.after(() => course.remove());
    return course.start(options);
  }

  write(files) {
    writeFiles(this.folder, files);
  }

  read(path) {
    return readFileSync(join(this.folder, path), "utf8");
  }

  /** Runs a command of warpmark on the course's folder. */
  command(name, ...words) {
    return execFileSync(program, [name, this.folder, ...words], { encoding: "utf8", stdio: "pipe" }).trim();
  }

  /** A second start takes the same port. */
  async start(options = [], environment = {}) {
    const listen = this.origin ? new URL(this.origin).host : "127.0.0.1:0";
    this.server = spawn(program, ["serve", this.folder, "--listen", listen, ...options], {
      env: { ...process.env, ...environment },
    });
    this.server.stderr.on("data", (text) => (this.log += text));
    const [first] = await Promise.race([once(this.server.stdout, "data"), once(this.server, "close")]);
    this.origin = /http:\S+/.exec(first)?.[0] ?? assert.fail(`The server ended with ${first}: ${this.log}`);
    return this;
  }

  async stop(signal = "SIGTERM") {
    if (!this.server || this.server.exitCode !== null || this.server.signalCode) return;
    this.server.kill(signal);
    await once(this.server, "exit");
  }

  async remove() {
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  token(id) {
    if (!this.#tokens.has(id)) this.#tokens.set(id, this.command("token", id));
    return this.#tokens.get(id);
  }

  /** A new link ends the person's earlier tokens. */
  link(id) {
    this.#tokens.delete(id);
    return /http\S+/.exec(this.command("invite", id))[0];
  }

  /** Calls the API. A plain object is sent as JSON. */
  async call(id, method, path, body) {
    const response = await fetch(this.origin + path, {
      method,
      headers: id ? { Authorization: `Bearer ${this.token(id)}` } : {},
      body: body?.constructor === Object ? JSON.stringify(body) : body,
      redirect: "manual",
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = response.headers.get("content-type") === "application/json";
    return {
      status: response.status,
      headers: response.headers,
      bytes,
      text: String(bytes),
      json: isJson ? JSON.parse(bytes) : undefined,
    };
  }

  /** Hands the files in, and resolves to the receipt once they are marked. */
  async handIn(id, assignment, files) {
    const reply = await this.call(id, "POST", `/api/assignments/${assignment}/submissions`, tarOf(files));
    assert.equal(reply.status, 201, reply.text);
    await until(async () => (await this.call(id, "GET", `/api/submissions/${reply.json.id}`)).json.state === "done");
    return reply.json;
  }

  /** Resolves to the rows of grades.csv by id. No cell may hold a comma. */
  async grades(staff) {
    const { text } = await this.call(staff, "GET", "/api/grades.csv");
    const [headings, ...rows] = text
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(","));
    return Object.fromEntries(
      rows.map((row) => [row[0], Object.fromEntries(headings.map((name, i) => [name, row[i]]))]),
    );
  }
}
