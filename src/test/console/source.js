// Imports one of the console's modules that need no browser.

import { register } from 'node:module';

export const SOURCES = new URL('../../main/resources/META-INF/resources/', import.meta.url);

register('./as-module.js', import.meta.url);

export const source = (path) => import(new URL(`console/${path}`, SOURCES));
