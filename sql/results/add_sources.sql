-- Records the offered texts as sources of one result.
INSERT INTO store.result_sources SELECT ?, corpus, md5(origin), md5(name) FROM offered
