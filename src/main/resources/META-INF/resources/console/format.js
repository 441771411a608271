// Quantities, for people. The values in a result's table never pass through here.

export const count = (value) => value.toLocaleString('en');

export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export function bytes(value) {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log10(Math.max(value, 1)) / 3), units.length - 1);
  return `${Number((value / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

export function duration(millis) {
  return millis < 1000 ? `${millis.toFixed(millis < 10 ? 1 : 0)} ms` : `${(millis / 1000).toFixed(1)} s`;
}

/** To some significant digits, but with all its whole ones. Past 2^53 a double does not have those, and says so. */
export function rounded(value, digits) {
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return `≈${value.toExponential(Math.min(digits, 15) - 1)}`;
  return String(Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

export const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);

/** Rounded down, so that only what is done reads 100%. */
export const percent = (fraction) => `${Math.floor(100 * fraction)}%`;

export const moment = (time) => new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
