// A visitor keeps cookies, follows redirects and posts forms, for the sign-ins that need no real browser.
import { formIn, unescaped } from "./html.mjs";

export class Visitor {
  /** Each host has its cookies by name. */
  cookies = {};
  /** These are all the addresses that were asked for. */
  trail = [];

  /** Resolves to the last page. Its `submit(words)` posts the hidden fields of the form that has these words. */
  async open(address, fields) {
    const url = new URL(address);
    this.trail.push(url.href);
    const cookies = (this.cookies[url.hostname] ??= {});
    const response = await fetch(url, {
      method: fields ? "POST" : "GET",
      body: fields && new URLSearchParams(fields),
      headers: { Cookie: Object.values(cookies).join("; ") },
      redirect: "manual",
    });
    for (const line of response.headers.getSetCookie()) cookies[line.split("=")[0]] = line.split(";")[0];
    const html = await response.text();
    if (response.headers.has("location")) return this.open(new URL(response.headers.get("location"), url));
    const form = (words = "") => formIn(html, words);
    return {
      visitor: this,
      status: response.status,
      headers: response.headers,
      path: url.pathname,
      text: unescaped(html.replace(/<[^>]*>/g, " ").replace(/\s+/g, " ")),
      form,
      submit: (words, more) => this.open(new URL(form(words).action, url), { ...form(words).fields, ...more }),
    };
  }

  /** Resolves to the id under which the course knows the visitor, or to undefined. */
  async idAt(origin) {
    return /signed in as (\S+)\./.exec((await this.open(`${origin}/account`)).text)?.[1];
  }
}
