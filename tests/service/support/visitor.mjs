// Someone who is signed in by a cookie, and reads pages and posts forms without a browser.
import assert from "node:assert/strict";
import { formIn } from "./html.mjs";

export const formWith = (html, words) => formIn(html, words).fields;

export class Visitor {
  /** A new link ends the person's earlier sessions and tokens. */
  static async signIn(course, id) {
    const visitor = new Visitor();
    visitor.origin = course.origin;
    visitor.link = course.origin + new URL(course.link(id)).pathname;
    visitor.setCookie = (await fetch(visitor.link, { redirect: "manual" })).headers.get("set-cookie");
    visitor.cookie = visitor.setCookie.split(";")[0];
    visitor.csrf = /data-csrf="(\w*)"/.exec((await visitor.request("GET", "/account")).text)[1];
    return visitor;
  }

  async request(method, path, body, headers = { "X-CSRF-Token": this.csrf ?? "" }) {
    const options = { method, body, headers: { Cookie: this.cookie, ...headers }, redirect: "manual" };
    const response = await fetch(this.origin + path, options);
    return { status: response.status, headers: response.headers, text: await response.text() };
  }

  async page(path) {
    const { status, text } = await this.request("GET", path);
    assert.equal(status, 200, `${path}: ${text}`);
    return text;
  }

  /** Fails unless the reply has this status. Refusals come as JSON. */
  async post(path, fields, status = 200) {
    const body = new URLSearchParams({ ...fields, csrf: this.csrf });
    const reply = await this.request("POST", path, body, { Accept: "application/json" });
    assert.equal(reply.status, status, `${path}: ${reply.text}`);
    return JSON.parse(reply.text);
  }

  /** Resolves to the name under which the staff's pages know a student's work. */
  async aliasOf(assignment, id) {
    const rows = (await this.page(`/staff/${assignment}/students`)).split("<tr");
    return /\/work\/(\w+)/.exec(rows.find((row) => row.includes(id) && row.includes("/work/")))[1];
  }
}
