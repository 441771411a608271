import assert from 'node:assert/strict';
import { test } from 'node:test';
import { source } from './source.js';

const { ResultReader, cellsOf } = await source('result/result-reader.js');

const RESULT = String.raw`{"columns":[{"name":"a]\"}","type":"BIGINT"}],"rows":[[9223372036854775807,"],[\\",null],[1.50,{"k":["}",1]},"null"]],"report":{"hooks":[{"a":"["}]}}`;

test('a result reads the same however it is cut into chunks', () => {
  for (let size = 1; size <= RESULT.length; size++) {
    const reader = new ResultReader();
    for (let at = 0; at < RESULT.length; at += size) reader.push(RESULT.slice(at, at + size));
    assert.deepEqual(reader.columns, [{ name: 'a]"}', type: 'BIGINT' }]);
    assert.deepEqual(reader.rows.map(cellsOf), [['9223372036854775807', '],[\\', null], ['1.50', '{"k":["}",1]}', 'null']]);
    assert.deepEqual(reader.report, { hooks: [{ a: '[' }] });
  }
});

test('a result that is cut short has no report, and a problem is neither row nor report', () => {
  for (let length = 0; length < RESULT.length - 1; length++) {
    const reader = new ResultReader();
    reader.push(RESULT.slice(0, length));
    assert.equal(reader.report, null);
  }
  const reader = new ResultReader();
  reader.push('{"columns":[],"rows":[[1]\n{"code":"ARITHMETIC"}');
  assert.deepEqual([reader.rows, reader.report], [['[1]'], null]);
});
