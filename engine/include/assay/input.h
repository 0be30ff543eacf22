// A document in any of the forms that `check` and `explain` take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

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

namespace assay {

namespace json {
class Loader;
}

// Refers to the caller's document and is made implicitly; there is no need to name or keep one.
class Input {
 public:
  // JSON text. A string always means text, never a JSON string value.
  Input(std::string_view text) : form_(Form::text), data_(text.data()), size_(text.size()) {}
  Input(const std::string& text) : Input(std::string_view(text)) {}
  Input(const char* text) : Input(std::string_view(text)) {}

  // JSON text followed by simdjson's padding, which saves a copy.
  template <class Text, std::enable_if_t<std::is_same_v<Text, simdjson::padded_string_view>, int> = 0>
  Input(const Text& text)
      : form_(Form::text), data_(text.data()), size_(text.size()), capacity_(text.capacity()) {}
  template <class Text, std::enable_if_t<std::is_same_v<Text, simdjson::padded_string>, int> = 0>
  Input(const Text& text) : Input(std::string_view(text)) {
    if (data_ != nullptr) capacity_ = SIZE_MAX;
  }

  // Parsed values. A double stands for its shortest decimal form.
  Input(const simdjson::dom::element& value) : form_(Form::simdjson), data_(&value) {}
  // Throws simdjson's exception if the result holds an error.
  Input(const simdjson::simdjson_result<simdjson::dom::element>& value);
  // An nlohmann::json, or any other value that has a `View`.
  template <class Json, class = typename View<Json>::Items>
  Input(const Json& value) : form_(Form::view), data_(&value), read_(&ViewReader<Json>::read) {}

  // For a document or a schema that was expanded from shorter text, as by YAML's aliases: the bytes that were
  // written for the two. `Limits::work` then counts those in full, and the rest for very little.
  Input& written_in(std::size_t bytes) {
    written_ = bytes;
    return *this;
  }

 private:
  friend class json::Loader;
  enum class Form { text, simdjson, view };
  Form form_;
  const void* data_;
  std::size_t size_ = 0;
  std::size_t written_ = SIZE_MAX;
  union {
    std::size_t capacity_ = 0;  // how many bytes of a text can be read
    std::size_t (*read_)(const void* value, TapeSpace& space);
  };
};

}  // namespace assay
