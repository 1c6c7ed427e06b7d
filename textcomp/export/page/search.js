// What a search means. Every term must be found. Case never counts; accents and punctuation count
// only in quotes, or where the report has them as they were typed.
const UNSPACED = "\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const IN_WORD = "\\p{L}\\p{N}\\p{M}";
const BETWEEN_UNSPACED = new RegExp(`(?<=[${UNSPACED}]) (?=[${UNSPACED}])`, "gu");
const SEPARATORS = new RegExp(`[^${IN_WORD}]+`, "gu");
const SPACED_LETTER = `(?![${UNSPACED}\\p{sc=Hangul}])[${IN_WORD}]`;

function exact(text) {
  const plain = text.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replace(/\s+/g, " ");
  return plain.replace(BETWEEN_UNSPACED, "");
}

function loose(text) {
  const bare = exact(text).normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize("NFC");
  return bare.replace(SEPARATORS, " ").trim();
}

// A text that can be searched. Each of its forms is made when it is first needed.
class Searched {
  constructor(text) {
    this.text = text;
  }

  get exact() {
    return (this.asExact ??= exact(this.text));
  }

  get loose() {
    return (this.asLoose ??= loose(this.text));
  }
}

// A test for texts. Scripts that are written without spaces have no whole words to look for.
function finder(form, wanted, isWhole) {
  const edge = (character, guard) => (isWhole && new RegExp(SPACED_LETTER, "u").test(character) ? guard : "");
  const letters = [...wanted];
  const literal = wanted.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const pattern = new RegExp(edge(letters[0], `(?<!${SPACED_LETTER})`) + literal + edge(letters.at(-1), `(?!${SPACED_LETTER})`), "u");
  return (searched) => searched[form].includes(wanted) && pattern.test(searched[form]);
}

// A test for each term: the strictest reading of it that finds anything in the report.
function searchTerms(query, isInReport) {
  const terms = [];
  for (const [typed, phrase, closing] of query.matchAll(/["“„]([^"“”]+)(["“”]?)|\S+/g)) {
    const [strict, bare] = [exact(phrase ?? typed).trim(), loose(phrase ?? typed)];
    if (!strict) continue;
    const readings = [];
    if (phrase || !bare || strict.search(SEPARATORS) >= 0) readings.push(finder("exact", strict, true));
    if (phrase && !closing) readings.push(finder("exact", strict, false));
    if (!phrase && bare) readings.push(finder("loose", bare, true), finder("loose", bare, false));
    terms.push(readings.find((reading) => reading === readings.at(-1) || isInReport(reading)));
  }
  return terms;
}
