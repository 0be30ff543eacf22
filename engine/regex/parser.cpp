// Reads a pattern from left to right. Open groups are kept in a list, so depth costs no call stack.
#include "regex/parser.h"

#include <map>

#include "regex/foreign.h"
#include "regex/scanner.h"

namespace assay::regex {
namespace {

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
    if (quantifier()) in_.fail("a quantifier has nothing to repeat");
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
        negated = in_.eat("^");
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
    const auto counts = quantifier();
    if (!counts) return append(group_.terms, atom);
    const bool lazy = in_.eat("?");
    if (in_.eat("+")) in_.fail("there are no possessive quantifiers; drop the +");
    append(group_.terms,
           add({.kind = Kind::repeat, .lazy = lazy, .min = counts->min, .max = counts->max}, {atom, atom}));
  }

  std::optional<Scanner::Counts> quantifier() {
    switch (in_.peek()) {
      case '*': in_.next(); return Scanner::Counts{0, unbounded};
      case '+': in_.next(); return Scanner::Counts{1, unbounded};
      case '?': in_.next(); return Scanner::Counts{0, 1};
      case '{': return in_.counts();
      default: return std::nullopt;
    }
  }

  void open_group() {
    enclosing_.push_back(group_);
    group_ = {.node = group_opening()};
  }

  RegexNode group_opening() {
    if (!in_.eat("?")) return {.kind = Kind::capture, .group = ++tree_.groups};
    if (in_.eat(":")) return {.kind = Kind::sequence};
    const bool angle = in_.eat("<");
    if (in_.peek() == '=' || in_.peek() == '!') {
      tree_.has_lookaround = true;
      return {.kind = angle ? Kind::lookbehind : Kind::lookahead, .negated = in_.next() == '!'};
    }
    if (angle) {
      if (!names_.emplace(in_.group_name(), ++tree_.groups).second) in_.fail("two groups have the same name");
      return {.kind = Kind::capture, .group = tree_.groups};
    }
    if (in_.eat("P")) in_.fail(R"(write a named group as (?<name>...), and refer to it as \k<name>)");
    if (in_.eat("#")) in_.fail("there are no (?#...) comments");
    if (in_.eat(">")) in_.fail("there are no atomic groups; write (?:...)");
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
