// Pans and zooms the chart.

/** @import { Rect } from "./protocol.js" */
import { clamp } from "./dom.js";

const MARGIN = 8;
/** A small chart is not blown up further. */
const LARGEST_FIT = 1.4;

export class Viewport {
  #x = 0;
  #y = 0;
  #scale = 1;
  #size = { width: 1, height: 1 };
  /** Whether it follows the window's size, as it does until the user moves it. */
  #isFitted = true;

  /**
   * @param {HTMLElement} frame
   * @param {SVGElement} content
   */
  constructor(frame, content) {
    this.frame = frame;
    this.content = content;
    new ResizeObserver(() => this.#isFitted && this.fit()).observe(frame);
    frame.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top } = frame.getBoundingClientRect();
      this.zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 400), event.clientX - left, event.clientY - top);
    });
    let dragged = 0;
    frame.addEventListener("pointerdown", () => {
      dragged = 0;
    });
    frame.addEventListener("pointermove", (event) => {
      if (event.buttons !== 1) return;
      dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
      // A hand that shakes is still a click.
      if (dragged < 5) return;
      frame.setPointerCapture(event.pointerId);
      this.pan(event.movementX, event.movementY);
    });
    frame.addEventListener("click", (event) => dragged >= 5 && event.stopPropagation(), { capture: true });
  }

  fit(size = this.#size) {
    const { clientWidth, clientHeight } = this.frame;
    const scales = [(clientWidth - 2 * MARGIN) / size.width, (clientHeight - 2 * MARGIN) / size.height];
    this.#size = size;
    this.#scale = clamp(Math.min(...scales), 0.02, LARGEST_FIT);
    this.#x = (clientWidth - size.width * this.#scale) / 2;
    this.#y = (clientHeight - size.height * this.#scale) / 2;
    this.pan(0, 0);
    this.#isFitted = true;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  pan(x, y) {
    this.#isFitted = false;
    this.#x += x;
    this.#y += y;
    this.content.setAttribute("transform", `translate(${this.#x} ${this.#y}) scale(${this.#scale})`);
  }

  /** @param {number} factor */
  zoom(factor, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
    const scale = clamp(this.#scale * factor, 0.02, 5);
    const growth = scale / this.#scale - 1;
    this.#scale = scale;
    this.pan((this.#x - x) * growth, (this.#y - y) * growth);
  }

  /**
   * Brings the corner of `rect` into sight.
   *
   * @param {Rect} rect
   */
  reveal(rect) {
    const x = this.#x + rect.x * this.#scale;
    const y = this.#y + rect.y * this.#scale;
    const { clientWidth, clientHeight } = this.frame;
    if (x < 0 || y < 0 || x > clientWidth - MARGIN || y > clientHeight - MARGIN) {
      this.pan(clientWidth / 3 - x, clientHeight / 3 - y);
    }
  }
}
