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

document.addEventListener("DOMContentLoaded", () => {
  for (const element of document.querySelectorAll(".math")) {
    const displayMode = element.tagName === "DIV";
    const tex = element.textContent + takePunctuation(element);
    katex.render(tex, element, { displayMode, throwOnError: false, strict: false });
  }
});
