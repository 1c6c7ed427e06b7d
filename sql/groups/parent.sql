-- The first parent, under the same option, that some given files had or that lies in their folder.
SELECT min(id) FROM store.inputs
WHERE parent IS NULL AND corpus = $corpus AND group_by = $group_by
  AND (list_contains($had::INTEGER[], id) OR starts_with(origin || $separator, $origin || $separator))
