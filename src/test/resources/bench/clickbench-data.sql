-- an identifier for each number; that of 1, the most frequent, is 2^62, so that queries can name it
CREATE OR REPLACE MACRO identifier(n) AS CASE WHEN n = 1 THEN 4611686018427387904 ELSE (hash(n) >> 1)::BIGINT END;
-- words, most of them of two-byte letters
CREATE OR REPLACE MACRO term(n) AS ['погода', 'купить', 'фильм', 'онлайн', 'новости', 'карта', 'рецепт', 'авто', 'цена', 'игры', 'photo', 'музыка',
  'работа', 'квартира', 'смотреть', 'video', 'отзывы'][1 + (n % 17)::INTEGER];
-- addresses of pages, one in a thousand with the word that the queries seek
CREATE OR REPLACE MACRO page_url(page) AS ['http://', 'https://www.'][1 + (page % 2)::INTEGER] || 'host' || skewed(page, 1, 20000)
  || CASE WHEN hash(page, 2) % 1000 = 0 THEN '.lantern' ELSE '' END || '.example/catalog/' || hash(page, 3) % 500 || '/item?id=' || page
  || repeat('&ref=' || hash(page, 4) % 100000, (hash(page, 5) % 8)::INTEGER);
-- a month of page views, in the order of their sites, of which a few have most; phrases, models and adverts are mostly absent
CREATE OR REPLACE MACRO page_views(total) AS TABLE
SELECT (hash(i, 1) >> 1)::BIGINT AS hit, floor(pow(6000, i / total))::INTEGER AS site, time, time::DATE AS day, identifier(person) AS visitor,
  (hash(person // 2, 2) % 2000000000)::INTEGER AS address, skewed(person, 3, 9000)::INTEGER AS region,
  (CASE WHEN hash(i, 4) % 160 = 0 THEN skewed(i, 5, 19) ELSE 0 END)::SMALLINT AS advert,
  [1920, 1366, 1280, 1024, 1600, 1440, 1680, 360][skewed(person, 6, 9)]::SMALLINT AS width,
  (CASE WHEN mobile THEN skewed(person, 7, 40) ELSE 0 END)::SMALLINT AS phone, CASE WHEN mobile THEN 'model ' || skewed(person, 8, 160) ELSE '' END AS model,
  (CASE WHEN sought THEN skewed(i, 9, 90) ELSE 0 END)::SMALLINT AS engine,
  CASE WHEN sought THEN concat_ws(' ', term(hash(asked, 1)), term(hash(asked, 2)), term(hash(asked, 3)), asked) ELSE '' END AS phrase,
  page_url(page) AS url, identifier(page) AS url_hash,
  CASE WHEN page % 7 = 0 THEN '' ELSE concat_ws(' ', term(hash(page // 2, 1)), term(hash(page // 2, 2)), CASE WHEN hash(page // 2, 3) % 500 = 0 THEN 'Lantern' END,
    term(hash(page // 2, 4)), '-', term(hash(page // 2, 5)), page // 2) END AS title,
  CASE WHEN hash(i, 10) % 5 = 0 THEN '' ELSE page_url(origin) END AS referrer, identifier(origin) AS referrer_hash,
  (hash(i, 11) % 11)::SMALLINT - 1::SMALLINT AS source, (hash(i, 12) % 15 = 0)::SMALLINT AS reload, (hash(i, 13) % 10 = 0)::SMALLINT AS ignored,
  (hash(i, 14) % 12 = 0)::SMALLINT AS link, (hash(i, 15) % 200 = 0)::SMALLINT AS download,
  (300 + skewed(person, 16, 1600))::SMALLINT AS window_width, (200 + skewed(person, 17, 900))::SMALLINT AS window_height
FROM (
  SELECT i, person, TIMESTAMP '2024-07-01' + to_seconds((hash(i // 6, 18) % 2670000 + i % 6 * 40)::BIGINT) AS time,
    hash(person, 19) % 18 = 0 AS mobile, hash(i, 20) % 8 = 0 AS sought, skewed(i, 21, total * 40) AS asked,
    skewed(i // 2, 22, total * 2) AS page, skewed(i // 2, 23, total * 2) AS origin
  FROM (SELECT i, CASE WHEN hash(i // 6, 24) % 100 = 0 THEN skewed(i // 6, 25, 100000) ELSE i // 6 END AS person FROM range(total) t(i)));
