// Checks every regex backend against Node's RegExp on generated patterns and strings, syntax errors included.
//
//   node bench/regex/check-against-node.js build/bin/assay-regex [PATTERNS [SEED [BACKEND...]]]
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const [program, count = "30000", seed = "1", ...backends] = process.argv.slice(2);
if (!program || !(Number(count) > 0) || !Number.isInteger(Number(seed))) {
  console.error("Usage: check-against-node.js ASSAY-REGEX [PATTERNS [SEED [BACKEND...]]]");
  process.exit(2);
}

let state = Number(seed);

/** A seeded whole number below the bound. @param {number} bound */
function below(bound) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * bound);
}

/** @param {string[]} choices */
const pick = (choices) => choices[below(choices.length)];
/** @param {number} bound @param {() => string} make */
const several = (bound, make) => Array.from({ length: below(bound) }, make).join("");
/** @param {TemplateStringsArray} text */
const words = (text) => text.raw[0].trim().split(/\s+/);

const letters = [..."aaaaaabbbb1_-A \n\r\0\b\v\x85\xa0\u2028\ufeffé٣α😀"];
const characters = words`a a a a b b 1 é 😀 \w \W \d \D \s \S \n \0 \cJ \x61 \u0061 \u{1F600} \uD83D\uDE00 \uD83D
  \. \/ \- \p{L} \P{Ll} \p{Nd} \p{sc=Greek} \p{scx=Latn} \p{XID_Continue} \p{Emoji} \p{White_Space}`;
const quantifiers = words`* + ? *? +? ?? {0} {2} {0,2} {1,3}? {2,4} {2,}`;
const fragments = words`( ) [ ] [^ { } {1} {2,1} {,2} {1, * + ? | ^ $ - \ \_ \a \A \B \c \c1 \k \k<n> \k<x> \x6 \u{
  \u{110000} \u00 \01 \8 \p \p{l} \p{Greek} \p{sc=} (? (?< (?<1> (?<n> (?P<n> (?i) (?# (?> z-a \w- -\d`;

function characterClass() {
  const item = () => (below(3) === 0 ? pick(words`a-b 0-9 b-é \0-\x20 α-😀 \b - . $`) : pick(characters));
  return `${pick(["[", "[^"])}${several(4, item)}]`;
}

/** @param {number} depth @returns {string} */
function term(depth) {
  const roll = below(20);
  if (roll < 2) return pick(words`^ $ \b \B`);
  if (roll < 4 && depth > 0) return `${pick(words`(?= (?! (?<= (?<!`)}${disjunction(depth - 1)})`;
  let atom = roll < 17 ? pick([...characters, ".", "."]) : characterClass();
  if (roll >= 4 && roll < 10 && depth > 0) atom = `${pick(words`( ( ( ( (?: (?: (?<n>`)}${disjunction(depth - 1)})`;
  if (roll === 10) atom = pick(words`\1 \1 \1 \2 \k<n>`);
  return below(2) === 0 ? atom : atom + pick(quantifiers);
}

/** @param {number} depth @returns {string} */
function disjunction(depth) {
  const sequence = several(4, () => term(depth));
  return below(4) === 0 ? `${sequence}|${disjunction(depth)}` : sequence;
}

/** One pattern in four has something dropped in that is likely to break it. */
function pattern() {
  const text = [...`${pick(["", "^"])}${disjunction(2)}${pick(["", "$"])}`];
  if (below(4) === 0) text.splice(below(text.length + 1), below(2), pick(fragments));
  return text.join("");
}

/** @param {string} character */
const spelled = (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`;
/** @param {string} token */
const unescaped = (token) => (/^\\[^a-zA-Z0-9]$/u.test(token) ? spelled(token.slice(1)) : token);
const escape = [
  String.raw`\\[pPu]\{[^}]*\}`,
  String.raw`\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w`,
  String.raw`\\u[0-9a-fA-F]{4}`,
  String.raw`\\x[0-9a-fA-F]{2}`,
  String.raw`\\c[a-zA-Z]`,
  String.raw`\\[^]`,
].join("|");

/** @param {string} opening @param {string} contents */
function strictClass(opening, contents) {
  const atom = `(${escape}|[^])`;
  const parts = contents.replace(new RegExp(`${atom}(?:-${atom})?`, "gu"), (_, first, last) => {
    const [from, to] = [first, last ?? ""].map((token) => (token === "-" ? "\\-" : unescaped(token)));
    if (last === undefined) return from;
    return [first, last].some((token) => /^\\[dswp]/i.test(token)) ? `${from}\\-${to}` : `${from}-${to}`;
  });
  return `${opening}${parts}]`;
}

/** Respells the three liberties that assay allows, so that the u flag accepts them. @param {string} source */
function strict(source) {
  const unchanged = String.raw`(?:\(\?|\\k)<[^=!>]*>|\{\d+(?:,\d*)?\}`;
  const tokens = new RegExp(String.raw`(\[\^?)((?:\\[^]|[^\]\\])*)\]|${unchanged}|${escape}|[\]{}]`, "gu");
  return source.replace(tokens, (token, opening, contents) => {
    if (opening) return strictClass(opening, contents);
    return token.length === 1 ? `\\${token}` : unescaped(token);
  });
}

/** @param {string} source */
function compile(source) {
  try {
    return new RegExp(source, "uy");
  } catch {
    return null;
  }
}

/** V8's own search also tries the middle of a surrogate pair. @param {RegExp} sticky @param {string} subject */
function search(sticky, subject) {
  let start = 0;
  for (const character of [...subject, ""]) {
    sticky.lastIndex = start;
    if (sticky.test(subject)) return true;
    start += character.length;
  }
  return false;
}

/**
 * Whether it may hold another dialect's syntax, which assay refuses although Node reads something into it.
 * @param {string} source
 */
const looksForeign = (source) =>
  /--|\[\^?\]\[\]/.test(source) || (!compile(source) && /\{,\d*\}|\\[bB]\{|\\[<>]|\[\^?\]|\[[^]*\[/.test(source));

/** @param {string} source */
function labelled(source) {
  const expression = compile(source) ?? compile(strict(source));
  if (!expression) return { pattern: source, error: "SyntaxError" };
  const subjects = [...new Set(Array.from({ length: 10 }, () => several(7, () => pick(letters))))];
  const match = subjects.filter((subject) => search(expression, subject));
  return { pattern: source, match, miss: subjects.filter((subject) => !match.includes(subject)) };
}

const folder = mkdtempSync(join(tmpdir(), "assay-regex-"));
try {
  const file = join(folder, "patterns.jsonl");
  const cases = Array.from({ length: Number(count) }, pattern)
    .map(labelled)
    .filter((line) => line.error || !looksForeign(line.pattern));
  writeFileSync(file, cases.map((line) => JSON.stringify(line)).join("\n"));
  const errors = cases.filter((line) => line.error).length;
  console.log(`Node ${process.versions.node} finds a syntax error in ${errors} of ${cases.length} patterns.\n`);
  const options = ["--check", "--generate", "0", "--output", "json", ...backends.flatMap((name) => ["--regex", name])];
  const run = spawnSync(program, [...options, file], { stdio: ["ignore", "pipe", "inherit"], maxBuffer: 1 << 30 });
  if (run.error) throw run.error;
  if (run.stdout.length > 0) {
    const report = JSON.parse(run.stdout.toString());
    console.table(report.backends, ["backend", "supported", "answers", "wrong", "limits_hit"]);
    if (report.wrong.length > 0) console.table(report.wrong);
  }
  process.exitCode = run.status ?? 1;
} finally {
  rmSync(folder, { recursive: true });
}
