// A loader hook. Outside this package, Node.js would not take a .js file for a module.

export const load = (url, context, next) => next(url, url.includes('/META-INF/') ? { ...context, format: 'module' } : context);
