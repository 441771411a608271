// Light or dark: the system's choice, unless the user has made the other.

import { byId, element } from './dom.js';
import { stored } from './stored.js';

const chosen = stored('localStorage', 'theme', '');
const page = document.documentElement;
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

/** The present value of one of theme.css's colours, for a canvas. */
export function colour(name) {
  const probe = document.body.appendChild(element('i', { hidden: true, style: { color: `var(--${name})` } }));
  const value = getComputedStyle(probe).color;
  probe.remove();
  return value;
}

export function onThemeChange(listener) {
  new MutationObserver(listener).observe(page, { attributeFilter: ['data-theme'] });
  systemIsDark.addEventListener('change', listener);
}

page.dataset.theme = chosen.get();
byId('theme').addEventListener('click', () => {
  const [system, other] = systemIsDark.matches ? ['dark', 'light'] : ['light', 'dark'];
  page.dataset.theme = (page.dataset.theme || system) === system ? other : '';
  chosen.set(page.dataset.theme);
});
