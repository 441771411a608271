// The only way that the console makes elements. Strings become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

/**
 * Characters that show nothing, or that reorder the text around them. Line feeds and tabs are not
 * among them, nor the joiners within emoji and the scripts that need them.
 */
export const UNSEEN = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|(?<![^\0-\x7f])[\u200c\u200d]/gu;

export const codePoint = (character) => `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, '0')}`;

function appendText(parent, text) {
  let from = 0;
  for (const { 0: character, index } of text.matchAll(UNSEEN)) {
    parent.append(text.slice(from, index), element('span.unseen', codePoint(character)));
    from = index + character.length;
  }
  if (from < text.length) parent.append(text.slice(from));
}

function fill(parent, parts) {
  for (const part of parts.flat(Infinity)) {
    if (typeof part === 'string') {
      appendText(parent, part);
    } else if (part instanceof Node) {
      parent.append(part);
    } else if (part) {
      for (const [name, value] of Object.entries(part)) {
        if (name === 'style') Object.assign(parent.style, value);
        else if (typeof value === 'function') parent[name] = value;
        else if (value !== null && value !== undefined && value !== false) parent.setAttribute(name, value);
      }
    }
  }
  return parent;
}

/** `element('p.muted', {title}, 'text', child, [more])`. Null and false are left out. */
export function element(selector, ...parts) {
  const [tag, ...classes] = selector.split('.');
  const made = document.createElement(tag);
  made.classList.add(...classes.filter(Boolean));
  return fill(made, parts);
}

export const badge = (tone, text) => element(`span.badge.${tone}`, text);

/** A bar that is filled to a fraction, or that only shows activity if the fraction is null. */
export const progressBar = (label, fraction) => element('progress', { 'aria-label': label, value: fraction });

/** Fills and shows a container, or hides it when there is nothing to put in. */
export function show(container, ...parts) {
  container.replaceChildren();
  container.hidden = !fill(container, parts).hasChildNodes();
}
