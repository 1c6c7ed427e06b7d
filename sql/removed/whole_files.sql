-- A file of which nothing is left needs no names.
CREATE TEMP TABLE emptied AS
SELECT DISTINCT corpus, origin, content FROM store.removed r
ANTI JOIN store.inputs i ON (r.corpus, r.origin, r.content) = (md5(i.corpus), md5(i.origin), i.content);
DELETE FROM store.removed WHERE (corpus, origin, content) IN (FROM emptied);
INSERT INTO store.removed BY NAME FROM emptied;
DROP TABLE emptied;
