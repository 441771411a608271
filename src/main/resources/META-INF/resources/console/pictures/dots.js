// Dots, for the map and the charts: drawing them, and finding the one under the pointer.

import { d3 } from './d3.js';

const REACH = 10;

/** The pixels that a disc covers, as `[right, down, opacity]` from its centre. */
function discOf(radius) {
  const offsets = d3.range(-Math.ceil(radius), Math.ceil(radius) + 1);
  return d3.cross(offsets, offsets, (right, down) => [right, down, Math.min(1, radius + 0.5 - Math.hypot(right, down))])
    .filter(([, , opacity]) => opacity > 0.1);
}

/** A linear scale as plain arithmetic, which is many times faster than calling it. */
function linear(scale) {
  const [[from, to], [start, end]] = [scale.domain().map(Number), scale.range()];
  const factor = (end - start) / (to - from);
  return (value) => start + (value - from) * factor;
}

/**
 * Draws in the order of the rows, over what the canvas has, which must be opaque. It writes the pixels itself: a canvas
 * takes a large part of a second for 100,000 arcs.
 */
export function drawDots(context, { xs, ys }, { palette, indexes }, x, y) {
  const { width, height } = context.canvas;
  const ratio = context.getTransform().a;
  const image = context.getImageData(0, 0, width, height);
  const pixels = image.data;
  const radius = ratio * (xs.length > 20_000 ? 1.1 : xs.length > 1000 ? 1.9 : 3.2);
  const disc = discOf(radius);
  const colours = palette.map((text) => d3.rgb(text));
  const [across, down] = [linear(x), linear(y)];
  for (let row = 0; row < xs.length; row++) {
    const left = Math.round(across(xs[row]) * ratio);
    const top = Math.round(down(ys[row]) * ratio);
    if (!(left > -radius && left < width + radius && top > -radius && top < height + radius)) continue;
    const { r, g, b } = colours[indexes[row]];
    for (const pixel of disc) {
      const column = left + pixel[0];
      const line = top + pixel[1];
      if (column < 0 || column >= width || line < 0 || line >= height) continue;
      const at = 4 * (line * width + column);
      pixels[at] += (r - pixels[at]) * pixel[2];
      pixels[at + 1] += (g - pixels[at + 1]) * pixel[2];
      pixels[at + 2] += (b - pixels[at + 2]) * pixel[2];
    }
  }
  context.putImageData(image, 0, 0);
}

/** The row of the dot nearest to a place on the canvas, the topmost of equals; -1 if none is near. */
export function nearestDot({ xs, ys }, [left, top], x, y) {
  const [across, down] = [linear(x), linear(y)];
  let [nearest, least] = [-1, REACH ** 2];
  for (let row = 0; row < xs.length; row++) {
    const distance = (across(xs[row]) - left) ** 2 + (down(ys[row]) - top) ** 2;
    if (distance <= least) [nearest, least] = [row, distance];
  }
  return nearest;
}

export const countPlaced = ({ xs, ys }) => xs.reduce((count, value, row) => count + !Number.isNaN(value + ys[row]), 0);
