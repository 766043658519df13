// Reads and writes as much HTML as tests without a browser need.

const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

export const escaped = (text) => text.replace(/[&<>"']/g, (letter) => ENTITIES[letter]);
export const unescaped = (text) =>
  text.replace(/&[#\w]+;/g, (entity) => Object.keys(ENTITIES).find((letter) => ENTITIES[letter] === entity) ?? entity);

/** Returns the address and the hidden fields of the first form that holds `words`. */
export function formIn(html, words) {
  const form = html.match(/<form.*?<\/form>/gs)?.find((each) => each.includes(words));
  if (!form) throw new Error(`The page has no form with "${words}": ${html}`);
  const hidden = [...form.matchAll(/type="hidden" name="([^"]*)" value="([^"]*)"/g)];
  return {
    action: unescaped(/action="([^"]*)"/.exec(form)?.[1] ?? ""),
    fields: Object.fromEntries(hidden.map(([, name, value]) => [name, unescaped(value)])),
  };
}
