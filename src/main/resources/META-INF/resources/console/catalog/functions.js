// The functions in the catalog: those of each plugin, those defined in SQL, and the built-in ones.

import { badge, element } from '../dom.js';
import { counted } from '../format.js';
import { highlighted } from '../sql/highlight.js';
import { quoted } from '../sql/tokens.js';
import { schema, usageOf } from './schema.js';
import { inserter } from './table-entry.js';

/** What the user has opened stays open when the list is drawn again. */
const opened = new Set();

function disclosure(key, summary, inside, open = opened.has(key)) {
  const onclick = ({ currentTarget }) => (currentTarget.parentNode.open ? opened.delete(key) : opened.add(key));
  return element('details', { 'data-name': key, open }, element('summary', { onclick }, summary), element('div.inside', inside));
}

/** The functions that have some text in a name or in their description, by origin. */
export function functionGroups(wanted) {
  const matching = (functions) => functions.filter(({ name, aliases, description }) =>
    [name, ...aliases, description].join('\n').toLowerCase().includes(wanted));
  const builtIn = matching(schema.functions.filter(({ kind }) => kind));
  const groups = [
    ...schema.plugins.map(({ name, version, functions, error }) => groupView(`${name} ${version}`, matching(functions), error)),
    groupView('Defined in SQL', matching(schema.functions.filter(({ plugin }) => !plugin))),
    builtIn.length > 0 && disclosure('(built in)', [element('span.muted', 'Built in'), badge('plain', String(builtIn.length))],
      functionViews(builtIn), wanted ? true : undefined),
  ].filter(Boolean);
  return groups.length > 0 && [element('h2', 'Functions'), groups];
}

function groupView(title, functions, error = null) {
  return (functions.length > 0 || error) && element('div',
    element('h3', title), error && element('p.problem', error), functionViews(functions));
}

/** One entry for each name, with all its overloads. */
function functionViews(functions) {
  return [...Map.groupBy(functions, ({ name }) => name)].map(([name, overloads]) => {
    const hooks = new Set(overloads.flatMap((each) => each.hooks));
    return disclosure(name, [element('code', name), hooks.size > 0 && badge('good', counted(hooks.size, 'hook'))],
      overloads.map((declared, index) => overloadView(declared, overloads[index - 1])));
  });
}

function overloadView(declared, previous) {
  const { name, aliases, arguments: parameters, description, hooks, derived, notDerived, body } = declared;
  const call = parameters ? `${quoted(name)}(${parameters.map((each) => quoted(each.name)).join(', ')})` : `${name}(`;
  return [
    description && description !== previous?.description && element('p', description),
    inserter(call, { title: 'Insert a call' }, element('code.muted', usageOf(declared))),
    aliases.length > 0 && element('p.muted', `Also ${aliases.join(', ')}`),
    body && element('code.definition', highlighted(body)),
    hooks.length > 0 && element('p', hooks.map((hook) => badge('good', hook)), derived && badge('special', 'derived')),
    notDerived && element('p.muted', `No hook: ${notDerived}`),
  ];
}
