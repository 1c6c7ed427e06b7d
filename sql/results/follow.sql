-- A file that has moved or changed may name its documents otherwise, so all of it counts from now on.
UPDATE store.result_sources s SET origin = md5(o.now), name = NULL
FROM offered o WHERE s.origin = md5(o.was)
