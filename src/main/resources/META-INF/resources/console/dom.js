// The only way that the console makes elements. Strings become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

/** `element('p.muted', {title}, 'text', child, [more])`. Null and false are left out. */
export function element(selector, ...parts) {
  const [tag, ...classes] = selector.split('.');
  const made = document.createElement(tag);
  made.classList.add(...classes.filter(Boolean));
  for (const part of parts.flat(2)) {
    if (part instanceof Node || typeof part === 'string') {
      made.append(part);
    } else if (part) {
      for (const [name, value] of Object.entries(part)) {
        if (name === 'style') Object.assign(made.style, value);
        else if (typeof value === 'function') made[name] = value;
        else if (value !== null && value !== false) made.setAttribute(name, value);
      }
    }
  }
  return made;
}

export const badge = (tone, text) => element(`span.badge.${tone}`, text);

/** Fills and shows a container, or hides it when there is nothing to put in. */
export function show(container, ...children) {
  container.replaceChildren(...children);
  container.hidden = children.length === 0;
}
