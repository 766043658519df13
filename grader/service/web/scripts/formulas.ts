// The server hands formulas over as code spans. MathML needs neither fonts nor inline styles.
import { render } from "katex";
import { all, make } from "./dom";

for (const code of all(".prose :not(pre) > code")) {
  const [, fence, formula] = /^(\$\$?)([^$]+)\1$/.exec(code.textContent?.trim() ?? "") ?? [];
  if (!formula) continue;
  const typeset = make("span", { className: fence === "$$" ? "formula" : "" });
  try {
    render(formula, typeset, { output: "mathml", displayMode: fence === "$$" });
    code.replaceWith(typeset);
  } catch {
    // A formula that cannot be typeset stays readable as code.
  }
}
