WITH block AS MATERIALIZED (SELECT id, text FROM sentences WHERE rowid BETWEEN {first} AND {last})
SELECT text FROM block ANTI JOIN (FROM involved WHERE is_dropped) USING (id) ORDER BY id
