-- Cuts a query into words as textcomp/text/automaton.py and normal.py cut a text.
-- A property test holds the two together.

CREATE OR REPLACE MACRO store.mark_pattern() AS
replace('</?[\pL]N*>|\[[\pL]N+\]|\{[\pL]N+\}|\+\+[\pL]N*\+\+', ']N', '][\pL\pM\pN_-]');

-- For a token that one of these patterns found.
CREATE OR REPLACE MACRO store.is_dropped_mark(token) AS
token[1] IN ('<', '[', '{', '+') AND token[-1] IN ('>', ']', '}', '+') AND length(token) > 1
AND token NOT IN ('<unk>', '<UNK>', '[unk]', '[UNK]');

-- Unicode's classes take longer to compile than a query takes to run, so ASCII goes without.
CREATE OR REPLACE MACRO store.pattern_for(pattern, written) AS
if(strlen(written) > length(written), pattern,
   pattern.replace('\pL', 'A-Za-z').replace('\PL', '\W\d_').replace('\pN', '0-9')
          .replace('\pM', '').replace('\pZ\p{Cc}\p{Cf}', '\0- \x7f'));

-- A mark, a character of a script without spaces, a word, or any other sign. A word is made of
-- numbers, Hebrew letters with quotes between them, other letters and the wildcard.
CREATE OR REPLACE MACRO store.token_pattern() AS
store.mark_pattern() || '|' || replace(replace(replace(
    '[UNSPACED][\pM\x{ff9e}\x{ff9f}JOINER]*'
    || '|(?:(?:^|\s)\.DIGITS|PART)(?:[JOINER]|[''·׳״]?PART)*|[^\pZ\p{Cc}\p{Cf}JOINER][JOINER]*',
    'PART', '(?:DIGITS|[א-ת](?:"[א-ת])*|[^\PLUNSPACED]|[\pM*])'),
    'DIGITS', '[\pN](?:[.．,:٫٬/][\pN]|[\x{a0}\x{2009}\x{202f}][\pN]{3})*'),
    'JOINER', '\x{200c}\x{200d}\x{ad}\x{2060}\x{fe0e}\x{fe0f}՛՜՞՟'
).replace(
    'UNSPACED',
    '\x{e01}-\x{e30}\x{e32}\x{e33}\x{e40}-\x{e46}\x{e81}-\x{eb0}\x{eb2}\x{eb3}\x{ebd}-\x{ec6}'
    || '\x{1000}-\x{102a}\x{1780}-\x{17b3}\x{3005}\x{3006}\x{3041}-\x{3096}\x{309d}-\x{309f}'
    || '\x{30a1}-\x{30fa}\x{30fc}-\x{30ff}\x{31f0}-\x{31ff}\x{3400}-\x{9fff}\x{f900}-\x{faff}'
    || '\x{ff66}-\x{ff9d}\x{20000}-\x{3ffff}'
);

CREATE OR REPLACE MACRO store.straight(written) AS regexp_replace(written, '[’ʼ´`‘′＇]', '''', 'g');

-- DuckDB has no NFKC, so its common cases are listed.
CREATE OR REPLACE MACRO store.normal(token) AS
nfc_normalize(translate(
    regexp_replace(token, '[\x{ad}\x{2060}\x{fe0e}\x{fe0f}՛՜՞՟\x{a0}\x{2009}\x{202f} ]', '', 'g')
        .regexp_replace('([א-ת])"', '\1״', 'g').regexp_replace('^\[(unk|UNK)\]$', '<unk>')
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

-- The form in which words are compared, whatever their letter case.
CREATE OR REPLACE MACRO store.folded(token, code) AS
replace(lower(if(code IN ('tr', 'az', 'crh'), replace(token, 'I', 'ı'), token)), 'ς', 'σ');

CREATE OR REPLACE MACRO store.elisions(token, code) AS
CASE WHEN code IN ('fr', 'it', 'ca', 'oc') THEN
    regexp_extract_all(token, '(?i)(?:' || CASE code
        WHEN 'fr' THEN '[cçdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu'
        WHEN 'it' THEN '\pL+'
        WHEN 'ca' THEN '[dlmnst]'
        ELSE '[dlmnst]|qu' END || ')''|.+')
ELSE [token] END;

-- The words of a query in the language `code`.
CREATE OR REPLACE MACRO store.query_words(phrase, code, punctuation) AS
regexp_extract_all(store.straight(phrase), store.pattern_for(store.token_pattern(), phrase))
    .list_filter(lambda token: NOT store.is_dropped_mark(token)
                               AND (punctuation OR regexp_matches(token, store.pattern_for('[\pL\pN*]', phrase))))
    .list_transform(lambda token: store.elisions(trim(token), code))
    .flatten()
    .list_transform(lambda token: store.folded(store.normal(token), code));

-- A text with a space in place of each character that no stored word would hold.
CREATE OR REPLACE MACRO store.shape(written, punctuation) AS
if(punctuation, regexp_replace(written, '[\pZ\pC\x{fe0e}\x{fe0f}]', ' ', 'g'),
   regexp_replace(written, '[^\pL\pN\pM ]|[ʼ\x{fe0e}\x{fe0f}]', ' ', 'g'));

-- The same for its marks, as far as they are ASCII.
CREATE OR REPLACE MACRO store.without_marks(written) AS
if(regexp_matches(written, '[<\[{+]'),
   regexp_extract_all(written, store.pattern_for(store.mark_pattern(), '') || '|[^<\[{+]+|.')
       .list_transform(lambda part: if(store.is_dropped_mark(part), repeat(' ', length(part)), part))
       .array_to_string(''),
   written);
