// What a search means. Case, accents and punctuation do not count, and every term must be found.

function fold(text) {
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  return ` ${bare.replace(/[^\p{L}\p{N}\p{M}]+/gu, " ").trim()} `;
}

// A term finds whole words if the report has them, and otherwise parts of words.
function searchTerms(query, isInReport) {
  const terms = query.split(/\s+/).map(fold).filter((term) => term.trim());
  return terms.map((term) => (isInReport(term) ? term : term.trim()));
}
