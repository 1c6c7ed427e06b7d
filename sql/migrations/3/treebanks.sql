-- A treebank's own tags, features and relations. `add` fills them when it reads the files again.
ALTER TABLE store.annotations ADD COLUMN xpos INTEGER[];
ALTER TABLE store.annotations ADD COLUMN feats INTEGER[];
ALTER TABLE store.annotations ADD COLUMN deprels INTEGER[];
