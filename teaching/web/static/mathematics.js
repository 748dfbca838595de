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

document.addEventListener("DOMContentLoaded", () => {
  const settings = { throwOnError: false, strict: false };
  for (const element of document.querySelectorAll("span.math")) {
    katex.render(element.textContent + takePunctuation(element), element, settings);
  }
  for (const element of document.querySelectorAll("div.math")) {
    const equations = sideBySide(element.textContent);
    element.innerHTML = equations.map((tex) => katex.renderToString(tex, { ...settings, displayMode: true })).join("");
  }
});
