import {byId, el, show} from './dom.js';

const PATIENCE_MILLIS = 20_000;

/**
 * Renders /gpus/api now and for as long as the page is open. What could not be renewed is marked.
 * Returns a function that renews it at once, for when `parameters` would give another query.
 */
export function keepFresh(render, parameters = () => ({})) {
  const query = () => String(new URLSearchParams(parameters()));
  let seconds = 5;
  let renewed;
  let loading = false;

  async function load(asked) {
    const response = await fetch(`gpus/api?${asked}`, {
      redirect: 'manual',
      signal: AbortSignal.timeout(PATIENCE_MILLIS),
    });
    if (response.type === 'opaqueredirect' && renewed) {
      // This ResourceManager has become a standby, or a login has expired. Only a page can follow.
      location.reload();
    }
    if (!response.ok) {
      throw new Error(`HTTP ${response.status || 'redirect'}`);
    }
    const data = await response.json();
    seconds = Math.min(Math.max(data.pollSeconds / 2, 1), 10);
    render(data);
    renewed = new Date();
    show('freshness', `Updated ${renewed.toLocaleTimeString()} · viewing as ${data.viewer}`);
    mark(data.stale && 'The scheduler has not been read for a while.');
  }

  function mark(why) {
    document.body.classList.toggle('outdated', Boolean(why));
    show('outage', why && el('p', {class: 'notice bad'}, el('b', {}, '✕ Stale. '), why));
  }

  /** One request at a time, however fast someone types, and the last is for the latest query. */
  async function renew() {
    if (loading) {
      return;
    }
    loading = true;
    let asked;
    while (asked !== query()) {
      asked = query();
      await load(asked).catch(error => mark(`The daemon gives no report (${error.message}). Trying again.`));
    }
    loading = false;
  }

  async function cycle() {
    // Rendering would drop the text that someone is about to copy.
    const selecting = !getSelection().isCollapsed;
    if (renewed && selecting) {
      byId('freshness').textContent = `Paused at ${renewed.toLocaleTimeString()} while text is selected`;
    } else if (!renewed || !document.hidden) {
      await renew();
    }
    setTimeout(cycle, seconds * 1000);
  }

  cycle();
  return renew;
}
