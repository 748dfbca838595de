"use strict";

document.addEventListener("DOMContentLoaded", () => {
  // A slide should be whole when it appears, and when it is printed.
  for (const image of document.images) image.loading = "eager";

  // After the mouse has used a control, the arrow keys and a clicker turn the slides again.
  for (const control of document.querySelectorAll(".recording :is(input, select, button)")) {
    control.addEventListener("pointerdown", () => {
      const done = control.matches("select") ? "change" : "click";
      control.addEventListener(done, () => control.blur(), { once: true });
    });
  }

  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    center: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    keyboardCondition: () => !document.activeElement.closest(".recording"),
    plugins: [RevealNotes],
  });
});
