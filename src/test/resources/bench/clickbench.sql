-- Q1 count
SELECT count(*) FROM hits;
-- Q2 count with a filter
SELECT count(*) FROM hits WHERE advert <> 0;
-- Q3 three aggregates
SELECT sum(advert), count(*), avg(width) FROM hits;
-- Q4 avg of large integers
SELECT avg(visitor) FROM hits;
-- Q5 distinct visitors
SELECT count(DISTINCT visitor) FROM hits;
-- Q6 distinct phrases
SELECT count(DISTINCT phrase) FROM hits;
-- Q7 first and last day
SELECT min(day), max(day) FROM hits;
-- Q8 hits by advert
SELECT advert, count(*) AS n FROM hits WHERE advert <> 0 GROUP BY 1 ORDER BY n DESC, 1;
-- Q9 visitors by region
SELECT region, count(DISTINCT visitor) AS n FROM hits GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
-- Q10 visitors beside other aggregates
SELECT region, sum(advert), count(*) AS n, avg(width), count(DISTINCT visitor) FROM hits GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
-- Q11 visitors by phone model
SELECT model, count(DISTINCT visitor) AS n FROM hits WHERE model <> '' GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
-- Q12 visitors by phone and model
SELECT phone, model, count(DISTINCT visitor) AS n FROM hits WHERE model <> '' GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT 10;
-- Q13 top phrases
SELECT phrase, count(*) AS n FROM hits WHERE phrase <> '' GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
-- Q14 visitors by phrase
SELECT phrase, count(DISTINCT visitor) AS n FROM hits WHERE phrase <> '' GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
-- Q15 top engines and phrases
SELECT engine, phrase, count(*) AS n FROM hits WHERE phrase <> '' GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT 10;
-- Q16 top visitors
SELECT visitor, count(*) AS n FROM hits GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
-- Q17 top visitors and phrases
SELECT visitor, phrase, count(*) AS n FROM hits GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT 10;
-- Q18 any ten of those groups
SELECT count(*), min(n) > 0 FROM (SELECT visitor, phrase, count(*) AS n FROM hits GROUP BY 1, 2 LIMIT 10) t;
-- Q19 top visitors, minutes and phrases
SELECT visitor, EXTRACT(minute FROM time), phrase, count(*) AS n FROM hits GROUP BY 1, 2, 3 ORDER BY n DESC, 1, 2, 3 LIMIT 10;
-- Q20 one visitor
SELECT visitor FROM hits WHERE visitor = 4611686018427387904;
-- Q21 LIKE
SELECT count(*) FROM hits WHERE url LIKE '%lantern%';
-- Q22 LIKE, by phrase
SELECT phrase, min(url), count(*) AS n FROM hits WHERE url LIKE '%lantern%' AND phrase <> '' GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
-- Q23 LIKE and NOT LIKE, by phrase
SELECT phrase, min(url), min(title), count(*) AS n, count(DISTINCT visitor) FROM hits WHERE title LIKE '%Lantern%' AND url NOT LIKE '%.lantern.%' AND phrase <> '' GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
-- Q24 whole rows by LIKE
SELECT * FROM hits WHERE url LIKE '%lantern%' ORDER BY time, hit LIMIT 10;
-- Q25 earliest phrases
SELECT phrase FROM hits WHERE phrase <> '' ORDER BY time, hit LIMIT 10;
-- Q26 least phrases
SELECT phrase FROM hits WHERE phrase <> '' ORDER BY phrase LIMIT 10;
-- Q27 phrases by time and text
SELECT phrase FROM hits WHERE phrase <> '' ORDER BY time, phrase LIMIT 10;
-- Q28 URL length by site
SELECT site, avg(strlen(url)) AS l, count(*) FROM hits WHERE url <> '' GROUP BY 1 HAVING count(*) > 1000 ORDER BY l DESC, 1 LIMIT 25;
-- Q29 referring hosts by regexp_replace
SELECT regexp_replace(referrer, '^https?://(?:www\.)?([^/]+)/.*$', '\1'), avg(strlen(referrer)) AS l, count(*), min(referrer) FROM hits WHERE referrer <> '' GROUP BY 1 HAVING count(*) > 1000 ORDER BY l DESC, 1 LIMIT 25;
-- Q30 ninety sums
SELECT sum(width), sum(width + 1), sum(width + 2), sum(width + 3), sum(width + 4), sum(width + 5), sum(width + 6), sum(width + 7), sum(width + 8)
 , sum(width + 9), sum(width + 10), sum(width + 11), sum(width + 12), sum(width + 13), sum(width + 14), sum(width + 15), sum(width + 16)
 , sum(width + 17), sum(width + 18), sum(width + 19), sum(width + 20), sum(width + 21), sum(width + 22), sum(width + 23), sum(width + 24)
 , sum(width + 25), sum(width + 26), sum(width + 27), sum(width + 28), sum(width + 29), sum(width + 30), sum(width + 31), sum(width + 32)
 , sum(width + 33), sum(width + 34), sum(width + 35), sum(width + 36), sum(width + 37), sum(width + 38), sum(width + 39), sum(width + 40)
 , sum(width + 41), sum(width + 42), sum(width + 43), sum(width + 44), sum(width + 45), sum(width + 46), sum(width + 47), sum(width + 48)
 , sum(width + 49), sum(width + 50), sum(width + 51), sum(width + 52), sum(width + 53), sum(width + 54), sum(width + 55), sum(width + 56)
 , sum(width + 57), sum(width + 58), sum(width + 59), sum(width + 60), sum(width + 61), sum(width + 62), sum(width + 63), sum(width + 64)
 , sum(width + 65), sum(width + 66), sum(width + 67), sum(width + 68), sum(width + 69), sum(width + 70), sum(width + 71), sum(width + 72)
 , sum(width + 73), sum(width + 74), sum(width + 75), sum(width + 76), sum(width + 77), sum(width + 78), sum(width + 79), sum(width + 80)
 , sum(width + 81), sum(width + 82), sum(width + 83), sum(width + 84), sum(width + 85), sum(width + 86), sum(width + 87), sum(width + 88)
 , sum(width + 89) FROM hits;
-- Q31 by engine and address
SELECT engine, address, count(*) AS n, sum(reload), avg(width) FROM hits WHERE phrase <> '' GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT 10;
-- Q32 by hit and address, filtered
SELECT hit, address, count(*) AS n, sum(reload), avg(width) FROM hits WHERE phrase <> '' GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT 10;
-- Q33 by hit and address
SELECT hit, address, count(*) AS n, sum(reload), avg(width) FROM hits GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT 10;
-- Q34 top URLs
SELECT url, count(*) AS n FROM hits GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
-- Q35 top URLs, with a constant key
SELECT 1 AS one, url, count(*) AS n FROM hits GROUP BY 1, 2 ORDER BY n DESC, 2 LIMIT 10;
-- Q36 by four dependent keys
SELECT address, address - 1, address - 2, address - 3, count(*) AS n FROM hits GROUP BY 1, 2, 3, 4 ORDER BY n DESC, 1 LIMIT 10;
-- Q37 a site's top URLs
SELECT url, count(*) AS n FROM hits WHERE site = 7 AND day BETWEEN DATE '2024-07-01' AND DATE '2024-07-31' AND reload = 0 AND ignored = 0 AND url <> '' GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
-- Q38 a site's top titles
SELECT title, count(*) AS n FROM hits WHERE site = 7 AND day BETWEEN DATE '2024-07-01' AND DATE '2024-07-31' AND reload = 0 AND ignored = 0 AND title <> '' GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
-- Q39 a site's links, with OFFSET
SELECT url, count(*) AS n FROM hits WHERE site = 7 AND day BETWEEN DATE '2024-07-01' AND DATE '2024-07-31' AND reload = 0 AND link <> 0 AND download = 0 GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10 OFFSET 100;
-- Q40 a site's sources, with CASE
SELECT source, engine, advert, CASE WHEN engine = 0 AND advert = 0 THEN referrer ELSE '' END, url, count(*) AS n FROM hits WHERE site = 7 AND day BETWEEN DATE '2024-07-01' AND DATE '2024-07-31' AND reload = 0 GROUP BY 1, 2, 3, 4, 5 ORDER BY n DESC, 1, 2, 3, 4, 5 LIMIT 10 OFFSET 1000;
-- Q41 a site's pages from one referrer
SELECT url_hash, day, count(*) AS n FROM hits WHERE site = 7 AND day BETWEEN DATE '2024-07-01' AND DATE '2024-07-31' AND reload = 0 AND source IN (-1, 6) AND referrer_hash = 4611686018427387904 GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT 10 OFFSET 10;
-- Q42 window sizes on one page
SELECT window_width, window_height, count(*) AS n FROM hits WHERE site = 7 AND day BETWEEN DATE '2024-07-01' AND DATE '2024-07-31' AND reload = 0 AND ignored = 0 AND url_hash = 4611686018427387904 GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT 10 OFFSET 10;
-- Q43 a site's hits by the minute
SELECT date_trunc('minute', time), count(*) FROM hits WHERE site = 7 AND day BETWEEN DATE '2024-07-14' AND DATE '2024-07-15' AND reload = 0 AND ignored = 0 GROUP BY 1 ORDER BY 1 LIMIT 10 OFFSET 10;
