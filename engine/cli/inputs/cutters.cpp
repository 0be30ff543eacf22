#include "cli/inputs/cutters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "assay/assay.h"
#include "assay/json.h"
#include "cli/inputs/conversion.h"
#include "cli/inputs/value_end.h"
#include "cli/inputs/yaml_stream.h"
#include "cli/result.h"
#include "support/text.h"

namespace assay::cli {
namespace {

constexpr std::size_t npos = std::string_view::npos;

class LineCutter : public Cutter {
 public:
  void cut(std::string_view text, bool is_last, Cut& cut) override {
    const std::size_t newline = text.substr(searched_).rfind('\n');
    cut.end = is_last ? text.size() : newline == npos ? 0 : searched_ + newline + 1;
    searched_ = text.size() - cut.end;
    has_rows_ = has_rows_ || text.find_first_not_of(" \t\r\n\xEF\xBB\xBF") != npos;
    if (is_last && !has_rows_) throw Refusal(Status::malformed, "found no document: there is no row in it");
  }

  // The line's end stays, as a blank line.
  std::size_t skip(std::string_view piece) override {
    searched_ = 0;
    return piece.find('\n');
  }
  bool can_skip() const override { return true; }

 private:
  std::size_t searched_ = 0;
  bool has_rows_ = false;
};

// It waits for a whole block, since what aliases may add is reckoned by the block.
class YamlCutter : public Cutter {
 public:
  void cut(std::string_view text, bool is_last, Cut& cut) override {
    if (is_last) cut.end = text.size();
    if (is_last || text.size() < block_bytes) return;
    // The last byte may be half of a line end.
    while ((searched_ += line_size(text.substr(searched_))) + 1 < text.size()) {
      const std::string_view line = text.substr(line_, searched_ - line_);
      searched_ += text[searched_] == '\r' && text[searched_ + 1] == '\n' ? 2 : 1;
      cut.end = std::max(cut.end, place_to_cut(line, std::exchange(line_, searched_)));
    }
    line_ -= cut.end;
    searched_ -= cut.end;
  }

 private:
  // Zero, unless the text can be cut before or after this line. Directives belong to the "---" after them.
  std::size_t place_to_cut(std::string_view written, std::size_t start) {
    const std::string_view line = without_byte_order_mark(written);
    const bool starts = starts_with_marker(line, "---");
    const bool ends = starts_with_marker(written, "...");
    const bool is_clear = has_content_ && !follows_directive_;
    follows_directive_ = line.starts_with('%') || (follows_directive_ && !starts && !ends);
    has_content_ =
        has_content_ || (!follows_directive_ && !is_blank_or_comment(line.substr(starts || ends ? 3 : 0)));
    return !is_clear ? 0 : starts ? start : ends ? line_ : 0;
  }

  std::size_t line_ = 0;      // where the next line starts
  std::size_t searched_ = 0;  // for its end
  bool has_content_ = false;
  bool follows_directive_ = false;
};

// Follows JSON's grammar down to the documents, and finds their ends without parsing them. What lies around
// them is no document, but must be JSON too. It is parsed a value at a time, and entered if it is large.
class ValueCutter : public Cutter {
 public:
  // With no pointer, the roots are the documents.
  ValueCutter(const std::optional<std::string>& pointer, bool has_several_roots, const Limits& limits)
      : pointer_(pointer), has_several_roots_(has_several_roots), limits_(limits) {
    for (std::string_view rest = pointer ? *pointer : std::string_view(); take(rest, '/');) {
      const std::string_view token = rest.substr(0, rest.find('/'));
      path_.push_back(unescape_pointer_token(token));
      rest.remove_prefix(token.size());
    }
    document_depth_ = pointer ? path_.size() + 1 : 0;
  }

  void cut(std::string_view text, bool is_last, Cut& cut) override {
    static constexpr CharacterSet spaces = CharacterSet().with(" \t\r\n");
    is_last_ = is_last;
    cut_ = &cut;
    while (true) {
      while (cut.end < text.size() && spaces.has(text[cut.end])) ++cut.end;
      if (cut.end == text.size()) break;
      const std::size_t taken = take_token(text.substr(cut.end));
      if (taken == npos) return;
      cut.end += taken;
    }
    if (!is_last && text.ends_with('\r')) --cut.end;  // it may be half of a line end
    if (is_last) finish();
  }

  std::size_t skip(std::string_view piece) override {
    scanned_ = 0;
    const std::size_t end = value_end_.find(piece);
    if (end != npos) finish_document();
    return end;
  }
  bool can_skip() const override { return is_at_document() && scanned_ > 0; }

 private:
  enum class Next : std::uint8_t { value, name, colon, separator, end };
  struct Container {
    char closer;
    bool is_on_path;
    std::size_t children = 0;  // that have ended
  };

  [[noreturn]] void malformed(const std::string& cause, std::size_t ahead = 0) const {
    throw Refusal(Status::malformed, cause, {.line = 1, .offset = cut_->end + ahead});
  }

  bool is_at_document() const {
    return next_ == Next::value && open_.size() == document_depth_ &&
           (open_.empty() || open_.back().is_on_path);
  }

  // These give the size of what they took, or `npos` to wait for more text.
  std::size_t take_token(std::string_view text) {
    if (open_.empty() && scanned_ == 0) {  // files that were joined keep their byte-order marks
      if (text.starts_with(byte_order_mark)) return byte_order_mark.size();
      if (byte_order_mark.starts_with(text) && !is_last_) return npos;
    }
    if (!open_.empty() && text[0] == open_.back().closer && next_ != Next::colon) {
      const bool is_empty = open_.back().children == 0 && (text[0] == ']' || next_ == Next::name);
      if (next_ == Next::separator || is_empty) return close();
    }
    switch (next_) {
      case Next::value: return take_value(text);
      case Next::name: return take_name(text);
      case Next::colon:
        if (text[0] != ':') malformed(R"(expected ":")");
        next_ = Next::value;
        return 1;
      case Next::separator:
        if (text[0] != ',') malformed(fmt::format(R"(expected "," or "{}")", open_.back().closer));
        next_ = open_.back().closer == '}' ? Next::name : Next::value;
        return 1;
      case Next::end: break;
    }
    malformed("expected the end of the document (--input-format concatenated reads several)");
  }

  std::size_t take_name(std::string_view text) {
    if (text[0] != '"') malformed("expected a member name in double quotes");
    const std::size_t size = measure(text);
    if (size == npos) return npos;
    check_json(text.substr(0, size));
    name_is_on_path_ = open_.back().is_on_path &&
                       json::Document(text.substr(0, size)).root().string() == path_[open_.size() - 1];
    next_ = Next::colon;
    return size;
  }

  std::size_t take_value(std::string_view text) {
    const char first = text[0];
    if (first == ',' || first == ':' || first == ']' || first == '}') malformed("expected a JSON value");
    if (is_at_document()) {
      const std::size_t size = measure(text);
      if (size == npos) return npos;
      cut_->values.push_back(text.substr(0, size));
      finish_document();
      return size;
    }
    const bool on_path = value_is_on_path();
    if (on_path && open_.size() == path_.size()) {
      if (first == '/' || first == '#') malformed("a comment, which JSON does not allow");
      if (first != '[') malformed("--each leads to this value, which is no array");
      has_array_ = true;
    }
    if ((first == '[' || first == '{') && (on_path || ValueEnd().find(text) == npos))
      return open(first, on_path);
    const std::size_t size = measure(text);
    if (size == npos) return npos;
    check_json(text.substr(0, size));
    finish_value();
    return size;
  }

  bool value_is_on_path() const {
    if (open_.empty()) return true;
    const Container& parent = open_.back();
    if (!parent.is_on_path) return false;
    return parent.closer == '}' ? name_is_on_path_
                                : std::to_string(parent.children) == path_[open_.size() - 1];
  }

  std::size_t open(char bracket, bool is_on_path) {
    if (open_.size() >= limits_.document_depth) {
      throw nests_too_deeply(limits_.document_depth, {.line = 1, .offset = cut_->end});
    }
    open_.push_back({bracket == '[' ? ']' : '}', is_on_path});
    next_ = bracket == '[' ? Next::value : Next::name;
    return 1;
  }

  std::size_t close() {
    open_.pop_back();
    finish_value();
    return 1;
  }

  void finish_document() {
    has_documents_ = true;
    finish_value();
  }

  void finish_value() {
    if (!open_.empty()) {
      ++open_.back().children;
      next_ = Next::separator;
      return;
    }
    if (pointer_ && !std::exchange(has_array_, false)) {
      malformed(fmt::format("--each leads to nothing in the document that ends here{}",
                            pointer_ == "/" ? "; the root is ''" : ""));
    }
    next_ = has_several_roots_ ? Next::value : Next::end;
  }

  void finish() const {
    if (!open_.empty())
      malformed(fmt::format(R"(the text ends before its closing "{}")", open_.back().closer));
    if (has_documents_) return;
    throw Refusal(Status::malformed,
                  pointer_ ? "found no document: there is no item in it" : "found no document: it is empty");
  }

  // The size of the value that starts the text. Text that an earlier call has seen is not read again.
  std::size_t measure(std::string_view text) {
    if (scanned_ == 0) value_end_ = {};
    const std::size_t seen = std::exchange(scanned_, 0);
    const std::size_t end = value_end_.find(text.substr(seen));
    if (end != npos) return seen + end;
    if (is_last_) {
      if (!value_end_.is_word()) check_json(text);
      return text.size();
    }
    // A lost bracket or quote would make one value of the rest of the stream.
    constexpr std::size_t suspicious_size = 4 * block_bytes;
    if (seen < suspicious_size && text.size() >= suspicious_size) check_json(text, true);
    scanned_ = text.size();
    return npos;
  }

  void check_json(std::string_view text, bool may_be_cut = false) {
    if (!anything_) {
      Options options;
      options.limits.document_depth = limits_.document_depth;
      anything_ = compile("true", options);
    }
    const Outcome outcome = anything_->check(text, fault_);
    if (outcome == Outcome::undecided) {
      throw nests_too_deeply(limits_.document_depth, {.line = 1, .offset = cut_->end});
    }
    if (outcome == Outcome::malformed && !(may_be_cut && fault_.incomplete)) {
      malformed(fault_.cause, fault_.position.offset);
    }
  }

  std::optional<std::string> pointer_;
  std::vector<std::string> path_;
  std::size_t document_depth_;  // how many containers are open around a document
  bool has_several_roots_;
  Limits limits_;

  Cut* cut_ = nullptr;
  bool is_last_ = false;
  Next next_ = Next::value;
  std::vector<Container> open_;
  bool name_is_on_path_ = false;
  bool has_array_ = false;  // in this root
  bool has_documents_ = false;
  ValueEnd value_end_;
  std::size_t scanned_ = 0;  // of a value that has not ended yet

  std::optional<Schema> anything_;
  Report fault_;
};

}  // namespace

std::unique_ptr<Cutter> line_cutter() { return std::make_unique<LineCutter>(); }

std::unique_ptr<Cutter> yaml_cutter() { return std::make_unique<YamlCutter>(); }

std::unique_ptr<Cutter> value_cutter(const Limits& limits) {
  return std::make_unique<ValueCutter>(std::nullopt, true, limits);
}

std::unique_ptr<Cutter> item_cutter(const std::string& pointer, bool has_several_roots,
                                    const Limits& limits) {
  return std::make_unique<ValueCutter>(pointer, has_several_roots, limits);
}

}  // namespace assay::cli
