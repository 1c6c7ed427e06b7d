-- Turns a phrase into regular expressions: one for the stored words, one for the text as written.
-- DuckDB compiles a pattern once only if it is a constant, so these read nothing but the phrase.
-- A property test holds them to textcomp/text/automaton.py and normal.py.

-- Unicode's classes take longer to compile than a query takes to run, so ASCII goes without.
CREATE OR REPLACE MACRO store.pattern_for(pattern, phrase) AS
replace(pattern, '\pL\pN\pM',
        if(strlen(phrase) > length(phrase), '\pL\pN\pM\x{200c}\x{200d}', 'A-Za-z0-9'));

-- The scripts that put no spaces between words: Thai, Lao, Burmese, Khmer, Japanese and Chinese.
CREATE OR REPLACE MACRO store.unspaced() AS
'[\x{e00}-\x{eff}\x{1000}-\x{109f}\x{1780}-\x{17ff}\x{3005}-\x{30ff}\x{31f0}-\x{9fff}\x{f900}-\x{faff}\x{20000}-\x{3ffff}]';

CREATE OR REPLACE MACRO store.straight(written) AS
regexp_replace(written, '[’ʼ´`‘′＇]', '''', 'g').regexp_replace('[՛՜՞՟]', '', 'g');

-- DuckDB has no NFKC, so its common cases are listed.
CREATE OR REPLACE MACRO store.normal(token) AS
nfc_normalize(translate(
    regexp_replace(token, '[\x{ad}\x{2060}\x{fe0e}\x{fe0f}՛՜՞՟\x{a0}\x{2009}\x{202f}]', '', 'g')
        .regexp_replace('([א-ת])"', '\1״', 'g').regexp_replace('\[(unk|UNK)\]', '<unk>', 'g')
        .replace('ﬁ', 'fi').replace('ﬂ', 'fl').replace('ﬀ', 'ff').replace('ĳ', 'ij').replace('և', 'եւ')
        .replace('…', '...').replace('½', '1⁄2').replace('¼', '1⁄4').replace('¾', '3⁄4')
        .replace(chr(3635), chr(3661) || chr(3634)).replace(chr(3763), chr(3789) || chr(3762)),
    'ª²³µ¹ºſ！＂＃＄％＆（）＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣ'
        || 'ＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋ'
        || 'ｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～｟｠｡｢｣､･ｦｧｨｩｪｫｬｭｮｯｰｱｲｳ'
        || 'ｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛ'
        || 'ﾜﾝﾞﾟ',
    'a23μ1os!"#$%&()+,-./0123456789:;<=>?@ABC'
        || 'DEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijk'
        || 'lmnopqrstuvwxyz{|}~⦅⦆。「」、・ヲァィゥェォャュョッーアイウ'
        || 'エオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロ'
        || 'ワン゙゚'
));

-- Turkish has two letters i. Its dotted one becomes İ, which matches no I in any letter case.
CREATE OR REPLACE MACRO store.dotted(written, language) AS
if(language IN ('tr', 'az', 'crh'), translate(written, 'iI', 'İı'), written);

-- A phrase's branches, which " | " separates, each a list of the parts that spaces separate.
-- A question mark that stands alone is no wildcard, and becomes chr(1).
CREATE OR REPLACE MACRO store.branches(phrase) AS
if(strlen(phrase) > length(phrase) OR regexp_matches(phrase, '[\[`]'),
   store.normal(store.straight(phrase)).replace(chr(12288), ' '), phrase)
    .regexp_replace('(^|[\s|])\?($|[\s|])', '\1' || chr(1) || '\2', 'g')
    .string_split_regex('\s\|\s')
    .list_transform(lambda branch: regexp_extract_all(branch, '\S+'));

CREATE OR REPLACE MACRO store.has_word(part, phrase) AS
regexp_matches(part, store.pattern_for('[\pL\pN\pM*?]', phrase));

CREATE OR REPLACE MACRO store.has_sign(part, phrase) AS
regexp_matches(part, store.pattern_for('[^\pL\pN\pM*?|\s]', phrase));

-- Runs of letters, of wildcards and of signs.
CREATE OR REPLACE MACRO store.runs(choice, phrase) AS
regexp_extract_all(choice, store.pattern_for('[\pL\pN\pM]+|[*?]+|[^\pL\pN\pM*?]+', phrase));

-- A run's characters as a pattern, with `joint` between them.
CREATE OR REPLACE MACRO store.spelling(run, joint) AS
regexp_replace(run, '.', '\0 ', 'g').rtrim().regexp_escape().replace('\ ', joint)
    .regexp_replace('[iİ]', '[iİ]', 'g').replace('I', '[iı]').replace('\' || chr(1), '\?')
    .regexp_replace('\\"|[“”„]', '["“”„]', 'g');

CREATE OR REPLACE MACRO store.joined(pieces, joint) AS list_aggr(pieces, 'string_agg', joint);

-- Matches the start of a line of tokens that each end in a newline. Tokenizers differ, so a token
-- may end at any sign, and with `joint` at any letter: `written_pattern` then has the last word.
-- The signs at a word's edges are needed only `with_signs`.
CREATE OR REPLACE MACRO store.stored_pattern(phrase, with_signs, joint) AS
'(?i)^(?:' || store.joined(store.branches(phrase).list_transform(lambda parts: store.joined(
    parts.list_transform(lambda part, place: format(
        CASE WHEN with_signs OR store.has_word(part, phrase)
                  OR NOT store.has_word(parts::VARCHAR, phrase) THEN '(?:{0}){1}'
             WHEN store.has_word(parts[:place]::VARCHAR, phrase) THEN '(?:(?:{0}){1})?'
             ELSE '' END,
        store.joined(string_split(part, '|').list_transform(lambda choice: store.joined(
            store.runs(choice, phrase).list_transform(lambda run, n: CASE
                WHEN run[1] IN ('*', '?') THEN run.replace('?', '.').replace('*', '.*?')
                WHEN store.has_word(run, phrase) THEN store.spelling(run, joint)
                ELSE format(CASE
                    WHEN run = choice THEN '{}'
                    WHEN n = 1 THEN if(with_signs, '{}\n?', if(place = 1, '(?:{})?', '(?:{}\n?)?'))
                    WHEN n < len(store.runs(choice, phrase)) THEN '(?:\n?{}\n?|\n)'
                    ELSE if(with_signs, '\n?{}', '(?:\n?{})?') END, store.spelling(run, '\n?')) END),
            '')), '|'),
        if(regexp_matches(part[-1] || parts[place + 1][1], store.unspaced() || '{2}'), '\n?', '\n'))),
    '')), '|') || ')';

-- Matches the text as written. Anything but letters may part two words, and only spaces a sign.
CREATE OR REPLACE MACRO store.written_pattern(phrase) AS
'(?:' || store.joined(store.branches(phrase).list_transform(lambda parts: store.joined(
    parts.list_transform(lambda part, place: '(?:' || store.joined(
        string_split(part, '|').list_transform(lambda choice: store.joined(
            store.runs(choice, phrase).list_transform(lambda run: CASE
                WHEN choice = '*' THEN '[^\s[:punct:]“”„—–…«»]\S*'
                WHEN run[1] IN ('*', '?') THEN run.replace('?', '\S').replace('*', '\S*')
                WHEN store.has_word(run, phrase) AND NOT regexp_matches(run, store.unspaced())
                    THEN store.spelling(run, '')
                ELSE '\s*' || store.spelling(run, '\s*') || '\s*' END),
            '').regexp_replace('(?i)n\\s\*\\''\\s\*t$', '\\s*\0')), '|')  -- as in "do n't"
        || if(place = len(parts) OR store.has_sign(part[-1] || parts[place + 1][1], phrase), ')', ')\W*')),
    '')), '|') || ')';

-- Matches runs of letters with `joint` between them, whatever signs the phrase has.
CREATE OR REPLACE MACRO store.runs_pattern(phrase, joint) AS
'((' || regexp_replace(nfc_normalize(phrase), '(^|\s)\?(\s|$)', ' ', 'g')
    .regexp_replace(store.pattern_for('[^\pL\pN\pM*?|]+', phrase), ' ', 'g').trim()
    .replace('?', '\S').replace('*', '\S*').replace(' | ', ')|(').replace(' ', ')' || joint || '(') || '))';

-- Whether a phrase has only wildcards and signs, so that nearly every token may be a hit.
CREATE OR REPLACE MACRO store.is_wild(phrase) AS NOT regexp_matches(phrase, '[^[:punct:]\s]');

-- Whether the built-in tokenizer would make one word of each choice in a part.
CREATE OR REPLACE MACRO store.is_plain(part, phrase) AS
NOT regexp_matches(part, store.pattern_for('[^\pL\pN\pM*?|\s]|', phrase) || store.unspaced());

-- Quick first sieves, as patterns for a term's letters: what may be a hit's first, second and third
-- token under the built-in tokenizer, and what may be its first however the text was cut.
CREATE OR REPLACE MACRO store.sieve(phrase, number) AS
'(?i)' || store.joined(store.branches(phrase)
    .list_transform(lambda parts: parts.list_filter(lambda part: store.has_word(part, phrase)))
    .list_transform(lambda parts: CASE
        WHEN len(parts) <= number % 3
             OR NOT store.is_plain(store.joined(parts[:number % 3], ''), phrase) THEN '.*'
        WHEN number < 3 AND store.is_plain(parts[number + 1], phrase)
            THEN parts[number + 1].replace('?', '.?').replace('*', '.*')
        ELSE store.joined(string_split(parts[number % 3 + 1], '|')
            .list_transform(lambda choice: left(
                regexp_replace(choice, store.pattern_for('[*?].*|[^\pL\pN\pM]', phrase), '', 'g'), 12))
            .list_transform(lambda start: regexp_replace(start, '.', '(?:\0', 'g') || '.*'
                                          || repeat(')?', length(start))), '|') END),
    '|').translate('ıİ' || chr(8204) || chr(8205), 'ii');

-- Why a phrase cannot be answered, or NULL.
CREATE OR REPLACE MACRO store.refusal(phrase) AS
CASE
    WHEN NOT regexp_matches(coalesce(phrase, ''), '\S')
        THEN 'the query is empty. Give a word or a phrase'
    WHEN regexp_matches(phrase, '^\s*\[(\]|.*=)')
        THEN 'this is CQL, which the macros do not read. Give it to textcomp concordance'
    WHEN regexp_matches(regexp_replace(phrase, '\s+\|\s+', '|', 'g'), '(^|[\s|])\||\|(\s|$)')
        THEN 'a | needs a word on each side, as in freedom|liberty, or free trade | open markets'
    WHEN regexp_matches(phrase, '(^|\s)[.!?。]\s+[^\s[:punct:]”’]')
        THEN 'a hit lies within one sentence, and this phrase runs over the end of one. Search for either half'
END;
