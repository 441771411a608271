// What the browser keeps for the console. Servers under one origin each keep their own.

const scope = new URL('..', import.meta.url).pathname;

/** A value in `'localStorage'` or `'sessionStorage'`. If that is full or switched off, it lasts as long as the page. */
export function stored(storage, name, otherwise) {
  const key = `isinglass${scope}${name}`;
  let unsaved;
  return {
    get() {
      try {
        return unsaved ?? JSON.parse(window[storage].getItem(key)) ?? otherwise;
      } catch {
        return otherwise;
      }
    },
    set(value) {
      try {
        window[storage].setItem(key, JSON.stringify(value));
        unsaved = undefined;
      } catch {
        unsaved = value;
      }
    },
  };
}
