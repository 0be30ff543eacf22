#include "regex/translate.h"

#include <fmt/format.h>
#include <unicode/utf8.h>

namespace assay::regex {
namespace {

// PCRE2 and std::regex compile by recursion.
constexpr std::size_t max_translated_depth = 100;
constexpr std::size_t max_translated_bytes = 1 << 20;

class Translator {
 public:
  Translator(const RegexTree& tree, const Syntax& syntax) : tree_(tree), syntax_(syntax) {}

  std::optional<std::string> run() {
    tree_.walk([&](const RegexNode& node) { enter(node); }, [&](const RegexNode& node) { leave(node); });
    return too_large_ ? std::nullopt : std::optional(std::move(out_));
  }

 private:
  void enter(const RegexNode& node) {
    too_large_ = too_large_ || ++depth_ > max_translated_depth || out_.size() > max_translated_bytes;
    if (too_large_) return;
    if (node.previous != none && tree_.nodes[node.parent].kind == Kind::alternation) out_ += '|';
    if (needs_brackets(node)) out_ += "(?:";
    switch (node.kind) {
      case Kind::character: write_set(tree_.code_points(node)); break;
      case Kind::start: out_ += '^'; break;
      case Kind::end: out_ += syntax_.end; break;
      case Kind::word_boundary: out_ += node.negated ? "\\B" : "\\b"; break;
      case Kind::backreference: out_ += fmt::format("\\g{{{}}}", node.group); break;
      case Kind::capture: out_ += tree_.has_backreference ? "(" : "(?:"; break;
      case Kind::lookahead: out_ += node.negated ? "(?!" : "(?="; break;
      case Kind::lookbehind: out_ += node.negated ? "(?<!" : "(?<="; break;
      default: break;
    }
  }

  void leave(const RegexNode& node) {
    if (too_large_) return;
    --depth_;
    if (node.kind == Kind::repeat) write_quantifier(node);
    if (node.kind == Kind::capture || node.kind == Kind::lookahead || node.kind == Kind::lookbehind)
      out_ += ')';
    if (needs_brackets(node)) out_ += ')';
  }

  bool needs_brackets(const RegexNode& node) const {
    if (node.parent == none) return false;
    const Kind parent = tree_.nodes[node.parent].kind;
    if (parent == Kind::repeat) return node.kind != Kind::character && node.kind != Kind::capture;
    return parent == Kind::sequence && node.kind == Kind::alternation;
  }

  void write_quantifier(const RegexNode& node) {
    // RE2 reads a count of ten digits as literal text, and no library takes one so large.
    too_large_ = node.min > 999'999 || (node.max > 999'999 && node.max != unbounded);
    if (node.max == unbounded) {
      out_ += node.min == 0 ? "*" : node.min == 1 ? "+" : fmt::format("{{{},}}", node.min);
    } else {
      out_ += node.min == 0 && node.max == 1 ? "?" : fmt::format("{{{},{}}}", node.min, node.max);
    }
    if (node.lazy) out_ += '?';
  }

  // A set that reaches the last code point is shorter, and quicker in a library, as a negation.
  void write_set(Ranges set) {
    if (set.size() == 1 && set[0].first == set[0].last) return write_character(set[0].first);
    std::vector<CodePointRange> gaps;
    for_each_gap(set, [&](CodePointRange gap) {
      if (gap.first >= 0xD800 && gap.first <= 0xDFFF) gap.first = 0xE000;
      if (gap.last >= 0xD800 && gap.last <= 0xDFFF) gap.last = 0xD7FF;
      if (gap.first <= gap.last) gaps.push_back(gap);
    });
    const bool negate = set.empty() || (set.back().last == last_code_point && !gaps.empty());
    out_ += negate ? "[^" : "[";
    for (const CodePointRange& range : negate ? Ranges(gaps) : set) {
      write_character(range.first);
      if (range.first == range.last) continue;
      out_ += '-';
      write_character(range.last);
    }
    out_ += ']';
  }

  void write_character(char32_t c) {
    const auto value = static_cast<std::uint32_t>(c);
    if (is_word_character(c)) {
      out_ += static_cast<char>(c);
    } else if (c < 0x80) {
      out_ += fmt::format("\\x{:02X}", value);
    } else if (syntax_.braced_hex) {
      out_ += fmt::format("\\x{{{:X}}}", value);
    } else {
      char bytes[U8_MAX_LENGTH];
      std::size_t size = 0;
      U8_APPEND_UNSAFE(bytes, size, value);
      out_.append(bytes, size);
    }
  }

  const RegexTree& tree_;
  const Syntax& syntax_;
  std::string out_;
  std::size_t depth_ = 0;
  bool too_large_ = false;
};

}  // namespace

std::optional<std::string> translate(const RegexTree& tree, const Syntax& syntax) {
  return Translator(tree, syntax).run();
}

}  // namespace assay::regex
