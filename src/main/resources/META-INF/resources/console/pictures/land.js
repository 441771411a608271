// The land under the map, from the outlines of the countries.

import { colour } from '../theme.js';
import { d3 } from './d3.js';

/** In degrees. Without it the map still shows the data. */
const outline = await d3.json(import.meta.resolve('land')).then((world) => new Path2D(d3.geoPath()(world)), () => null);

export const LAND_NOTE = outline ? null : 'The coastline could not be loaded.';

/** @param copies a scale of longitudes for each time that the world comes round within the view */
function placed(copies, y) {
  const path = new Path2D();
  for (const x of outline ? copies : []) path.addPath(outline, { a: x(1) - x(0), d: y(1) - y(0), e: x(0), f: y(0) });
  return path;
}

export function drawLand(context, copies, y) {
  context.fillStyle = colour('land');
  context.fill(placed(copies, y));
  // The outlines stop short of the South Pole, which must not pass for open sea.
  Object.assign(context, { fillStyle: colour('muted'), font: 'italic 11px sans-serif', textAlign: 'center', textBaseline: 'middle' });
  for (const x of copies) context.fillText('Antarctica is not drawn', x(45), y(-85));
}

/** Strokes every outline and then wipes the land, so that the coasts are left and the borders are not. */
export function drawCoast(context, copies, y, tone) {
  const path = placed(copies, y);
  const layer = new OffscreenCanvas(context.canvas.width, context.canvas.height).getContext('2d', { willReadFrequently: true });
  layer.setTransform(context.getTransform());
  Object.assign(layer, { strokeStyle: colour(tone), lineWidth: 1.4, lineJoin: 'bevel' });
  layer.stroke(path);
  layer.globalCompositeOperation = 'destination-out';
  layer.fill(path);
  context.save();
  context.resetTransform();
  context.drawImage(layer.canvas, 0, 0);
  context.restore();
}
