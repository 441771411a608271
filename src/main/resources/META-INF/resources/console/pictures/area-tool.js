// Lets the user drag a box or a circle on the map, and keeps it drawn there.

import { d3 } from './d3.js';

/** A shorter drag is a click. */
const LEAST_PIXELS = 5;

const onGlobe = (latitude) => Math.max(-90, Math.min(90, latitude));

export class AreaTool {
  #plot;
  #outline;
  #shape = null;
  #area = null;
  #start = null;

  /** `onDrawn` gets `{west, south, east, north}` or `{centre, radians}`, with the `digits` that a pixel tells apart. */
  constructor(plot, onDrawn) {
    this.#plot = plot;
    this.#outline = d3.select(plot.area).append('svg').attr('aria-hidden', true).append('path').attr('class', 'drawn');
    plot.onMove = () => this.#draw();
    const finish = (from, to) => {
      this.#stretch(from, to);
      if (this.#area) onDrawn(this.#area);
    };
    d3.select(plot.area)
      .on('pointerdown.area', (event) => {
        if (!this.#shape || event.button) return;
        this.#start = d3.pointer(event);
        plot.area.setPointerCapture(event.pointerId);
      })
      .on('pointermove.area', (event) => this.#start && this.#stretch(this.#start, d3.pointer(event)))
      .on('pointerup.area', (event) => {
        if (this.#start) finish(this.#start, d3.pointer(event));
        this.#start = null;
      })
      .on('pointercancel.area', () => this.clear())
      .on('keydown.area', (event) => {
        const [width, height] = plot.size;
        if (event.key === 'Escape' && this.#start) {
          event.preventDefault();
          this.clear();
        } else if (event.key === 'Enter' && this.#shape && !event.ctrlKey && !event.metaKey) {
          // The middle of the view, which the other keys can move.
          if (this.#shape === 'box') finish([width / 4, height / 4], [width * 0.75, height * 0.75]);
          else finish([width / 2, height / 2], [width / 2, height / 4]);
        }
      });
  }

  /** `'box'`, `'circle'`, or null to pan. */
  set shape(shape) {
    this.#shape = shape;
    this.#plot.pans = !shape;
    this.#plot.area.classList.toggle('drawing', Boolean(shape));
  }

  clear() {
    this.#area = null;
    this.#start = null;
    this.#draw();
  }

  #stretch(from, to) {
    const [x, y] = this.#plot.scales;
    const [one, other] = [from, to].map(([left, top]) => [x.invert(left), onGlobe(y.invert(top))]);
    const digits = Math.max(0, Math.ceil(-Math.log10(y.invert(0) - y.invert(1))));
    const [[west, east], [south, north]] = [0, 1].map((axis) => d3.extent([one[axis], other[axis]]));
    const area = this.#shape === 'box' ? { west, south, east, north } : { centre: one, radians: d3.geoDistance(one, other) };
    this.#area = Math.hypot(to[0] - from[0], to[1] - from[1]) < LEAST_PIXELS ? null : { ...area, digits };
    this.#draw();
  }

  #draw() {
    if (!this.#area) return this.#outline.attr('d', null);
    const [x, y] = this.#plot.scales;
    const { west, south, east, north, centre, radians } = this.#area;
    if (!centre) return this.#outline.attr('transform', null).attr('d', `M${x(west)},${y(north)}H${x(east)}V${y(south)}H${x(west)}Z`);
    // A circle on the globe is no circle on the map, and may hold a pole.
    const projection = d3.geoEquirectangular().rotate([-centre[0], 0]).scale(((y(0) - y(1)) * 180) / Math.PI).translate([0, y(0)]);
    return this.#outline.attr('transform', `translate(${x(centre[0])}, 0) scale(${(x(1) - x(0)) / (y(0) - y(1))}, 1)`)
      .attr('d', d3.geoPath(projection)(d3.geoCircle().center(centre).radius((radians * 180) / Math.PI).precision(2)()));
  }
}
