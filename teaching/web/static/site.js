// Whatever is too wide for the page scrolls by itself. The keyboard must be able to reach it to do so, and since
// phones hide their scroll bars, a note says it in words.
"use strict";

function watch(box) {
  // The note stands after the box. Inside, it would change the width that decides whether it is shown.
  const note = document.createElement("div");
  note.className = "scroll-note";
  note.textContent = "Scroll sideways →";
  new ResizeObserver(() => {
    if (box.scrollWidth > box.clientWidth) {
      box.tabIndex = 0;
      box.after(note);
    } else {
      box.removeAttribute("tabindex");
      note.remove();
    }
  }).observe(box);
}

window.addEventListener("load", async () => {
  await document.fonts.ready; // they decide how wide a formula is
  for (const box of document.querySelectorAll("article :is(div, p, pre)")) {
    if (getComputedStyle(box).overflowX === "auto") watch(box);
  }
});
