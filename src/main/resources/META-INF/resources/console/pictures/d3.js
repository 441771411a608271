// D3 comes as one script, which sets a global.

import 'd3';

export const { d3 } = globalThis;
