// The ResourceManager's page.
import {badge, byId, el, link, muted, show} from './dom.js';
import {distinct, legend, tile} from './map.js';
import {keepFresh} from './refresh.js';
import {table, viewOf} from './table.js';
import {count, gibibytes, span} from './words.js';

const CONTROLS = ['find', 'model', 'show', 'sort'];
const TILES_AT_FIRST = 240;

let cluster;
let tileLimit = TILES_AT_FIRST;

const sum = (items, amount) => items.reduce((total, item) => total + amount(item), 0);

const choices = () => Object.fromEntries(CONTROLS.map(id => [id, byId(id).value]).filter(([, value]) => value));

/** The ResourceManager filters, sorts and cuts, so a large fleet sends only what is drawn. */
function parameters() {
  const wanted = {...choices(), limit: tileLimit};
  for (const id of ['sick', 'idle']) {
    const {key, direction, limit} = viewOf(id);
    wanted[`${id}-sort`] = (direction < 0 ? '-' : '') + key;
    wanted[`${id}-limit`] = limit;
  }
  return wanted;
}

function renderFigures() {
  const figure = (kind, number, name, detail) =>
    el('div', {class: `figure ${number > 0 ? kind : ''}`}, el('b', {}, number), name, muted(detail));
  const {nodes, staleNodes, cards, free, held, idle, sick, waiting, unplaceable} = cluster.summary;
  show('figures',
    figure('good', free, 'cards free', `of ${cards} on ${count(nodes, 'node')}${staleNodes ? `, ${staleNodes} stale` : ''}`),
    figure('busy', held, 'cards held', `${idle} of them idle`),
    figure('bad', sick, 'sick or drained', 'YARN grants none of these'),
    figure('warn', waiting, 'containers waiting', `${unplaceable} that no node fits`));
}

function renderModels() {
  const states = {free: 'free', held: 'held', outOfService: 'sick', unknown: 'unknown'};
  const number = (name, field) => ({name, class: 'number', value: row => row[field]});
  const unit = resource => resource === 'yarn.io/gpu' ? null : [' ', muted(resource.replace('yarn.io/', ''))];
  table('models', {
    title: 'By model',
    empty: 'No node offers a GPU',
    rows: cluster.models,
    columns: [
      {
        name: 'Model',
        class: 'name',
        value: row => row.model,
        cell: row => [row.model ?? 'Unknown model', unit(row.resource)],
      },
      {
        name: 'Proportion',
        class: 'wide',
        value: row => row.free / sum(Object.keys(states), field => row[field]),
        cell: row => el('div', {class: 'bar', 'aria-hidden': true},
          Object.entries(states).filter(([field]) => row[field] > 0)
            .map(([field, look]) => el('i', {class: look, style: {flexGrow: row[field]}}))),
      },
      number('Free', 'free'),
      number('Held', 'held'),
      number('Out of service', 'outOfService'),
      ...cluster.models.some(row => row.unknown > 0) ? [number('Unknown', 'unknown')] : [],
    ],
  });
}

function renderMap() {
  const {nodes, matching, summary} = cluster;
  const more = () => {
    tileLimit *= 4;
    renew();
  };
  show('shown', matching.nodes === summary.nodes ? summary.nodes : `${matching.nodes} of ${summary.nodes}`);
  show('map',
    nodes.map(tile),
    matching.nodes > nodes.length && el('button', {class: 'more', click: more}, `Show more of ${matching.nodes}`),
    nodes.length === 0 && muted('No node matches.'));
}

const hidden = () => muted('hidden by ACLs');

function renderWaiting() {
  const amount = ([name, value]) => ({
    'memory-mb': `${gibibytes(value)} GiB`,
    vcores: count(value, 'core'),
    'yarn.io/gpu': count(value, 'GPU'),
  })[name] ?? `${value} ${name.replace('yarn.io/', '')}`;
  const each = ask => Object.entries(ask.each).reverse().map(amount).join(', ');
  const rank = ask => ['never', 'later', 'now'].indexOf(ask.fit);
  table('waiting', {
    title: 'Waiting for GPUs',
    empty: 'None',
    rows: cluster.waiting.sort((a, b) => rank(a) - rank(b)),
    columns: [
      {
        name: 'Application',
        value: ask => ask.application,
        cell: ask => ask.application ? link(ask.application, 'cluster/app', ask.application) : hidden(),
      },
      {name: 'Name', value: ask => ask.name},
      {name: 'User', value: ask => ask.user},
      {name: 'Queue', value: ask => ask.queue},
      {name: 'Containers', class: 'number', value: ask => ask.containers},
      {name: 'Each', class: 'name', value: each},
      {name: 'Outlook', value: rank, cell: ask => [ask.fit === 'never' && badge('bad', 'No node fits'), ' ', ask.why]},
    ],
  });
}

function renderCards(id, title, columns) {
  const holder = lease => el('div', {}, lease.user, ' ',
    link(lease.application, 'cluster/app', lease.application),
    lease.launch === 'privileged-docker' && [' ', badge('warn', 'privileged')]);
  table(id, {
    title,
    empty: 'None',
    rows: cluster[id],
    total: cluster.matching[id],
    renew,
    columns: [
      {
        name: 'Node',
        key: 'node',
        cell: row => [link(row.node, `${row.web}/gpus`), row.stale && [' ', badge('warn', 'stale')]],
      },
      {name: 'GPU', key: 'gpu', class: 'number', cell: ({card}) => card.index},
      {name: 'Model', key: 'model', cell: ({card}) => card.model},
      ...columns,
      {
        name: 'Holder',
        key: 'holder',
        cell: ({card, leases}) =>
          leases.length > 0 ? leases.map(holder) : card.state === 'held' ? hidden() : muted('none'),
      },
    ],
  });
}

function renderOthers() {
  const groups = Object.entries(cluster.withoutGpus);
  const details = byId('others');
  details.hidden = groups.length === 0;
  details.firstChild.textContent = `${count(sum(groups, ([, ids]) => ids.length), 'node')} with no GPU to show`;
  details.lastChild.replaceChildren(
    ...groups.map(([why, ids]) => el('p', {}, why, el('br', {}), muted(ids.join(', ')))));
}

function renderModelChoice(chosen, known) {
  const models = distinct(['', chosen, ...known]);
  const select = byId('model');
  // Replacing the options would close the list under someone's pointer.
  if (JSON.stringify(models) !== JSON.stringify([...select.options].map(option => option.value))) {
    select.replaceChildren(...models.map(model => el('option', {value: model}, model || 'All models')));
    select.value = chosen;
  }
}

function render(data) {
  cluster = data;
  renderFigures();
  renderModels();
  renderModelChoice(byId('model').value, cluster.models.map(row => row.model ?? ''));
  renderMap();
  renderWaiting();
  renderCards('sick', 'Sick and drained cards', [{name: 'Reason', key: 'reason', cell: ({card}) => card.reason}]);
  renderCards('idle', 'Held but idle', [
    {name: 'Idle for', key: 'idle', class: 'number', cell: ({card}) => span(card.idleSeconds)},
    {
      name: 'Memory in use',
      key: 'memory',
      class: 'number',
      cell: ({card}) => card.usedMemoryMiB == null ? muted('unknown') : `${gibibytes(card.usedMemoryMiB)} GiB`,
    },
  ]);
  renderOthers();
}

// The choices are kept in the address, so that a view can be reloaded and sent to someone.
const saved = new URLSearchParams(location.hash.slice(1));
renderModelChoice(saved.get('model') ?? '', []);
for (const id of CONTROLS) {
  byId(id).value = saved.get(id) ?? '';
  byId(id).addEventListener(id === 'find' ? 'input' : 'change', () => {
    history.replaceState(null, '', `#${new URLSearchParams(choices())}`);
    renew();
  });
}
show('legend', legend());
const renew = keepFresh(render, parameters);
