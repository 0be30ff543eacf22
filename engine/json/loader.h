// Puts an Input on a tape, whatever its form, and holds it to the limits on size and depth.
//
//   text               is parsed by simdjson, in a Parser
//   simdjson element   is on a tape already, as a Value is
//   any other value    is laid out by its View, in the caller's own code (assay/view.h), in a ViewSpace
//
// A Loader has one of each, and chooses between them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <forward_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <simdjson.h>

#include "assay/input.h"
#include "assay/json.h"
#include "json/number.h"
#include "json/tape.h"
#include "support/text.h"

namespace assay::json {

LimitReached too_deep(std::size_t max_depth);

// Text to tape, by simdjson, with the numbers that it refuses put back in. It reuses its memory. The result
// is valid until the next parse, and while the text is.
class Parser {
 public:
  explicit Parser(std::size_t max_depth);
  Parser(const Parser&) = delete;
  ~Parser();

  // A padded copy, valid until the next one.
  std::string_view pad(std::string_view text) {
    if (copy_.size() < text.size() + simdjson::SIMDJSON_PADDING)
      copy_.resize(text.size() + simdjson::SIMDJSON_PADDING);
    std::copy(text.begin(), text.end(), copy_.begin());
    return {copy_.data(), text.size()};
  }

  // Needs simdjson's padding after the text. Throws Malformed and LimitReached.
  [[gnu::always_inline]] TapeView parse_padded(std::string_view text) {
    const bool opens_a_container = (*text.data() | 0x20) == '{';
    if (!opens_a_container || run(parser_, text) != simdjson::SUCCESS) [[unlikely]] {
      return parse_unusual(text);
    }
    literals_.reset(text, tape_);
    return TapeView::root(tape_);
  }

  // For a result that is kept: makes it safe to read from several threads, and frees what only parsing needs.
  void finish();

 private:
  [[gnu::always_inline]] simdjson::error_code run(simdjson::dom::parser& parser, std::string_view text) {
    const auto error = parser.parse_into_document(document_, text.data(), text.size(), false).error();
    tape_.point_at(document_.tape.get(), document_.string_buf.get());
    return error;
  }
  TapeView parse_unusual(std::string_view text);
  TapeView parse_mended(std::string_view text);

  std::size_t max_depth_;
  simdjson::dom::parser parser_;
  simdjson::dom::parser spare_parser_;
  simdjson::dom::document document_;
  std::vector<char> copy_;
  std::string mended_text_;

  Literals literals_;
  Tape tape_{nullptr, 0, &literals_};
};

// The memory in which views lay out their values. It is kept, so that a warm call allocates nothing.
class ViewSpace final : public TapeSpace {
 public:
  ViewSpace() = default;
  ViewSpace(const ViewSpace&) = delete;
  ~ViewSpace();

  void start(std::size_t depth) {
    max_depth = depth;
    if (!is_ready_) prepare();
  }

  // Throws whatever stopped the view.
  TapeView finish() {
    if (failure_) std::rethrow_exception(failure_);
    tape_.point_at(reinterpret_cast<const std::uint64_t*>(words.begin),
                   reinterpret_cast<const std::uint8_t*>(strings.begin));
    return TapeView::root(tape_);
  }

 private:
  char* grow(Buffer& buffer, char* at, std::size_t more) override;
  bool put_literal(char* at, std::string_view literal) override;
  void refuse(std::string_view what) override;
  void refuse_depth() override;
  void prepare();
  void fail(std::exception_ptr failure);

  bool is_ready_ = false;       // there is room for a root, and no trace of an earlier value
  std::exception_ptr failure_;  // not thrown at once, since the caller may be built without exceptions
  std::forward_list<std::string> long_numbers_;
  Literals literals_;
  Tape tape_{nullptr, 0, &literals_};
};

// A result is valid until the next load, and while the input is. Throws Malformed and LimitReached.
class Loader {
 public:
  struct Loaded {
    TapeView root;
    std::uint64_t bytes;  // about its length as text
    bool may_be_longer;   // if so, `estimate_bytes` tells
  };

  explicit Loader(std::size_t max_depth) : max_depth_(max_depth), parser_(max_depth) {}

  [[gnu::always_inline]] Loaded load(const Input& input, std::uint64_t max_bytes) {
    if (input.form_ == Input::Form::text) [[likely]] {
      return {load_text(input, max_bytes), input.size_, false};
    }
    if (input.form_ == Input::Form::view) return load_view(input);
    const TapeView root = input.form_ == Input::Form::value
                              ? load_value(*static_cast<const Value*>(input.data_))
                              : load_element(*static_cast<const simdjson::dom::element*>(input.data_));
    // Each level takes two words, so a short tape needs no look.
    const std::size_t words = root.kind() >= Kind::array ? root.span() : 1;
    if (words / 2 > max_depth_) check_depth(root);
    bytes_ = words;
    return {root, words, true};
  }

  // About the size of the latest input, even if it was refused.
  std::uint64_t bytes() const { return bytes_; }

  static std::size_t written_bytes(const Input& input) { return input.written_; }

 private:
  [[gnu::always_inline]] TapeView load_text(const Input& input, std::uint64_t max_bytes) {
    const std::string_view text(static_cast<const char*>(input.data_), input.size_);
    if (text.size() > max_bytes) throw_too_large(text.size(), max_bytes);
    bytes_ = text.size();
    const bool is_padded = input.capacity_ >= text.size() + simdjson::SIMDJSON_PADDING;
    return parser_.parse_padded(is_padded ? text : parser_.pad(text));
  }

  // An element is a document and an index, which simdjson keeps private; bit_cast checks that it is no more.
  [[gnu::always_inline]] TapeView load_element(const simdjson::dom::element& element) {
    const auto reference = std::bit_cast<simdjson::internal::tape_ref>(element);
    if (reference.doc == nullptr) throw Malformed("the simdjson element belongs to no document");
    element_tape_.point_at(reference.doc->tape.get(), reference.doc->string_buf.get());
    const TapeView root(element_tape_.words + reference.json_index, &element_tape_);
    root.prefetch();
    if constexpr (keeps_big_integers<simdjson::dom::element>) refuse_big_integers(root);
    return root;
  }

  [[gnu::always_inline]] Loaded load_view(const Input& input) {
    view_space_.start(max_depth_);
    bytes_ = input.read_(input.data_, view_space_);
    return {view_space_.finish(), bytes_, false};
  }

  template <class Element>
  static constexpr bool keeps_big_integers = requires(Element element) {
    element.is_bigint();
  };

  TapeView load_value(Value value);
  void check_depth(TapeView container);
  static void refuse_big_integers(TapeView value);
  [[noreturn]] static void throw_too_large(std::size_t size, std::uint64_t max_bytes);

  std::size_t max_depth_;
  std::uint64_t bytes_ = 0;
  Parser parser_;
  Tape element_tape_;
  ViewSpace view_space_;
  std::vector<TapeView::Items> open_;  // for `check_depth`
};

// About the length of the value as text. It stops counting at `enough`.
std::uint64_t estimate_bytes(Value value, std::uint64_t enough);

}  // namespace assay::json
