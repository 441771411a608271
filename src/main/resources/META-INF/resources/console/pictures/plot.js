// A canvas between two axes, which the pointer and the keys can pan and zoom. It draws a scene:
//
//   label               what a screen reader says
//   x, y                {kind, title}, with a kind of axes.js
//   domains(w, h)       [[left, right], [bottom, top]] for a canvas of that size
//   limits(x, y)        optional: {least, extent}, the least zoom and how far it pans, given the scales of those domains
//   ground              the colour behind all
//   draw(context, x, y)
//   facts(place, x, y)  the tooltip's [[label, text], …] at a place on the canvas, or null

import { element, show } from '../dom.js';
import { fitted, spelledOut } from '../result/cell-text.js';
import { colour } from '../theme.js';
import { ticksOf } from './axes.js';
import { d3 } from './d3.js';

const MARGIN = { top: 10, right: 40, bottom: 42, left: 40 };
const MOST_ZOOM = 1e5;
const PAN_STEP = 50;

/** A scene that takes longer to draw is moved as a picture during a gesture, and drawn when that rests. */
const FRAME_MILLIS = 12;
const REST_MILLIS = 120;

export class Plot {
  /** Whether a drag pans. */
  pans = true;
  /** Is called whenever the scales change. */
  onMove = () => {};

  #frame;
  #svg;
  #canvas = element('canvas');
  #tooltip = element('dl.tooltip', { hidden: true });
  #zoom = d3.zoom();
  #scene = null;
  #base;
  #drawn = { transform: d3.zoomIdentity, millis: 0 };
  #timer;

  constructor(frame) {
    this.#frame = frame;
    this.area = element('div.area', { role: 'application', tabindex: 0 }, this.#canvas);
    this.#svg = d3.select(frame).append('svg').attr('class', 'axes').attr('aria-hidden', true);
    for (const name of ['x', 'y']) this.#svg.append('g').attr('class', name);
    for (const name of ['x', 'y']) this.#svg.append('text').attr('class', `title ${name}`);
    const button = (label, text, onclick) => element('button', { 'aria-label': label, title: label, onclick }, text);
    frame.append(this.area, this.#tooltip, element('div.zoom',
      button('Zoom in', '+', () => this.#zoomBy(2)), button('Zoom out', '−', () => this.#zoomBy(0.5)), button('Fit to the data', '⤢', () => this.#fit())));

    this.#zoom.filter(({ type, button: pressed }) => type === 'wheel' || (this.pans && !pressed))
      .extent(() => [[0, 0], this.size]).on('zoom', () => this.#moved());
    d3.select(this.area).call(this.#zoom);
    this.area.addEventListener('keydown', (event) => this.#press(event));
    this.area.addEventListener('pointermove', (event) => this.#point(event));
    this.area.addEventListener('pointerleave', () => show(this.#tooltip));
    new ResizeObserver(() => this.#layOut()).observe(frame);
  }

  get #transform() {
    return d3.zoomTransform(this.area);
  }

  /** The scales of what is in view, from values to places on the canvas. */
  get scales() {
    return [this.#transform.rescaleX(this.#base[0]), this.#transform.rescaleY(this.#base[1])];
  }

  show(scene, { keepView = false } = {}) {
    this.#scene = scene;
    this.area.ariaLabel = `${scene.label} The arrow keys pan, plus and minus zoom, and 0 fits the data.`;
    this.#layOut(keepView);
  }

  #layOut(keepView = true) {
    const { clientWidth, clientHeight } = this.#frame;
    const scene = this.#scene;
    if (!scene || clientWidth === 0) return;
    const height = Math.max(1, clientHeight - MARGIN.top - MARGIN.bottom);
    const upright = scene.y.kind.scale(scene.domains(clientWidth, height)[1], [height, 0]);
    const left = MARGIN.left + Math.ceil(ticksOf(scene.y.kind, upright, false).width);
    const width = Math.max(1, clientWidth - left - MARGIN.right);
    const [across, up] = scene.domains(width, height);
    this.size = [width, height];
    this.#base = [scene.x.kind.scale(across, [0, width]), scene.y.kind.scale(up, [height, 0])];
    Object.assign(this.area.style, { left: `${left}px`, top: `${MARGIN.top}px`, width: `${width}px`, height: `${height}px` });
    this.#svg.select('g.x').attr('transform', `translate(${left}, ${MARGIN.top + height})`);
    this.#svg.select('g.y').attr('transform', `translate(${left}, ${MARGIN.top})`);
    this.#svg.select('.title.x').attr('x', left + width / 2).attr('y', clientHeight - 6).text(spelledOut(scene.x.title));
    this.#svg.select('.title.y').attr('transform', `translate(17, ${MARGIN.top + height / 2}) rotate(-90)`).text(spelledOut(scene.y.title));

    const { least, extent } = scene.limits?.(...this.#base) ?? { least: 1, extent: [[0, 0], this.size] };
    this.#zoom.scaleExtent([least, MOST_ZOOM]).translateExtent(extent);
    this.#drawn.millis = 0;
    d3.select(this.area).call(this.#zoom.transform, keepView ? this.#transform : d3.zoomIdentity);
  }

  #moved() {
    show(this.#tooltip);
    clearTimeout(this.#timer);
    const [x, y] = this.scales;
    for (const [name, scale, axis] of [['x', x, d3.axisBottom], ['y', y, d3.axisLeft]]) {
      const { values, labels } = ticksOf(this.#scene[name].kind, scale, name === 'x');
      this.#svg.select(`g.${name}`).call(axis(scale).tickValues(values).tickFormat((_, index) => labels[index]).tickSize(4).tickSizeOuter(0));
    }
    if (this.#drawn.millis < FRAME_MILLIS) {
      this.#draw();
    } else {
      const [now, then] = [this.#transform, this.#drawn.transform];
      const factor = now.k / then.k;
      this.#canvas.style.transform = `translate(${now.x - then.x * factor}px, ${now.y - then.y * factor}px) scale(${factor})`;
      this.#timer = setTimeout(() => this.#draw(), REST_MILLIS);
    }
    this.onMove();
  }

  #draw() {
    const started = performance.now();
    const [width, height] = this.size;
    const [x, y] = this.scales;
    Object.assign(this.#canvas, { width: Math.ceil(width * devicePixelRatio), height: Math.ceil(height * devicePixelRatio) });
    this.#canvas.style.transform = '';
    const context = this.#canvas.getContext('2d', { willReadFrequently: true });
    context.scale(devicePixelRatio, devicePixelRatio);
    context.fillStyle = colour(this.#scene.ground);
    context.fillRect(0, 0, width + 1, height + 1);
    context.fillStyle = colour('rule');
    for (const tick of ticksOf(this.#scene.x.kind, x, true).values) context.fillRect(Math.round(x(tick)), 0, 1, height);
    for (const tick of ticksOf(this.#scene.y.kind, y, false).values) context.fillRect(0, Math.round(y(tick)), width, 1);
    this.#scene.draw(context, x, y);
    // A canvas puts off its work until someone looks.
    context.getImageData(0, 0, 1, 1);
    this.#drawn = { transform: this.#transform, millis: performance.now() - started };
  }

  #zoomBy(factor) {
    d3.select(this.area).call(this.#zoom.scaleBy, factor);
  }

  #fit() {
    d3.select(this.area).call(this.#zoom.transform, d3.zoomIdentity);
  }

  #press(event) {
    const pan = (right, down) => () => d3.select(this.area)
      .call(this.#zoom.translateBy, (-right * PAN_STEP) / this.#transform.k, (-down * PAN_STEP) / this.#transform.k);
    const action = {
      ArrowLeft: pan(-1, 0), ArrowRight: pan(1, 0), ArrowUp: pan(0, -1), ArrowDown: pan(0, 1),
      '+': () => this.#zoomBy(2), '=': () => this.#zoomBy(2), '-': () => this.#zoomBy(0.5), 0: () => this.#fit(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  #point(event) {
    const facts = this.#scene && !event.buttons && this.#scene.facts(d3.pointer(event, this.area), ...this.scales);
    show(this.#tooltip, facts && facts.map(([label, text]) =>
      [element('dt', label), element('dd', text === null ? element('em', 'NULL') : fitted(text, ({ length }) => length <= 60))]));
    const [left, top] = d3.pointer(event, this.#frame);
    const beside = (place, size, room) => `${Math.max(0, place + size + 14 > room ? place - size - 14 : place + 14)}px`;
    this.#tooltip.style.left = beside(left, this.#tooltip.offsetWidth, this.#frame.clientWidth);
    this.#tooltip.style.top = beside(top, this.#tooltip.offsetHeight, this.#frame.clientHeight);
  }
}
