// The plan as a tree, with each offload decision at its operator.

import { timeline } from './bars.js';
import { badge, element } from '../dom.js';
import { count } from '../format.js';

const OPERATORS = new Map([
  ['Sort', 'SORT'], ['TopK', 'TOP_K'], ['Aggregate', 'AGGREGATE'], ['Filter', 'FILTER'],
  ['HashJoin', 'JOIN'], ['IndexJoin', 'JOIN'], ['NestedLoopJoin', 'JOIN'],
]);

const OUTCOMES = {
  LEFT: () => badge('plain', 'left to the engine'),
  TAKEN: (device) => badge('good', `on ${device}`),
  HANDBACK: (device) => badge('warn', `handed back by ${device}`),
  FALLBACK: (device) => badge('bad', `${device} failed`),
};

export function planView(plan, decisions) {
  const roots = parse(plan);
  // Decisions come inputs first. Unless they pair off exactly they are listed, not misplaced.
  const candidates = roots.flatMap(inputsFirst).filter(operatorOf);
  const paired = candidates.length === decisions.length
    && candidates.every((node, index) => operatorOf(node) === decisions[index].operator);
  if (paired) candidates.forEach((node, index) => { node.decision = decisions[index]; });
  const apart = paired ? [] : decisions.map((decision) => ({ name: decision.operator, detail: '', inputs: [], decision }));
  return [roots, apart].filter((nodes) => nodes.length > 0).map((nodes) => element('ul.plan', nodes.map(nodeView)));
}

/** The text has a node on each line, two spaces further in than the node that reads it. */
function parse(plan) {
  const path = [{ inputs: [] }];
  for (const line of plan.split('\n')) {
    const [, indent, name, detail] = line.match(/^( *)(\S*) ?(.*)$/s);
    const node = { name, detail, inputs: [] };
    path.length = Math.min(path.length, (indent.length >> 1) + 1);
    path.at(-1).inputs.push(node);
    path.push(node);
  }
  return path[0].inputs;
}

const inputsFirst = (node) => [...node.inputs.flatMap(inputsFirst), node];

const operatorOf = ({ name, detail }) =>
  (name === 'Scan' && detail.includes(') where ') ? 'FILTER' : OPERATORS.get(name));

function nodeView({ name, detail, inputs, decision }) {
  return element('li',
    element('details',
      element('summary', element('strong', name),
        element('code', decision ? detail.replace(/ ?\[on \w+\]$/, '') : detail),
        decision && OUTCOMES[decision.outcome](decision.device)),
      decision?.groups && element('p.muted', groupsText(decision.groups)),
      decision?.millis && timeline(decision.millis)),
    decision && element('p.muted', decision.reason),
    inputs.length > 0 && element('ul', inputs.map(nodeView)));
}

const groupsText = ({ estimate, low, high, sample }) =>
  `About ${count(estimate)} groups (${count(low)} to ${count(high)}), from a sample of ${count(sample)} rows`;
