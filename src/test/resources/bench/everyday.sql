-- regexp_replace as a group key
SELECT regexp_replace(url, '^https?://(?:www\.)?([^/]+)/.*$', '\1') AS site, count(*) AS n FROM urls GROUP BY 1 ORDER BY n DESC, site LIMIT 20;
-- regexp_replace of every match
SELECT sum(length(regexp_replace(url, '[0-9]+', '#', 'g'))) FROM urls;
-- a regular expression as a filter
SELECT count(*) FROM urls WHERE regexp_matches(url, '/(news|sport)/[a-z]+-[0-9]*7\.html');
-- a regular expression in any case
SELECT count(*) FROM urls WHERE regexp_matches(title, 'storm.*(harbour|glacier)', 'i');
-- LIKE with two parts
SELECT count(*) FROM urls WHERE url LIKE '%/shop/%id=4%';
-- ILIKE
SELECT count(*) FROM urls WHERE title ILIKE '%HARBOUR%';
-- strftime as a group key
SELECT strftime(time, '%Y-%m-%d') AS label, count(*), avg(temp) FROM obs GROUP BY 1;
-- strftime to the second
SELECT min(s), max(s) FROM (SELECT strftime(time, '%d/%m/%Y %H:%M:%S') AS s FROM obs) t;
-- strptime
SELECT min(t), max(t) FROM (SELECT strptime(seen, '%Y-%m-%d %H:%M:%S') AS t FROM urls) u;
-- text cast to a timestamp
SELECT max(CAST(seen AS TIMESTAMP)) FROM urls;
-- date_trunc as a group key
SELECT date_trunc('hour', time) AS slot, count(*), max(temp) FROM obs GROUP BY 1;
-- month and hour as group keys
SELECT EXTRACT(month FROM time), EXTRACT(hour FROM time), avg(temp) FROM obs GROUP BY 1, 2;
-- time_bucket by kind
SELECT kind, time_bucket(INTERVAL '6 hours', time), avg(pressure) FROM obs GROUP BY 1, 2;
-- count(DISTINCT text)
SELECT count(DISTINCT url) FROM urls;
-- count(DISTINCT) of two numbers
SELECT count(DISTINCT pressure), count(DISTINCT time) FROM obs;
-- GROUP BY mostly unique text
SELECT url, count(*) AS n FROM urls GROUP BY 1 ORDER BY n DESC, url LIMIT 10;
-- GROUP BY two texts
SELECT count(*), max(n), sum(t) FROM (SELECT platform, kind, quality, count(*) AS n, sum(temp) AS t FROM obs GROUP BY 1, 2, 3) g;
-- SELECT DISTINCT text
SELECT count(*), max(title) FROM (SELECT DISTINCT title, status FROM urls) t;
-- count(DISTINCT) beside avg
SELECT kind, count(DISTINCT platform), avg(temp) FROM obs GROUP BY 1;
-- count(DISTINCT) of many values beside sum
SELECT status, count(DISTINCT visitor), sum(bytes) FROM urls GROUP BY 1;
-- median by group
SELECT platform, median(temp) FROM obs GROUP BY 1;
-- quantiles of a column
SELECT quantile_cont(temp, 0.05), quantile_cont(temp, 0.95) FROM obs;
-- arg_max
SELECT platform, arg_max(temp, time) FROM obs GROUP BY 1;
-- eight aggregates by kind
SELECT kind, count(*), count(salinity), sum(pressure), avg(temp), min(temp), max(temp), avg(lat), stddev(temp) FROM obs GROUP BY 1;
-- aggregates with FILTER and CASE
SELECT platform, count(*) FILTER (WHERE quality = 1), sum(CASE WHEN temp > 15 THEN 1 ELSE 0 END), avg(coalesce(salinity, 35)) FROM obs GROUP BY 1;
-- corr and regr_slope
SELECT kind, corr(temp, abs(lat)), regr_slope(temp, abs(lat)) FROM obs GROUP BY 1;
-- a grid of one degree
SELECT count(*), max(t), sum(n) FROM (SELECT floor(lon), floor(lat), avg(temp) AS t, count(*) AS n FROM obs GROUP BY 1, 2) g;
-- ROLLUP
SELECT kind, quality, count(*), avg(temp) FROM obs GROUP BY ROLLUP (kind, quality);
-- string_agg in order
SELECT count(*), max(s) FROM (SELECT visitor, string_agg(title, '|' ORDER BY id) AS s FROM urls WHERE status = 404 GROUP BY 1) t;
-- min and max of text
SELECT status, min(url), max(title) FROM urls GROUP BY 1;
-- window: the first row of each partition
SELECT platform, time, temp FROM obs QUALIFY row_number() OVER (PARTITION BY platform ORDER BY time DESC) = 1;
-- window: the top three of many partitions
SELECT count(*), sum(bytes) FROM (SELECT bytes, rank() OVER (PARTITION BY visitor ORDER BY bytes DESC) AS r FROM urls) t WHERE r <= 3;
-- window: avg over a partition
SELECT avg(abs(d)) FROM (SELECT temp - avg(temp) OVER (PARTITION BY platform) AS d FROM obs) t;
-- window: a share of the total
SELECT max(s), sum(s) FROM (SELECT temp / sum(temp) OVER () AS s FROM obs) t;
-- window: a moving average
SELECT avg(m), max(m) FROM (SELECT avg(temp) OVER (PARTITION BY platform ORDER BY time ROWS BETWEEN 9 PRECEDING AND CURRENT ROW) AS m FROM obs) t;
-- window: a maximum over a day
SELECT avg(m) FROM (SELECT max(temp) OVER (PARTITION BY platform ORDER BY time RANGE BETWEEN INTERVAL '1 day' PRECEDING AND CURRENT ROW) AS m FROM obs) t;
-- window: lag
SELECT avg(abs(d)) FROM (SELECT temp - lag(temp) OVER (PARTITION BY platform ORDER BY time) AS d FROM obs) t;
-- window: ranks
SELECT sum(r), sum(d) FROM (SELECT rank() OVER w AS r, dense_rank() OVER w AS d FROM obs WINDOW w AS (PARTITION BY kind ORDER BY pressure)) t;
-- window: a running total
SELECT max(s), avg(s) FROM (SELECT sum(bytes) OVER (ORDER BY id) AS s FROM urls) t;
-- CSV: scan and sum
SELECT count(*), sum(temp), max(time) FROM readings;
-- CSV: filter and group
SELECT platform, avg(temp) FROM readings WHERE note <> 'ok' GROUP BY 1;
-- integers cast to text
SELECT max(CAST(id * 7 AS VARCHAR)), sum(length(CAST(pressure AS VARCHAR))) FROM obs;
-- doubles cast to text
SELECT max(CAST(lat AS VARCHAR)) FROM obs WHERE quality > 1;
-- upper
SELECT max(upper(url)), min(lower(title)) FROM urls;
-- substring as a group key
SELECT substring(url, 9, 9), count(*) FROM urls GROUP BY 1;
-- split_part as a group key
SELECT split_part(url, '/', 4), count(*) FROM urls GROUP BY 1;
-- replace, trim and concatenation
SELECT max(trim(replace(title, ' ', '_')) || ':' || status) FROM urls;
-- md5
SELECT max(md5(url)) FROM urls;
-- exp, sin and ln
SELECT sum(exp(temp / 30) + sin(radians(lat)) + ln(pressure + 1)) FROM obs;
-- round as a group key
SELECT round(temp, 0), count(*) FROM obs GROUP BY 1;
-- a join on text
SELECT p.country, count(*), avg(o.temp) FROM obs o JOIN platforms p ON o.platform = p.platform GROUP BY 1;
-- a join on mostly unique text
SELECT count(*), sum(a.bytes) FROM urls a JOIN (SELECT url FROM urls WHERE status = 404) b ON a.url = b.url;
-- IN with a sub-query
SELECT count(*), avg(temp) FROM obs WHERE platform IN (SELECT platform FROM platforms WHERE country = 'country-7');
-- the top hundred
SELECT id, platform, time, temp FROM obs ORDER BY temp DESC, id LIMIT 100;
-- a sort of unique text
SELECT url, id FROM urls ORDER BY url;
-- a sort by text and time
SELECT platform, time, temp FROM obs ORDER BY platform, time;
