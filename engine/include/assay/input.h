// A document in any of the forms that `check` and `explain` take.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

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

// Refers to the caller's document and is made implicitly; there is no need to name or keep one.
class Input {
 public:
  // JSON text. A string always means text, never a JSON string value.
  Input(std::string_view text) : form_(Form::text), data_(text.data()), size_(text.size()) {}
  Input(const std::string& text) : Input(std::string_view(text)) {}
  Input(const char* text) : Input(std::string_view(text)) {}

  // JSON text followed by simdjson's padding, which saves a copy.
  template <std::same_as<simdjson::padded_string_view> View>
  Input(const View& text)
      : form_(Form::text), data_(text.data()), size_(text.size()), capacity_(text.capacity()) {}
  template <std::same_as<simdjson::padded_string> String>
  Input(const String& text) : Input(std::string_view(text)) {
    if (data_ != nullptr) capacity_ = SIZE_MAX;
  }

  // Parsed values, read in place. A double stands for its shortest decimal form.
  Input(const simdjson::dom::element& value) : form_(Form::simdjson), data_(&value) {}
  Input(const nlohmann::json& value) : form_(Form::nlohmann), data_(&value) {}
  // Throws simdjson's exception if the result holds an error.
  Input(const simdjson::simdjson_result<simdjson::dom::element>& value);

 private:
  friend class Validator;
  enum class Form { text, simdjson, nlohmann };
  Form form_;
  const void* data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;  // how many bytes can be read
};

}  // namespace assay
