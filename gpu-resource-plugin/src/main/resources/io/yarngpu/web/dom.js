// Builds elements. Strings only ever become text nodes, so no name can turn into markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name, value);
    } else if (name === 'style') {
      Object.assign(element.style, value);
    } else if (value != null) {
      element.setAttribute(name, value);
    }
  }
  element.append(...present(children));
  return element;
}

const present = children => children.flat(Infinity).filter(child => child != null && child !== false);

export const el = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export const byId = id => document.getElementById(id);

/** Replaces an element's content, and gives the focus back to the control that had it. */
export function show(id, ...children) {
  const focused = document.activeElement.id;
  byId(id).replaceChildren(...present(children));
  byId(focused)?.focus({preventScroll: true});
}

export const muted = text => el('span', {class: 'muted'}, text);

/** A link to a path whose parts after the first are names. */
export const link = (text, base, ...names) =>
  el('a', {href: [base, ...names.map(encodeURIComponent)].join('/')}, text);

export const SIGNS = {bad: '✕ ', warn: '! '};

export const badge = (level, text, title) =>
  el('span', {class: `badge ${level}`, title}, SIGNS[level], text);
