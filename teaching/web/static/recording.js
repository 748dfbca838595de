// Lets native controls choose among a plot's recorded frames. All the mathematics was done in Python.
"use strict";

class RecordedPlot {
  static MILLISECONDS_A_FRAME = 450;

  constructor(figure) {
    const { labels, frames, panels } = JSON.parse(figure.querySelector("script").textContent);
    Object.assign(this, { figure, labels, frames, panels });
    this.controls = [...figure.querySelectorAll("input, select")];
    this.button = figure.querySelector("button");
    this.fetched = new Map(); // holding on to an image keeps it in the browser's memory
    this.timer = null;

    this.controls.forEach((control, index) => {
      control.addEventListener("input", () => {
        this.pause();
        this.follow(index);
      });
      control.addEventListener("focus", () => this.fetchAlong(index));
      control.addEventListener("pointerenter", () => this.fetchAlong(index));
    });
    this.button?.addEventListener("click", () => (this.timer ? this.pause() : this.play()));
  }

  get setting() {
    return this.controls.map((control) => Number(control.type === "checkbox" ? control.checked : control.value));
  }

  address(panel) {
    return this.figure.dataset.pictures + panel.file;
  }

  // Linked sliders leave gaps in the grid. The control that moved keeps its place, and pushes the others.
  follow(moved) {
    const setting = this.setting;
    const distance = (frame) => frame.at.reduce((sum, stop, index) => sum + Math.abs(stop - setting[index]), 0);
    const candidates = this.frames.filter((frame) => frame.at[moved] === setting[moved]);
    const nearest = candidates.reduce((best, frame) => (distance(frame) < distance(best) ? frame : best));
    this.placeControls(nearest);
    this.show(nearest);
  }

  placeControls(frame) {
    this.controls.forEach((control, index) => {
      const stop = frame.at[index];
      control[control.type === "checkbox" ? "checked" : "value"] = stop;
      if (control.type === "range") {
        control.setAttribute("aria-valuetext", this.labels[index][stop]);
        control.nextElementSibling.textContent = this.labels[index][stop];
      }
    });
  }

  show(frame) {
    const row = this.figure.querySelector(".panels");
    const panels = frame.panels.map((position) => this.panels[position]);
    while (row.children.length > panels.length) row.lastElementChild.remove();
    panels.forEach((panel, place) => {
      const image = row.children[place] ?? row.appendChild(new Image());
      const alt = place === 0 ? `${this.figure.dataset.headline}. ${panel.alt}` : panel.alt;
      Object.assign(image, { loading: "eager", src: this.address(panel), alt });
      Object.assign(image, { width: panel.width, height: panel.height });
      image.style.setProperty("--width", panel.width);
    });
    row.style.setProperty("--across", panels.reduce((sum, panel) => sum + panel.width, 0));
    this.figure.querySelector(".reading").textContent = frame.note;
  }

  // Fetch every frame that this control can reach by itself, before it is asked for.
  fetchAlong(moving) {
    const setting = this.setting;
    const inReach = (frame) => frame.at.every((stop, index) => index === moving || stop === setting[index]);
    for (const position of this.frames.filter(inReach).flatMap((frame) => frame.panels)) {
      if (!this.fetched.has(position)) {
        this.fetched.set(position, Object.assign(new Image(), { src: this.address(this.panels[position]) }));
      }
    }
  }

  // Play runs the last slider to its end, from the beginning if it is there already.
  play() {
    const last = this.controls.length - 1;
    const slider = this.controls[last];
    const step = () => {
      slider.value = slider.value === slider.max ? 0 : Number(slider.value) + 1;
      this.follow(last);
      if (slider.value === slider.max) this.pause();
    };
    this.fetchAlong(last);
    this.button.textContent = "Pause";
    this.timer = setInterval(step, RecordedPlot.MILLISECONDS_A_FRAME);
    step();
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    if (this.button) this.button.textContent = "Play";
  }
}

document.addEventListener("DOMContentLoaded", () => {
  for (const figure of document.querySelectorAll(".recording:has(script)")) new RecordedPlot(figure);
});
