// Menus are popovers, so the browser opens and closes them. This puts each under its button, and
// moves between its entries with the arrow keys. Moving chooses nothing.

const MARGIN = 8;

function place(menu) {
  const { left, bottom } = document.querySelector(`[popovertarget=${menu.id}]`).getBoundingClientRect();
  const width = Math.min(Number(menu.dataset.width), innerWidth - 2 * MARGIN);
  Object.assign(menu.style, {
    width: `${width}px`,
    left: `${scrollX + Math.min(left, document.documentElement.clientWidth - width - MARGIN)}px`,
    top: `${scrollY + bottom + 4}px`,
  });
}

function move(menu, event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.target.matches('select')) return;
  event.preventDefault();
  const entries = [...menu.querySelectorAll('button:enabled, input, select')];
  entries.at((entries.indexOf(event.target) + step) % entries.length).focus();
}

for (const menu of document.querySelectorAll('[popover]')) {
  menu.addEventListener('beforetoggle', () => place(menu));
  menu.addEventListener('toggle', ({ newState }) => {
    if (newState === 'open' && !menu.contains(document.activeElement)) menu.querySelector('button, input')?.focus();
  });
  menu.addEventListener('keydown', (event) => move(menu, event));
}
