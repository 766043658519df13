// A marker's view of a source file gets colours, and a click on a line starts a comment there.
import { cppLanguage } from "@codemirror/lang-cpp";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { all, find, make } from "./dom";
import { isCudaSource } from "./languages";

const source = find(".source");
const lines = all(".line > code", source);
const form = find<HTMLFormElement>(".line-comment");

if (isCudaSource(source.dataset.file ?? "")) {
  const text = lines.map((line) => line.textContent).join("\n");
  for (const line of lines) line.replaceChildren();
  let at = 0;
  highlightCode(
    text,
    cppLanguage.parser.parse(text),
    classHighlighter,
    (piece, className) => lines[at]?.append(make("span", { className }, piece)),
    () => at++,
  );
}

source.addEventListener("click", (event) => {
  const line = (event.target as HTMLElement).closest<HTMLElement>(".line");
  if (!line || getSelection()?.toString()) return;
  find<HTMLInputElement>("[name=line]", form).value = line.dataset.line ?? "";
  line.after(form);
  find("[name=text]", form).focus();
});

const first = source.querySelector<HTMLElement>(".found");
if (first) source.scrollTop = first.offsetTop - source.clientHeight / 3;
