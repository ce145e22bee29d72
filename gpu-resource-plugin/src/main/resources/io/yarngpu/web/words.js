// How both pages name states and amounts.

/** Each look has a shape and a sign of its own, so that none needs its colour. */
export const LOOKS = {
  free: {sign: '', name: 'Free'},
  held: {sign: '•', name: 'Held'},
  idle: {sign: 'z', name: 'Held but idle'},
  'hand-over': {sign: '~', name: 'In hand-over'},
  sick: {sign: '✕', name: 'Out of service'},
  'not-offered': {sign: '–', name: 'Not offered'},
};

export function lookOf(card) {
  if (card.sick || card.state === 'out-of-service') {
    return 'sick';
  }
  return card.idle ? 'idle' : card.state;
}

export const stateOf = card =>
  card.sick && card.state === 'held' ? 'Held and sick' : LOOKS[lookOf(card)].name;

export function span(seconds) {
  if (seconds < 120) {
    return `${Math.round(seconds)} s`;
  }
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export const gibibytes = mebibytes => Number((mebibytes / 1024).toFixed(1));

export const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;

export const levelOf = warning => warning.severe ? 'bad' : 'warn';
