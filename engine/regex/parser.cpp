// Reads a pattern from left to right into a tree. Open groups wait in a list, so depth costs no call stack.
//
//   ^[a-c]+$   becomes   sequence(start, repeat{1,}(character[a-c]), end)
//
// The grammar is ECMA-262's with the `u` flag, and three of the liberties that browsers allow without it:
// escaped punctuation, a stray "{", "}" or "]", and a dash beside a class escape are literals.

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "regex/foreign.h"
#include "regex/tree.h"
#include "support/text.h"

namespace assay::regex {
namespace {

bool is_name_character(char32_t c, bool is_first) {
  if (c == '$' || c == '_') return true;
  if (is_first) return u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_ID_START) != 0;
  return c == 0x200C || c == 0x200D || u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_ID_CONTINUE) != 0;
}

// Reads the pieces of a pattern that hold no other pattern: escapes, classes, quantifiers and group names.
class Scanner {
 public:
  // What the scanner reads of character sets is appended to `items`.
  Scanner(std::string_view source, std::vector<RegexTree::Item>& items) : source_(source), items_(items) {}

  bool done() const { return at_ == source_.size(); }
  std::size_t position() const { return at_; }
  std::string_view before(std::size_t at) const { return source_.substr(0, at); }
  std::string_view rest() const { return source_.substr(at_); }
  char peek() const { return done() ? '\0' : source_[at_]; }
  char32_t next() { return read_forward(source_, at_); }
  bool eat(char c) {
    const bool found = peek() == c;
    if (found) ++at_;
    return found;
  }
  bool eat(std::string_view text) {
    const bool found = rest().starts_with(text);
    if (found) at_ += text.size();
    return found;
  }

  // Throws UnusablePattern, with the place counted in characters.
  [[noreturn]] void fail(std::string_view reason) const { fail(reason, at_); }
  [[noreturn]] void fail(std::string_view reason, std::size_t after) const {
    throw UnusablePattern(fmt::format("not an ECMA-262 regular expression (at character {}): {}",
                                      count_code_points(source_.substr(0, after)), reason));
  }

  // A number too large to hold is read as the largest bounded count, which no subject can tell from it.
  std::optional<std::uint64_t> decimal() {
    if (!is_digit(peek())) return std::nullopt;
    std::uint64_t value = unbounded;
    at_ = std::from_chars(source_.data() + at_, source_.data() + source_.size(), value).ptr - source_.data();
    return std::min(value, unbounded - 1);
  }

  // A repeat that lacks its child. Reads nothing if no quantifier is next, as at a brace that is a literal.
  std::optional<RegexNode> quantifier() {
    const auto repeat = [](std::uint64_t min, std::uint64_t max) {
      return RegexNode{.kind = Kind::repeat, .min = min, .max = max};
    };
    if (eat('*')) return repeat(0, unbounded);
    if (eat('+')) return repeat(1, unbounded);
    if (eat('?')) return repeat(0, 1);
    const std::size_t start = at_;
    if (const auto min = eat('{') ? decimal() : std::nullopt) {
      const std::uint64_t max = eat(',') ? decimal().value_or(unbounded) : *min;
      if (eat('}')) {
        if (max < *min) fail("the counts in {} are out of order");
        return repeat(*min, max);
      }
    }
    at_ = start;
    return std::nullopt;
  }

  // After "<".
  std::u32string group_name() {
    std::u32string name;
    do {
      if (done()) fail("a group name lacks its >");
      const char32_t c = eat("\\u") ? unicode_escape() : next();
      if (!is_name_character(c, name.empty())) fail("a group name must be an identifier");
      name += c;
    } while (!eat('>'));
    return name;
  }

  void add(char32_t c) { items_.push_back({.range = {c, c}}); }
  void add(Ranges ranges) {
    for (const CodePointRange& range : ranges) items_.push_back({.range = range});
  }

  // After the backslash.
  void escape() {
    if (!class_escape()) add(character_escape());
  }

  // After "[" or "[^".
  void class_contents() {
    while (!eat(']')) {
      const auto first = class_atom();
      if (rest().starts_with("-]") || !eat('-')) {
        if (first) add(*first);
        continue;
      }
      const auto last = class_atom();
      if (first && last) {
        if (*first > *last) fail("a range in [] is out of order");
        items_.push_back({.range = {*first, *last}});
        continue;
      }
      add('-');
      if (first) add(*first);
      if (last) add(*last);
    }
  }

 private:
  // Returns nothing for a class escape such as \d, which it adds itself.
  std::optional<char32_t> class_atom() {
    if (done()) fail("a [ lacks its ]");
    if (!eat('\\')) return next();
    if (eat('b')) return '\b';
    if (class_escape()) return std::nullopt;
    return character_escape();
  }

  bool class_escape() {
    switch (peek()) {
      case 'd': add(decimal_digits); break;
      case 'D': add(complement(decimal_digits)); break;
      case 'w': add(word_characters); break;
      case 'W': add(complement(word_characters)); break;
      case 's': add(white_space); break;
      case 'S': add(complement(white_space)); break;
      case 'p':
      case 'P': property(next() == 'P'); return true;
      default: return false;
    }
    ++at_;
    return true;
  }

  void property(bool negated) {
    const std::size_t close = source_.find('}', at_);
    if (!eat('{') || close == std::string_view::npos) fail(R"(\p needs a property in braces, as in \p{L})");
    const std::string_view expression = source_.substr(at_, close - at_);
    auto item = find_property(expression);
    if (!item) {
      fail(fmt::format(
          R"({} is no Unicode property; write names exactly, as in \p{{Lu}} or \p{{Script=Greek}})",
          quote(clip(expression))));
    }
    item->negated = item->negated != negated;
    items_.push_back(*item);
    at_ = close + 1;
  }

  char32_t character_escape() {
    if (done()) fail("it ends in a backslash");
    const char first = peek();
    const char32_t c = next();
    switch (c) {
      case 'f': return '\f';
      case 'n': return '\n';
      case 'r': return '\r';
      case 't': return '\t';
      case 'v': return '\v';
      case 'u': return unicode_escape();
      case 'c':
        if (!letters.has(peek())) fail(R"(\c needs a letter)");
        return next() % 32;
      case 'x':
        if (const auto value = hex(2)) return *value;
        fail(R"(\x needs two hex digits; write \u{...} for more)");
      default: break;
    }
    if (c == '0' && !is_digit(peek())) return 0;
    if (is_digit(first)) fail(R"(there are no octal escapes; write \x and two hex digits)");
    if (letters.has(first)) fail(fmt::format("\\{} is not an escape{}", first, foreign::escaped_letter(c)));
    return c;
  }

  char32_t unicode_escape() {
    if (eat('{')) {
      const auto value = hex(source_.find('}', at_) - at_);
      if (!value || *value > last_code_point || !eat('}'))
        fail(R"(\u{} needs a code point in hex, up to 10FFFF)");
      return *value;
    }
    const auto unit = hex(4);
    if (!unit) fail(R"(\u needs four hex digits, or a code point in braces)");
    const std::size_t after_unit = at_;
    if (U16_IS_LEAD(*unit) && eat("\\u")) {
      if (const auto trail = hex(4); trail && U16_IS_TRAIL(*trail))
        return U16_GET_SUPPLEMENTARY(*unit, *trail);
    }
    at_ = after_unit;
    return *unit;
  }

  std::optional<char32_t> hex(std::size_t length) {
    if (length > rest().size()) return std::nullopt;
    const auto value = read_integer<std::uint32_t>(rest().substr(0, length), 16);
    if (value) at_ += length;
    return value;
  }

  std::string_view source_;
  std::size_t at_ = 0;
  std::vector<RegexTree::Item>& items_;
};

// Puts those pieces together: terms, alternatives and groups.
class PatternParser {
 public:
  PatternParser(RegexTree& tree, Accept accept)
      : tree_(tree), accept_(accept), in_(tree.source, tree.items) {}

  void parse() {
    while (!in_.done()) term();
    if (!enclosing_.empty()) in_.fail("a ( lacks its )");
    disjunction();
    resolve_backreferences();
  }

 private:
  struct Siblings {
    Index first = none;
    Index last = none;
  };
  struct Group {
    RegexNode node{.kind = Kind::sequence};  // a sequence stands for a group that only brackets
    Siblings alternatives{};
    Siblings terms{};
  };
  struct Backreference {
    Index node;
    std::u32string name;
    std::size_t position;
  };

  void term() {
    if (in_.quantifier()) in_.fail("a quantifier has nothing to repeat");
    const auto items_begin = static_cast<Index>(tree_.items.size());
    bool negated = false;
    switch (const char32_t c = in_.next()) {
      case '|': return end_alternative();
      case '(': return open_group();
      case ')': return close_group();
      case '^': return append(group_.terms, add({.kind = Kind::start}));
      case '$': return append(group_.terms, add({.kind = Kind::end}));
      case '.':
        negated = true;
        in_.add(line_terminators);
        break;
      case '[':
        negated = in_.eat('^');
        character_class();
        break;
      case '\\':
        if (word_boundary() || backreference()) return;
        refuse(foreign::anchor(in_.before(in_.position() - 1), in_.rest()));
        in_.escape();
        break;
      default: literal(c);
    }
    const auto items_end = static_cast<Index>(tree_.items.size());
    quantify(add({.kind = Kind::character,
                  .negated = negated,
                  .may_be_empty = false,
                  .items_begin = items_begin,
                  .items_end = items_end}));
  }

  void refuse(std::string_view hint) const {
    if (!hint.empty()) in_.fail(hint);
  }

  void literal(char32_t c) {
    if (c == '{') {
      const bool follows_boundary = !tree_.nodes.empty() && tree_.nodes.back().kind == Kind::word_boundary;
      refuse(foreign::brace(in_.rest(), follows_boundary));
    }
    if (c == ']') refuse(unfinished_class_);
    in_.add(c);
  }

  void character_class() {
    const std::size_t start = in_.position();
    in_.class_contents();
    const std::string_view contents = in_.before(in_.position() - 1).substr(start);
    if (accept_ == Accept::what_is_meant) refuse(foreign::whole_class(contents, in_.rest()));
    if (unfinished_class_.empty()) unfinished_class_ = foreign::unfinished_class(contents);
  }

  bool word_boundary() {
    if (in_.peek() != 'b' && in_.peek() != 'B') return false;
    append(group_.terms, add({.kind = Kind::word_boundary, .negated = in_.next() == 'B'}));
    return true;
  }

  bool backreference() {
    std::u32string name;
    std::uint64_t number = 0;
    if (in_.eat("k<")) {
      name = in_.group_name();
    } else if (in_.peek() == '0' || (number = in_.decimal().value_or(0)) == 0) {
      return false;
    }
    const Index node = add(
        {.kind = Kind::backreference, .group = static_cast<Index>(std::min<std::uint64_t>(number, none))});
    backreferences_.push_back({node, std::move(name), in_.position()});
    tree_.has_backreference = true;
    quantify(node);
    return true;
  }

  // A backreference may come before its group, so this waits for the end.
  void resolve_backreferences() {
    for (const Backreference& reference : backreferences_) {
      Index& group = tree_.nodes[reference.node].group;
      if (const auto named = names_.find(reference.name); named != names_.end()) group = named->second;
      if (group == 0 || group > tree_.groups) in_.fail("a backreference names no group", reference.position);
    }
  }

  // Ends a term, with the quantifier that follows its atom if there is one.
  void quantify(Index atom) {
    std::optional<RegexNode> repeat = in_.quantifier();
    if (!repeat) return append(group_.terms, atom);
    repeat->lazy = in_.eat('?');
    if (in_.eat('+')) in_.fail("there are no possessive quantifiers; drop the +");
    append(group_.terms, add(*repeat, {atom, atom}));
  }

  void open_group() {
    enclosing_.push_back(group_);
    group_ = {.node = group_opening()};
  }

  RegexNode group_opening() {
    if (!in_.eat('?')) return {.kind = Kind::capture, .group = ++tree_.groups};
    if (in_.eat(':')) return {.kind = Kind::sequence};
    const bool angle = in_.eat('<');
    if (in_.peek() == '=' || in_.peek() == '!') {
      tree_.has_lookaround = true;
      return {.kind = angle ? Kind::lookbehind : Kind::lookahead, .negated = in_.next() == '!'};
    }
    if (angle) {
      if (!names_.emplace(in_.group_name(), ++tree_.groups).second) in_.fail("two groups have the same name");
      return {.kind = Kind::capture, .group = tree_.groups};
    }
    if (in_.eat('P')) in_.fail(R"(write a named group as (?<name>...), and refer to it as \k<name>)");
    if (in_.eat('#')) in_.fail("there are no (?#...) comments");
    if (in_.eat('>')) in_.fail("there are no atomic groups; write (?:...)");
    in_.fail("there are no inline flags or other (? forms; to ignore case, write both cases, as in [aA]");
  }

  void close_group() {
    if (enclosing_.empty()) in_.fail("a ) lacks its (");
    const Index body = disjunction();
    const RegexNode node = group_.node;
    group_ = enclosing_.back();
    enclosing_.pop_back();
    if (node.kind == Kind::sequence) return quantify(body);
    if (node.kind == Kind::capture) return quantify(add(node, {body, body}));
    append(group_.terms, add(node, {body, body}));
  }

  void end_alternative() {
    append(group_.alternatives, join(Kind::sequence, group_.terms));
    group_.terms = {};
  }

  Index disjunction() {
    end_alternative();
    return join(Kind::alternation, group_.alternatives);
  }

  Index join(Kind kind, Siblings children) {
    const bool only_child = children.first != none && children.first == children.last;
    return only_child ? children.first : add({.kind = kind}, children);
  }

  Index add(const RegexNode& node) {
    tree_.nodes.push_back(node);
    return tree_.root();
  }

  Index add(RegexNode node, Siblings children) {
    node.first_child = children.first;
    node.last_child = children.last;
    bool all_empty = true;
    bool any_empty = false;
    for (Index i = children.first; i != none; i = tree_.nodes[i].next) {
      RegexNode& child = tree_.nodes[i];
      child.parent = tree_.root() + 1;
      all_empty = all_empty && child.may_be_empty;
      any_empty = any_empty || child.may_be_empty;
    }
    if (node.kind == Kind::sequence || node.kind == Kind::capture) node.may_be_empty = all_empty;
    if (node.kind == Kind::alternation) node.may_be_empty = any_empty;
    if (node.kind == Kind::repeat) node.may_be_empty = any_empty || node.min == 0;
    return add(node);
  }

  void append(Siblings& siblings, Index node) {
    (siblings.last == none ? siblings.first : tree_.nodes[siblings.last].next) = node;
    tree_.nodes[node].previous = siblings.last;
    siblings.last = node;
  }

  RegexTree& tree_;
  Accept accept_;
  Scanner in_;
  std::string_view unfinished_class_;  // why a "]" that is left over would be a mistake
  Group group_;
  std::vector<Group> enclosing_;
  std::map<std::u32string, Index> names_;
  std::vector<Backreference> backreferences_;
};

}  // namespace

RegexTree parse(std::string_view source, Accept accept) {
  RegexTree tree;
  tree.source = source;
  const std::size_t usual_size = std::min<std::size_t>(source.size() + 1, 16);
  tree.nodes.reserve(usual_size);
  tree.items.reserve(usual_size);
  PatternParser(tree, accept).parse();
  return tree;
}

}  // namespace assay::regex
