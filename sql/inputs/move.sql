-- Notes the new places of files that have moved.
UPDATE store.removed r SET origin = md5(o.now)
FROM offered o JOIN store.inputs i USING (id)
WHERE (r.corpus, r.origin, r.content) = (md5(i.corpus), md5(i.origin), i.content);
UPDATE store.inputs i SET origin = o.now FROM offered o WHERE o.id = i.id;
