// Typesets with KaTeX, which also writes MathML for screen readers.
"use strict";

// A stop or comma joins the formula before it. Left outside, it could begin the next line.
function takePunctuation(element) {
  const next = element.nextSibling;
  if (!(next instanceof Text && /^[.,;:?]/.test(next.data))) return "";
  const mark = next.data[0];
  next.deleteData(0, 1);
  return `\\text{${mark}}`;
}

// Equations that share a line are typeset apart, so that a narrow screen breaks the line between them.
function sideBySide(tex) {
  return tex.includes("\\begin{aligned}") ? [tex] : tex.split("\\qquad");
}

function typeset(tex, element) {
  return katex.renderToString(tex, {
    displayMode: element.matches("div"),
    output: element.closest(".notes") ? "mathml" : "htmlAndMathml", // the speaker's window lacks KaTeX's styles
    throwOnError: false,
    strict: false,
  });
}

document.addEventListener("DOMContentLoaded", () => {
  for (const element of document.querySelectorAll(".math")) {
    const tex = element.textContent;
    const formulas = element.matches("div") ? sideBySide(tex) : [tex + takePunctuation(element)];
    element.innerHTML = formulas.map((formula) => typeset(formula, element)).join("");
  }
});
