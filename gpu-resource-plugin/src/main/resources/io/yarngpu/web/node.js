// The NodeManager's page.
import {chart} from './chart.js';
import {SIGNS, badge, byId, el, link, muted, show} from './dom.js';
import {keepFresh} from './refresh.js';
import {table} from './table.js';
import {LOOKS, gibibytes, levelOf, lookOf, span, stateOf} from './words.js';

/** Beyond this many, a card's units are counted and not drawn. */
const MOST_UNITS_DRAWN = 64;
const PCIE_STRENGTHS = {SYS: 0, SOC: 0, NODE: 1, PHB: 1, PXB: 2, PIX: 2};

const fact = (name, value) => el('div', {}, el('dt', {}, name), el('dd', {}, value ?? muted('unknown')));

function reading(value, unit, limit, limitName) {
  return value == null ? null : [`${Math.round(value)} ${unit}`, limit != null && muted(` ${limitName} ${Math.round(limit)}`)];
}

function notice(warning) {
  const level = levelOf(warning);
  return el('p', {class: `notice ${level}`}, el('b', {}, SIGNS[level], `${warning.title}. `), warning.detail);
}

function holder(node, lease, units) {
  return el('li', {},
    el('b', {}, lease.user), ' ',
    muted(`for ${span((node.now - lease.grantedAt) / 1000)}${units ? `, ${units}` : ''}`), ' ',
    lease.launch === 'privileged-docker' && badge('warn', 'privileged Docker'),
    el('div', {}, link(lease.application, `${node.resourceManager}/cluster/app`, lease.application)),
    el('div', {},
      link(lease.container, 'node/container', lease.container), muted(' · '),
      link('logs', 'node/containerlogs', lease.container, lease.user)));
}

function unitChips(units) {
  if (units.length > MOST_UNITS_DRAWN) {
    return el('p', {}, `${units.filter(unit => unit.state === 'held').length} of ${units.length} shares held`);
  }
  return el('div', {class: 'squares'}, units.map((unit, index) => {
    const look = lookOf(unit);
    return el('span', {class: `square chip ${look}`, title: [unit.id, LOOKS[look].name, unit.reason].filter(Boolean).join('\n')},
      `${LOOKS[look].sign} ${unitName(unit, index)}`);
  }));
}

const unitName = (unit, index) => unit.kind === 'share' ? `share ${index + 1}` : `${unit.profile ?? 'MIG'} #${index}`;

function panel(node, card) {
  const look = lookOf(card);
  const divided = card.units.some(unit => unit.kind !== 'card');
  const leases = node.leases.filter(lease => lease.units.some(unit => unit.card === card.uuid));
  const partsOf = lease => divided && card.units
    .flatMap((unit, index) => lease.units.some(held => held.id === unit.id) ? [unitName(unit, index)] : [])
    .join(', ');
  const {history} = card;
  return el('article', {class: `panel ${look}`, id: card.uuid},
    el('h2', {}, `GPU ${card.index}`, muted(card.model ?? 'Unknown model'),
      el('span', {class: `square chip ${look}`}, `${LOOKS[look].sign} ${stateOf(card)}`)),
    card.reason && el('p', {class: `notice ${card.sick ? 'bad' : 'warn'}`}, card.reason),
    el('div', {class: 'charts'},
      chart({
        name: 'Utilisation',
        now: card.utilizationPercent == null ? null : `${card.utilizationPercent}%`,
        times: history.at,
        values: history.utilizationPercent,
        most: 100,
      }),
      chart({
        name: 'Memory',
        now: card.usedMemoryMiB == null ? null :
          `${gibibytes(card.usedMemoryMiB)}${card.memoryMiB == null ? '' : ` / ${gibibytes(card.memoryMiB)}`} GiB`,
        times: history.at,
        values: history.usedMemoryMiB,
        most: card.memoryMiB ?? Math.max(...history.usedMemoryMiB),
      })),
    el('dl', {},
      fact('Temperature', reading(card.temperatureCelsius, '°C', card.slowdownCelsius, 'slows at')),
      fact('Power', reading(card.powerWatts, 'W', card.powerLimitWatts, 'of')),
      card.idle && fact('Idle for', span(card.idleSeconds))),
    divided && unitChips(card.units),
    el('ul', {class: 'holders'},
      leases.map(lease => holder(node, lease, partsOf(lease))),
      card.state === 'held' && leases.length === 0 && el('li', {}, muted('The holder is hidden by ACLs.'))),
    el('small', {class: 'muted'}, card.uuid, card.minor != null && ` · /dev/nvidia${card.minor}`));
}

function renderTopology({cards, topology}) {
  const cell = (word, onDiagonal) => onDiagonal
    ? el('td', {class: 'muted'}, '·')
    : el('td', {class: `strength${word?.startsWith('NV') ? 3 : PCIE_STRENGTHS[word] ?? 0}`}, word ?? '?');
  byId('topology').hidden = topology.length < 2;
  show('topology',
    el('h2', {}, 'Topology'),
    el('table', {class: 'matrix'},
      el('tr', {}, el('td', {}), cards.map(card => el('th', {scope: 'col'}, `GPU ${card.index}`))),
      topology.map((row, from) => el('tr', {},
        el('th', {scope: 'row'}, `GPU ${cards[from].index}`),
        row.map((word, to) => cell(word, from === to))))),
    el('p', {class: 'muted'}, 'From fast to slow: NV# (that many NVLinks), PIX (one PCIe switch), PXB (several), ' +
      'PHB (a host bridge), NODE (between host bridges), SYS (between sockets).'));
}

function renderNamed(node) {
  const holders = resource => node.leases.flatMap(lease => {
    const units = lease.units.filter(unit => unit.resource === resource);
    return units.length > 0 ? [holder(node, lease, units.map(unit => unit.label).join(', '))] : [];
  });
  byId('named').hidden = node.namedResources.length === 0;
  table('named', {
    title: 'Named resources',
    rows: node.namedResources,
    columns: [
      {name: 'Resource', value: row => row.resource},
      {name: 'Free', class: 'number', value: row => row.free},
      {name: 'Held', class: 'number', value: row => row.held},
      {name: 'Holders', value: row => row.held, cell: row => el('ul', {class: 'holders'}, holders(row.resource))},
    ],
  });
}

let firstTime = true;
keepFresh(node => {
  document.title = `GPUs of ${node.node}`;
  show('name', `of ${node.node}`);
  byId('cluster').href = `${node.resourceManager}/gpus`;
  show('facts',
    fact('Driver', node.driver.version),
    fact('Fence', node.fence.kind),
    fact('Last reading', node.driver.ageSeconds == null ? null : `${span(node.driver.ageSeconds)} ago`),
    fact('Probe time', `${node.driver.probeMillis} ms`),
    Object.entries(node.totals).filter(([, total]) => total > 0).map(([resource, total]) => fact(resource, total)));
  show('notices', node.warnings.map(notice));
  show('cards', node.cards.map(card => panel(node, card)));
  renderNamed(node);
  renderTopology(node);
  if (firstTime) {
    firstTime = false;
    byId(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
  }
});
