"use strict";

const TEXT_SIZES = [46, 42, 38, 34, 32, 30, 28, 26, 24]; // in pixels, on a slide of 1280 by 720

// Text is as large as will fit, in whichever fonts this computer has.
async function sizeText() {
  document.body.classList.add("measuring");
  document.body.getBoundingClientRect(); // laying the page out is what starts its fonts loading
  await document.fonts.ready;
  for (const body of document.querySelectorAll(":is(.text, .poll) > .body")) {
    const isProse = body.querySelector("p, li");
    for (const size of TEXT_SIZES.filter((size) => size <= 34 || !isProse)) {
      body.style.fontSize = `${size}px`;
      if (body.scrollHeight <= body.clientHeight && body.scrollWidth <= body.clientWidth) break;
    }
  }
  document.body.classList.remove("measuring");
}

document.addEventListener("DOMContentLoaded", async () => {
  // A slide should be whole when it appears, and when it is printed.
  for (const image of document.images) image.loading = "eager";

  // After the mouse has used a control, the arrow keys and a clicker turn the slides again.
  for (const control of document.querySelectorAll(".recording :is(input, select, button)")) {
    control.addEventListener("pointerdown", () => {
      const done = control.matches("select") ? "change" : "click";
      control.addEventListener(done, () => control.blur(), { once: true });
    });
  }

  await sizeText();
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    center: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    backgroundTransition: "none",
    keyboardCondition: () => !document.activeElement.closest(".recording"),
    plugins: [RevealNotes],
  });
});
