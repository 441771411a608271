// The formats of a download, and how to tell that a file of each is whole. A proxy can cut one short and leave no other sign.

import { Scanner } from '../result/result-reader.js';

async function endsWith(blob, ...bytes) {
  const last = new Uint8Array(await blob.slice(-bytes.length).arrayBuffer());
  return blob.size > bytes.length && bytes.every((byte, index) => last[index] === byte);
}

async function eachCharacter(blob, take) {
  const chunks = blob.stream().pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk; !(chunk = await chunks.read()).done;) {
    for (let at = 0; at < chunk.value.length; at++) take(chunk.value[at]);
  }
}

/** CSV has no end of its own, so only the report's count of rows can vouch for it. */
async function hasAllRecords(blob, report) {
  let records = 0;
  let inQuotes = false;
  await eachCharacter(blob, (character) => {
    if (character === '"') inQuotes = !inQuotes;
    else if (character === '\n' && !inQuotes) records++;
  });
  return records - 1 === report?.rows;
}

async function closesItsBrackets(blob) {
  const scanner = new Scanner();
  await eachCharacter(blob, (character) => scanner.take(character));
  return blob.size > 0 && scanner.depth === 0;
}

export const FORMATS = {
  csv: { type: 'text/csv', isWhole: hasAllRecords },
  parquet: { type: 'application/vnd.apache.parquet', isWhole: (blob) => endsWith(blob, ...new TextEncoder().encode('PAR1')) },
  arrow: { type: 'application/vnd.apache.arrow.stream', isWhole: (blob) => endsWith(blob, 255, 255, 255, 255, 0, 0, 0, 0) },
  json: { type: 'application/json', isWhole: closesItsBrackets },
};
