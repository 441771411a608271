// What a result's columns hold, going by their types, their stated meanings and their names.

export const isNumeric = ({ type }) => /^(\w*INT|INTEGER|REAL|DOUBLE|DECIMAL\([\d, ]*\))$/.test(type);

export const isTime = ({ type }) => /^(DATE|TIMESTAMP(\(\d\))?( WITH TIME ZONE)?)$/.test(type);

export const isCategory = ({ type }) => type === 'VARCHAR' || type === 'BOOLEAN';

/** The numeric column that says it is something, as the CF conventions have it; or else the one named so, as `lat` or `start_lat`. */
function find(columns, standardNames, units, names) {
  const numeric = columns.filter(isNumeric);
  const matches = (pattern, text) => new RegExp(`^(${pattern})$`, 'i').test(text ?? '');
  return numeric.find((column) => matches(standardNames, column.standard_name) || matches(units, column.units))
    ?? numeric.find(({ name }) => matches(names, name))
    ?? numeric.find(({ name }) => matches(`(.*[_ ])?(${names})([_ ].*)?`, name));
}

/** `{longitude, latitude}`, or null. */
export function coordinatesOf(columns) {
  const longitude = find(columns, 'longitude', 'degrees?_?e(ast)?', 'lon|lng|long(?![_ ])|longitude|decimallongitude');
  const latitude = find(columns, 'latitude', 'degrees?_?n(orth)?', 'lat|latitude|decimallatitude');
  return longitude && latitude && longitude !== latitude ? { longitude, latitude } : null;
}

export const depthOf = (columns) => find(columns, 'depth|sea_water_pressure', 'dbar|decibars?', 'depth|pres|pressure');

/** The numeric columns that are neither a position nor an identifier. */
export function measuresOf(columns) {
  const places = [...Object.values(coordinatesOf(columns) ?? {}), depthOf(columns)];
  return columns.filter((column) => isNumeric(column) && !places.includes(column) && !/(^|_)id$/i.test(column.name));
}

export const titleOf = (column) => {
  const units = column.units ?? (column.type.endsWith('ZONE') ? 'UTC' : null);
  return units ? `${column.name} (${units})` : column.name;
};
