-- words
CREATE OR REPLACE MACRO word(n) AS ['storm', 'Harbour', 'glacier', 'buoy', 'current', 'Ålesund', 'tide', 'market', 'winter', 'vessel', 'report',
  'island', 'northern', 'café', 'survey', 'anchor', 'Storm', 'forecast', 'reef', 'channel', 'ice', 'pilot', 'coast'][1 + (n % 23)::INTEGER];
-- observations from 5,000 platforms, in the order of their times, which differ
CREATE OR REPLACE MACRO observations(low, high, total) AS TABLE
SELECT i AS id, 'platform-' || (1000 + p) AS platform, ['float', 'buoy', 'ship', 'glider', 'mooring', 'drifter'][1 + (p % 6)::INTEGER] AS kind,
  TIMESTAMP '2023-01-01' + to_seconds(i * (63072000 // total)) AS time, round(360 * uniform(i, 2) - 180, 4) AS lon, lat,
  round(28 - abs(lat) / 3 + 4 * uniform(i, 4), 3) AS temp, CASE WHEN hash(i, 5) % 10 > 0 THEN round(33 + 4 * uniform(i, 6), 3) END AS salinity,
  (hash(i, 7) % 2000)::INTEGER AS pressure, (CASE WHEN hash(i, 8) % 5 > 0 THEN 1 ELSE 2 + hash(i, 9) % 3 END)::INTEGER AS quality
FROM (SELECT i, floor(5000 * pow(uniform(i, 1), 1.5))::INTEGER AS p, round(140 * uniform(i, 3) - 70, 4) AS lat FROM range(low, high) t(i));
-- requests, about four in five of them for a URL of their own
CREATE OR REPLACE MACRO requests(total) AS TABLE
SELECT i AS id, ['https://www.', 'https://', 'http://'][1 + (hash(page, 1) % 3)::INTEGER] || 'site' || skewed(page, 2, 5000) || '.example/'
    || ['news', 'sport', 'shop', 'blog', 'wiki', 'video', 'maps'][1 + (hash(page, 3) % 7)::INTEGER] || '/' || lower(word(hash(page, 4))) || '-' || page || '.html'
    || CASE WHEN page % 3 = 0 THEN '?id=' || hash(page, 5) % 100000 ELSE '' END AS url,
  concat_ws(' ', word(hash(page, 6)), word(hash(page, 7)), word(hash(page, 8)), word(hash(page, 9))) AS title,
  strftime(TIMESTAMP '2024-01-01' + to_seconds((hash(i, 10) % 31536000)::BIGINT), '%Y-%m-%d %H:%M:%S') AS seen,
  [200, 200, 200, 200, 200, 200, 304, 301, 404, 500][1 + (hash(i, 11) % 10)::INTEGER] AS status,
  (hash(i, 12) % (total // 10))::BIGINT AS visitor, skewed(i, 13, 1000000) AS bytes
FROM (SELECT i, (hash(i, 14) % (2 * total))::BIGINT AS page FROM range(total) t(i));
