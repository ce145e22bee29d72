// The cluster's map: a tile for each node, and in it a square for each card.
import {badge, el, link, muted} from './dom.js';
import {LOOKS, gibibytes, levelOf, lookOf, stateOf} from './words.js';

export const distinct = values => [...new Set(values)];

function square(node, card, position) {
  const look = lookOf(card);
  const [parts] = card.resources;
  const all = card.resources.reduce((sum, each) => sum + each.free + each.held + each.outOfService, 0);
  const held = card.resources.reduce((sum, each) => sum + each.held, 0);
  const description = [
    `GPU ${card.index}, ${card.model ?? 'unknown model'}: ${stateOf(card)}`,
    card.reason,
    all > 1 && `${held} of ${all} ${parts.resource.endsWith('share') ? 'shares' : 'MIG instances'} held`,
    card.utilizationPercent != null && `${card.utilizationPercent}% busy`,
    card.usedMemoryMiB != null && `${gibibytes(card.usedMemoryMiB)} GiB in use`,
    ...node.leases.filter(lease => lease.cards.includes(position)).map(lease => `${lease.user}, ${lease.application}`),
  ].filter(Boolean).join('\n');
  const divided = all > 1 && look !== 'sick';
  let sign = LOOKS[look].sign;
  if (divided) {
    sign = `${held}/${all}`;
  } else if (look === 'held' && card.utilizationPercent != null) {
    sign = Math.round(card.utilizationPercent);
  }
  return el('a', {
    class: `square ${look}${divided ? ' divided' : ''}`,
    href: `${node.web}/gpus#${encodeURIComponent(card.uuid)}`,
    title: description,
    'aria-label': description,
  }, sign);
}

export function tile(node) {
  const {cards} = node;
  const users = distinct(node.leases.map(lease => lease.user));
  return el('article', {class: node.stale ? 'tile stale' : 'tile'},
    el('h3', {}, link(node.id, `${node.web}/gpus`)),
    el('p', {class: 'muted'}, distinct(cards.map(card => card.model ?? 'Unknown model')).join(', ')),
    el('div', {class: 'squares'},
      cards.length > 0
        ? cards.map((card, position) => square(node, card, position))
        : muted(`The scheduler counts ${node.counted}`)),
    users.length > 0 && el('p', {}, users.join(', ')),
    el('p', {class: 'badges'}, node.warnings.map(each => badge(levelOf(each), each.title, each.detail))));
}

export function legend() {
  const entry = (look, sign, text) => el('span', {}, el('i', {class: `square ${look}`}, sign), text);
  return [
    Object.entries(LOOKS).map(([look, {sign, name}]) =>
      look === 'held' ? entry(look, 87, 'Held, and % busy') : entry(look, sign, name)),
    entry('held divided', '2/7', 'Shares or MIG instances held'),
  ];
}
