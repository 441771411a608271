// The result that is shown, under its three tabs: table, map and chart.

import { byId, show } from '../dom.js';
import { coordinatesOf, isNumeric } from './columns.js';
import * as grid from './grid.js';

const tabs = [...byId('tabs').children];

/** The libraries and the coastline are fetched when a picture is first wanted. */
const PICTURES = { map: () => import('../pictures/map.js'), chart: () => import('../pictures/chart.js') };

/** `{result, report, statement}`. A query that was only planned has no result, and one that was cut may have no report. */
let shown = null;
let growing = false;
/** The user's last choice, which holds for every result that allows it. */
let preferred = 'table';

export const shownResult = () => shown;

export function clearResult() {
  shown = null;
  growing = false;
  grid.clear();
  show(byId('notice'));
  update();
}

/** Shows the rows that have come so far. */
export function showGrowing(result) {
  if (!growing) {
    growing = true;
    update();
  }
  grid.showRows(result);
}

export function showResult(result, report, statement) {
  shown = { result, report, statement };
  update();
  if (result) grid.showRows(result);
}

function update() {
  const columns = shown?.result?.columns ?? [];
  const possible = {
    table: growing || columns.length > 0,
    map: coordinatesOf(columns) !== null || Boolean(shown?.report?.scans.some(({ boxes }) => boxes)),
    chart: columns.some(isNumeric),
  };
  const chosen = [preferred, 'table', 'map'].find((name) => possible[name]);
  for (const tab of tabs) {
    const name = tab.value;
    Object.assign(tab, { disabled: !possible[name], ariaSelected: name === chosen, tabIndex: name === chosen ? 0 : -1 });
    tab.title = possible[name] ? '' : tab.dataset.needs ?? '';
    byId(name).hidden = !possible[name] || (name !== 'table' && name !== chosen);
  }
  byId('tabs').hidden = !chosen;
  byId('panels').dataset.chosen = chosen ?? '';
  byId('open-downloads').hidden = !shown?.result;
  if (chosen in PICTURES) draw(chosen, shown);
}

async function draw(name, wanted) {
  try {
    const { drawPicture } = await PICTURES[name]();
    if (wanted === shown) drawPicture(wanted);
  } catch (error) {
    show(byId('problem'), `Cannot draw the ${name}: ${error.message}`);
  }
}

function choose(tab) {
  preferred = tab.value;
  update();
  tab.focus();
}

byId('tabs').addEventListener('click', ({ target }) => tabs.includes(target) && choose(target));
byId('tabs').addEventListener('keydown', ({ key, target }) => {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
  const enabled = tabs.filter(({ disabled }) => !disabled);
  if (step) choose(enabled.at((enabled.indexOf(target) + step) % enabled.length));
});
