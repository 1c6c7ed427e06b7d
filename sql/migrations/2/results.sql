-- schema/results.sql explains these.
CREATE TABLE store.results (name VARCHAR, checksum VARCHAR);
CREATE TABLE store.result_sources (result VARCHAR, corpus VARCHAR, origin VARCHAR, name VARCHAR);

-- Format 1 kept no record of what --store made. A table counts as a result if it has the default
-- name and exactly the columns of one, and it may have come from any text. The rest are the user's.
CREATE TEMP TABLE known_results AS FROM (VALUES
    ('accuracy_plotted', 'metric target set distance rate relative_distance relative_rate'),
    ('accuracy_points', 'metric target set distance rate relative_distance relative_rate'),
    ('accuracy_relations', 'metric view n r p'),
    ('accuracy_wins', 'metric targets wins ties share loss'),
    ('add_corpora', 'corpus documents tokens sentences languages tagged features'),
    ('channel_classes', 'class phones'),
    ('channel_confusions', 'spoken heard count probability'),
    ('channel_curve', 'classes equivalent_size phone_equivalent_size new_class'),
    ('channel_phones', 'phone share correct deleted heard_as probability'),
    ('channel_summary', 'symbols entropy equivocation information effective_size equivalent_size error_rate channel'),
    ('cluster_clusters', 'document label cluster silhouette'),
    ('cluster_groups', 'cluster texts typical keywords'),
    ('cluster_merges', 'step a b distance texts'),
    ('compare_axes', 'axis eigenvalue share low high'),
    ('compare_closest', 'a b distance'),
    ('compare_coordinates', 'document label( axis\d+)+'),
    ('compare_correlations', 'x y r partial_r p texts'),
    ('compare_documents', 'name label sentences tokens nearest'),
    ('compare_farthest', 'a b distance'),
    ('compare_metrics', 'metric least mean most'),
    ('correlate_correlations', 'x y r partial_r p texts'),
    ('correlate_pairs', '.*'),
    ('correlate_within', 'side x y r partial_r p texts'),
    ('distances', 'metric a b distance'),
    ('explain_contributions', 'ngram a b share more_in'),
    ('explain_summary', 'metric a b distance'),
    ('list_corpora', 'corpus documents tokens sentences languages tagged features'),
    ('lm_ngrams', 'order ngrams discount1 discount2 discount3'),
    ('lm_oov', 'word count'),
    ('lm_scores', 'text sentences tokens oov oov_rate perplexity perplexity_known log10_probability'),
    ('lm_sentences', 'document sentence tokens oov log10_probability perplexity text'),
    ('nearest', 'document rank neighbour distance metric'),
    ('nearest_labels', 'document label proposed support'),
    ('nearest_summary', 'metric texts accuracy'),
    ('pcfg_rules', 'rule probability'),
    ('pcfg_scores', 'iteration log_likelihood perplexity parsed sentences test_log_likelihood test_perplexity test_parsed test_sentences'),
    ('pcfg_sentences', 'document sentence outcome log_probability text'),
    ('phrases_confusions', 'spoken heard probability phones'),
    ('phrases_homophones', 'words phones'),
    ('phrases_points', 'after words share equivalent_size error_rate'),
    ('phrases_rivals', 'spoken heard probability after'),
    ('phrases_summary', 'phrases words branching_factor entropy equivocation effective_size equivalent_size error_rate phrase_equivalent_size phrase_error_rate'),
    ('plugins', 'kind name origin summary'),
    ('pronounce_pronunciations', 'word phones probability source'),
    ('qiv_axes', 'axis eigenvalue share low high'),
    ('qiv_coordinates', 'document label( axis\d+)+'),
    ('rank_ranking', 'target set distance rank low high closest texts metric'),
    ('remove_corpora', 'corpus documents tokens sentences languages tagged features'),
    ('sample', 'document cell label texts'),
    ('sample_coordinates', 'document label( axis\d+)+ role'),
    ('select_curve', 'tokens perplexity'),
    ('select_selection', 'rank document sentence score text'),
    ('select_sources', 'source tokens share kept'),
    ('select_summary', 'sentences tokens pool_tokens perplexity random_perplexity method'),
    ('shortlist_chosen', 'word risk'),
    ('shortlist_summary', 'set words equivalent_size error_rate'),
    ('sql_rows', '.*'),
    ('synonyms_chosen', 'command chosen risk_before risk'),
    ('synonyms_summary', 'set words equivalent_size error_rate'),
    ('thresholds_curve', 'min_score min_lead rejection_rate error_rate'),
    ('thresholds_grid', 'min_score min_lead rejection_rate error_rate'),
    ('thresholds_summary', 'min_score min_lead rejection_rate error_rate'),
    ('vocab_additions', 'word risk heard_as heard_for equivalent_size_change'),
    ('vocab_confusions', 'spoken heard probability phones'),
    ('vocab_homophones', 'words phones'),
    ('vocab_summary', 'words entropy equivocation information effective_size equivalent_size error_rate channel'),
    ('vocab_words', 'word risk heard_as phones source')
) known (name, columns);

INSERT INTO store.results (name)
SELECT name
FROM (
    SELECT table_name AS name, string_agg(column_name, ' ' ORDER BY column_index) AS columns
    FROM duckdb_columns()
    WHERE database_name = current_database() AND schema_name = 'main'
      AND table_oid IN (SELECT table_oid FROM duckdb_tables())
    GROUP BY table_name
) found
JOIN known_results known USING (name)
WHERE regexp_full_match(found.columns, known.columns);
DROP TABLE known_results;

-- These commands read no texts.
INSERT INTO store.result_sources (result)
SELECT name FROM store.results
WHERE split_part(name, '_', 1) NOT IN (
    'channel', 'plugins', 'pronounce', 'shortlist', 'synonyms', 'thresholds', 'vocab'
);
