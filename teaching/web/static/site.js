// Whatever is too wide for the page scrolls by itself. The keyboard must be able to reach it to do so.
"use strict";

window.addEventListener("load", async () => {
  await document.fonts.ready; // they decide how wide a formula is
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  const mayScroll = ".panels, .math-wrapper, .table-wrapper, .text_html, pre, p:has(> img)";
  document.querySelectorAll(mayScroll).forEach((element) => observer.observe(element));
});
