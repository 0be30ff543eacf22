// A document in any of the forms that `check` and `explain` take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "assay/value.h"
#include "assay/view.h"
#include "assay/views/nlohmann.h"

namespace simdjson {
class padded_string_view;
struct padded_string;
template <typename T>
struct simdjson_result;
namespace dom {
class element;
}
}  // namespace simdjson

namespace assay::json {
class Loader;
}

#pragma GCC visibility push(default)
namespace assay {

template <class Json, class = void>
inline constexpr bool has_view = false;
template <class Json>
inline constexpr bool has_view<Json, std::void_t<typename View<Json>::Items>> = true;

// Refers to the caller's document and is made implicitly, so there is seldom a need to name one.
class Input {
  template <class Json>
  static constexpr bool is_element = std::is_same_v<Json, simdjson::dom::element>;

 public:
  // JSON text. A string always means text, never a JSON string value. One of simdjson's padded strings saves
  // a copy.
  Input(const char* text, std::size_t size) : form_(Form::text), data_(text), size_(size) {}
  template <class Text,
            std::enable_if_t<std::conjunction_v<std::bool_constant<!has_view<Text> && !is_element<Text>>,
                                                std::is_convertible<const Text&, std::string_view>>,
                             int> = 0>
  Input(const Text& text) : form_(Form::text) {
    const std::string_view view = text;
    data_ = view.data();
    size_ = view.size();
    if constexpr (std::is_same_v<Text, simdjson::padded_string_view>) capacity_ = text.capacity();
    if (std::is_same_v<Text, simdjson::padded_string> && data_ != nullptr) capacity_ = SIZE_MAX;
  }

  // Parsed values. A double stands for its shortest decimal form. These two are templates so that no compiler
  // tries to convert another library's value to a type that may be undefined.
  template <class Element, std::enable_if_t<is_element<Element>, int> = 0>
  Input(const Element& value) : form_(Form::simdjson), data_(&value) {}
  // Throws simdjson's exception if the result holds an error.
  template <class Element, std::enable_if_t<is_element<Element>, int> = 0>
  Input(const simdjson::simdjson_result<Element>& result) : Input(element_of(result)) {}
  // A value of a `json::Document`, or the one that a custom keyword is given.
  Input(const Value& value) : form_(Form::value), data_(&value) {}
  // An nlohmann::json, or any other value that has a `View`.
  template <class Json, std::enable_if_t<has_view<Json>, int> = 0>
  Input(const Json& value) : form_(Form::view), data_(&value), read_(&ViewReader<Json>::read) {}

  // The part of this input at a JSON Pointer, such as "/params/arguments". Errors are located within the
  // part. Where there is none, the JSON text `if_absent` stands for it; without that, the input is malformed.
  [[nodiscard]] Input at(std::string_view pointer, std::string_view if_absent = {}) const {
    Input part = *this;
    part.pointer_ = pointer;
    part.if_absent_ = if_absent;
    return part;
  }
  std::string_view pointer() const { return pointer_; }
  std::string_view if_absent() const { return if_absent_; }

  // Nothing unless it is the whole of a text.
  std::optional<std::string_view> text() const {
    if (form_ != Form::text || !pointer_.empty()) return std::nullopt;
    return std::string_view(static_cast<const char*>(data_), size_);
  }

  // For a document or a schema that was expanded from shorter text, as by YAML's aliases: the bytes that were
  // written for the two. `Limits::work` then counts those in full, and the rest for very little.
  Input& written_in(std::size_t bytes) {
    written_ = bytes;
    return *this;
  }

 private:
  friend class json::Loader;
  static const simdjson::dom::element& element_of(const simdjson::simdjson_result<simdjson::dom::element>&);

  enum class Form { text, simdjson, value, view };
  Form form_;
  const void* data_;
  std::size_t size_ = 0;
  std::size_t written_ = SIZE_MAX;
  std::string_view pointer_, if_absent_;
  union {
    std::size_t capacity_ = 0;  // how many bytes of a text can be read
    std::size_t (*read_)(const void* value, TapeSpace& space);
  };
};

// The input as compact JSON text, with exact numbers. Throws json::Malformed, and another std::runtime_error
// if it nests deeper than `max_depth`.
std::string to_json(const Input& input, std::size_t max_depth = 1024);

}  // namespace assay
#pragma GCC visibility pop
