// Writes a parsed pattern in the syntax that regex libraries share: ^\d.$ becomes \A[0-9][^\x0A\x0D...]\z.
#include <fmt/format.h>
#include <unicode/utf8.h>

#include <utility>
#include <vector>

#include "assay/regex_backend.h"
#include "regex/tree.h"

namespace assay {
namespace {

using regex::Kind;
using regex::none;
using regex::Ranges;
using regex::unbounded;

// PCRE2 and std::regex compile by recursion.
constexpr std::size_t max_translated_depth = 100;
constexpr std::size_t max_translated_bytes = 1 << 20;

class Translator {
 public:
  Translator(const RegexTree& tree, const RegexSyntax& syntax) : tree_(tree), syntax_(syntax) {}

  std::string run() {
    tree_.walk([&](const RegexNode& node) { enter(node); }, [&](const RegexNode& node) { leave(node); });
    return std::move(out_);
  }

 private:
  static void require(bool holds, const char* reason) {
    if (!holds) throw RegexDeclined(reason);
  }

  void enter(const RegexNode& node) {
    require(++depth_ <= max_translated_depth, "the pattern nests too deeply for it");
    require(out_.size() <= max_translated_bytes, "the pattern is too large for it");
    require(node.kind != Kind::lookahead || syntax_.lookahead, "it has no lookahead");
    require(node.kind != Kind::lookbehind || syntax_.lookbehind, "it has no lookbehind");
    require(node.kind != Kind::backreference || syntax_.backreferences, "it lacks ECMA-262's backreferences");
    if (node.previous != none && tree_.nodes[node.parent].kind == Kind::alternation) out_ += '|';
    if (needs_brackets(node)) out_ += "(?:";
    switch (node.kind) {
      case Kind::character: write_set(tree_.code_points(node)); break;
      case Kind::start: out_ += syntax_.start; break;
      case Kind::end: out_ += syntax_.end; break;
      case Kind::word_boundary: write_word_boundary(node.negated); break;
      case Kind::backreference: out_ += fmt::format("\\g{{{}}}", node.group); break;
      case Kind::capture: out_ += tree_.has_backreference ? "(" : "(?:"; break;
      case Kind::lookahead: out_ += node.negated ? "(?!" : "(?="; break;
      case Kind::lookbehind: out_ += node.negated ? "(?<!" : "(?<="; break;
      default: break;
    }
  }

  void leave(const RegexNode& node) {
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

  void write_word_boundary(bool negated) {
    if (syntax_.ascii_word_boundary) {
      out_ += negated ? "\\B" : "\\b";
      return;
    }
    require(syntax_.lookahead && syntax_.lookbehind, "it lacks ECMA-262's word boundaries");
    out_ += fmt::format("(?:(?<={0})(?{1}{0})|(?<!{0})(?{2}{0}))", "[0-9A-Z_a-z]", negated ? '=' : '!',
                        negated ? '!' : '=');
  }

  void write_quantifier(const RegexNode& node) {
    if ((node.max == unbounded ? node.min : node.max) > syntax_.max_count) {
      throw RegexDeclined(fmt::format("it has no counts above {}", syntax_.max_count));
    }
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
    for (CodePointRange gap : regex::complement(set)) {
      if (gap.first >= 0xD800 && gap.first <= 0xDFFF) gap.first = 0xE000;
      if (gap.last >= 0xD800 && gap.last <= 0xDFFF) gap.last = 0xD7FF;
      if (gap.first <= gap.last) gaps.push_back(gap);
    }
    const bool negate = set.empty() || (set.back().last == regex::last_code_point && !gaps.empty());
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
    if (regex::is_word_character(c)) {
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
  const RegexSyntax& syntax_;
  std::string out_;
  std::size_t depth_ = 0;
};

}  // namespace

std::string translate_regex(const RegexTree& pattern, const RegexSyntax& syntax) {
  return Translator(pattern, syntax).run();
}

std::unique_ptr<RegexMatcher> LibraryBackend::compile(const RegexTree& pattern) const {
  try {
    return compile_(pattern);
  } catch (const RegexDeclined&) {
    return nullptr;
  }
}

std::string LibraryBackend::why_declined(const RegexTree& pattern) const {
  try {
    compile_(pattern);
    return "";
  } catch (const RegexDeclined& declined) {
    return declined.what();
  }
}

}  // namespace assay
