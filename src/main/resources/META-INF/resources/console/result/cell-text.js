// A value's text in a cell that may be too narrow for it.

import { UNSEEN, codePoint } from '../dom.js';

const NUMBER = /[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?/g;

/** More than the digits that a DECIMAL can have, so a number that starts before a cut is seen to go on after it. */
const LOOK_AHEAD = 64;

export const oneLine = (text) => text.replaceAll('\n', '↵').replaceAll('\t', '⇥');

/** As it is drawn, for measuring. */
export const spelledOut = (text) => text.replace(UNSEEN, codePoint);

/**
 * The text, or as much of its start as `fits` with an ellipsis. The cut never falls inside a number, even one within
 * a list or a sentence, since what was left would read as another number.
 */
export function fitted(text, fits) {
  if (fits(text)) return text;
  let [low, high] = [0, text.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (fits(`${text.slice(0, middle)}…`)) low = middle;
    else high = middle;
  }
  const split = [...text.slice(0, low + LOOK_AHEAD).matchAll(NUMBER)].find(({ 0: number, index }) => index < low && low < index + number.length);
  return `${text.slice(0, split?.index ?? low).replace(/[\ud800-\udbff]$/, '')}…`;
}
