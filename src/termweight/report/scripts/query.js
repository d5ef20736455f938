// Reads a query by looking its words up among those that the engine found, and finds its matches.
import { data } from "./unpack.js";
import { STOPPED, placesOf, respelt, severalTerms, termNames, termNumbers, termsOf, textOf } from "./corpus.js";

const CLAUSE = /["“„«]([^"“”»]*)["“”»]?|\S+/g;
const LETTER = "[\\p{L}\\p{M}\\p{N}]";
const SCRIPTS = "Han Hiragana Katakana Thai Lao Myanmar Khmer Yi Balinese Javanese Tai_Le New_Tai_Lue Tai_Tham Tai_Viet";
const UNSPACED = `[ー${SCRIPTS.split(" ").map((script) => `\\p{sc=${script}}`).join("")}]`;
const SPACED_LETTER = `(?:(?!${UNSPACED})${LETTER})`;
const pattern = (source, flags = "") => new RegExp(source, `u${flags}`);
const JOINT = /[-‐_]+|(?<=\p{L})\.(?=\p{L})/u;
const MOST_PARTS_IN_A_WORD = 12;
const UNKNOWN = -3;

/** Without the differences that the analyzer always ignores, such as Arabic and Hebrew vowels. */
function tidy(text) {
  const plain = text.replace(/[’‘´]/g, "'").normalize("NFKC").replace(/\p{DI}|\u0640|(?=\p{Mn})[\u0591-\u06ff]/gu, "");
  return data.foldsAccents ? plain.normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize() : plain;
}

function lowered(word) {
  const dotted = ["tr", "az"].includes(data.language) ? word.replaceAll("I", "ı") : word;
  return dotted.replaceAll("İ", "i").toLowerCase();
}

let looselySpelt, looselySeveral;

/** A term, or a list of the several that the word stands for. */
function termFor(word) {
  looselySpelt ??= new Map(
    [...respelt]
      .filter(([, term]) => term === STOPPED || !/\p{Lu}/u.test(termNames[term]))
      .map(([written, term]) => [lowered(tidy(written)), term]),
  );
  looselySeveral ??= new Map(Array.from(severalTerms, ([written, terms]) => [lowered(tidy(written)), terms]));
  if (severalTerms.has(word)) return severalTerms.get(word);
  if (respelt.has(word) || data.keepsCase) return respelt.get(word) ?? termNumbers.get(word);
  const lower = lowered(word);
  const caseless = lowered(word.toUpperCase()).replaceAll("ς", "σ");
  return looselySpelt.get(lower) ?? termNumbers.get(lower) ?? termNumbers.get(caseless) ?? looselySeveral.get(lower);
}

/** Among variants, a typed word stands for its own terms: a text may give them other forms. */
function withoutAddedForms(typed) {
  const terms = termFor(typed);
  if (!data.addsForms || !Array.isArray(terms)) return terms;
  return typed.split(JOINT).map((word, place) => [termFor(word) ?? terms[place] ?? UNKNOWN].flat()[0]);
}

/** Takes the longest known word each time, so "3.5" stays whole and "wi-fi" comes apart. */
function termsIn(typed) {
  const parts = typed.match(pattern(`${LETTER}+(?:(?:(?<=\\p{L})'(?=\\p{L})|(?<=\\d)[.,](?=\\d))${LETTER}+)*|.`, "gs")) ?? [];
  const terms = [];
  for (let start = 0, end; start < parts.length; start = end) {
    end = Math.min(start + MOST_PARTS_IN_A_WORD, parts.length);
    const known = () => withoutAddedForms(parts.slice(start, end).join(""));
    while (end > start + 1 && known() === undefined) end--;
    terms.push(known() ?? (pattern(LETTER).test(parts[start]) ? unknownOrElided(parts[start]) : STOPPED));
  }
  return terms.flat().filter((term) => term !== STOPPED);
}

/** French "l'état" is two words, where English "Blair's" is one. */
function unknownOrElided(word) {
  const cut = word.indexOf("'") + 1;
  const article = cut ? termFor(word.slice(0, cut)) : undefined;
  return article === undefined ? UNKNOWN : [article, termsIn(word.slice(cut))].flat();
}

/** Successive terms, as `context` finds them. `readings` are alternatives. */
function phraseClause(readings) {
  const known = readings.filter((terms) => !terms.includes(UNKNOWN));
  function* matches(row) {
    const words = termsOf(row);
    let places;
    const startOf = (at) => (places ??= placesOf(row))[at][0];
    /** Among variants, a term may come later in the same word, or anywhere in the next. */
    const following = (at, term) => {
      for (let next = at + 1, passed = 0; next < words.length; next++) {
        passed += !data.addsForms || startOf(next) !== startOf(next - 1);
        if (passed > 1) break;
        if (words[next] === term) return next;
      }
      return -1;
    };
    for (const [first, ...later] of known) {
      for (let at = words.indexOf(first); at >= 0; at = words.indexOf(first, at + 1)) {
        const last = later.reduce((end, term) => (end < 0 ? end : following(end, term)), at);
        if (last >= 0) yield [at, last];
      }
    }
  }
  return {
    isUnknown: !known.length,
    isIn: (row) => !matches(row).next().done,
    *ranges(row) {
      const places = placesOf(row);
      for (const [first, last] of matches(row)) yield [places[first][0], places[last][1]];
    },
  };
}

/** Where no spaces say what a word is, a clause matches wherever its characters stand together. */
function unspacedClause(typed) {
  const runs = typed.match(pattern(`${SPACED_LETTER}+|(?:(?=${LETTER})${UNSPACED})+`, "g"));
  const edge = (run, guard) => (pattern(UNSPACED).test(run) ? "" : guard);
  const between = runs.join(`(?:(?!${LETTER})[^])*`);
  const sought = pattern(edge(runs[0], `(?<!${SPACED_LETTER})`) + between + edge(runs.at(-1), `(?!${SPACED_LETTER})`), "gi");
  return {
    isIn: (row) => textOf(row).search(sought) >= 0,
    ranges: (row) => Array.from(textOf(row).matchAll(sought), ({ 0: found, index }) => [index, index + found.length]),
  };
}

/** A document must have every one of `clauses`. What has no term to look for is `ignored`. */
export function parse(query = "") {
  const [clauses, ignored] = [[], []];
  for (const [whole, quoted] of query.matchAll(CLAUSE)) {
    const typed = quoted ?? whole;
    if (pattern(`(?=${LETTER})${UNSPACED}`).test(typed)) {
      clauses.push(unspacedClause(typed));
      continue;
    }
    const terms = termsIn(tidy(typed));
    // A reader who asks for "EU" means "EU's" too, though that is another term.
    const possessive = termsIn(tidy(typed).replace(/(?<=\p{L})(?=[^\p{L}\p{M}\p{N}]*$)/u, "'s"));
    const readings = possessive.length === terms.length && possessive.at(-1) !== terms.at(-1) ? [terms, possessive] : [terms];
    if (terms.length) clauses.push({ typed, ...phraseClause(readings) });
    else if (typed.trim()) ignored.push(typed);
  }
  return { clauses, ignored };
}
