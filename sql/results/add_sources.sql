-- Records the offered texts as sources of one result. Those of another result are hashed already.
INSERT INTO store.result_sources
SELECT $result, corpus::VARCHAR, if($is_hashed, origin::VARCHAR, md5(origin::VARCHAR)),
       if($is_hashed, name::VARCHAR, md5(name::VARCHAR))
FROM offered
