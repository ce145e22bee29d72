import {el, muted, show} from './dom.js';

const ROWS_AT_FIRST = 50;
const collator = new Intl.Collator(undefined, {numeric: true});
const views = new Map();

const compare = (a, b) =>
  typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(a ?? '', b ?? '');

/** The order and the length that the reader has chosen for a table. */
export function viewOf(id) {
  if (!views.has(id)) {
    views.set(id, {column: -1, key: '', direction: 1, limit: ROWS_AT_FIRST});
  }
  return views.get(id);
}

/**
 * Fills a section with a table that sorts by any heading, and keeps its order over refreshes.
 * A column has a `name`, the `value` to sort by, and optionally a `cell` to show in its place.
 * Where the daemon sorts and cuts, a column has its `key` in place of a value, `total` counts the
 * uncut rows, and `renew` asks again.
 */
export function table(id, content) {
  const {title, empty, columns, rows, total = rows.length, renew = () => table(id, content)} = content;
  const view = viewOf(id);
  const change = edit => () => {
    Object.assign(view, edit);
    renew();
  };
  const value = columns[view.column]?.value;
  const sorted = value ? [...rows].sort((a, b) => view.direction * compare(value(a), value(b))) : rows;

  const heading = (column, index) => {
    const active = index === view.column;
    return el('th',
      {class: column.class, 'aria-sort': active ? (view.direction > 0 ? 'ascending' : 'descending') : null},
      el('button',
        {
          id: `${id}-${index}`,
          click: change({column: index, key: column.key, direction: active ? -view.direction : 1}),
        },
        column.name));
  };
  const line = row => el('tr', {},
    columns.map(column => el('td', {class: column.class}, (column.cell ?? column.value)(row))));

  show(id,
    el('h2', {}, title, rows.length === 0 && [' ', muted(empty)]),
    rows.length > 0 && el('table', {},
      el('thead', {}, el('tr', {}, columns.map(heading))),
      el('tbody', {}, sorted.slice(0, view.limit).map(line))),
    total > view.limit && el('button', {class: 'more', click: change({limit: view.limit * 4})},
      `Show more of ${total}`));
}
