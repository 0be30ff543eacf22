// The JSON tools that assay uses itself, for programs that are built around it. Numbers keep their digits.
//
//   const assay::json::Document document(R"({"price": 19.99})");
//   assay::json::Writer out;
//   out.open('[').string("price").value(*document.root().find("price")).close(']');   // ["price",19.99]
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "assay/position.h"
#include "assay/value.h"

#pragma GCC visibility push(default)
namespace assay {

// A JSON string literal for UTF-8 text. Control characters, C1 and DEL included, are escaped.
std::string quote(std::string_view text);
void append_quoted(std::string& out, std::string_view text);

// Appends "/" and the token to a JSON Pointer, with "~" and "/" escaped.
void append_pointer_token(std::string& pointer, std::string_view token);
// Undoes that escaping for one token.
std::string unescape_pointer_token(std::string_view token);

namespace json {

// The input is not a JSON document. `what()` is "line 1, column 5: <cause>".
class Malformed : public std::runtime_error {
 public:
  explicit Malformed(const std::string& cause, Position where = {});
  std::string cause;
  Position position;
  bool incomplete = false;  // more text could make it JSON
};

bool is_json(std::string_view text);

// Text that is parsed once and kept. Its values stay valid when it is moved, and threads may share them.
class Document {
 public:
  // Copies the text, and keeps repeated member names. Throws Malformed, and another std::runtime_error if
  // it nests deeper than `max_depth`.
  explicit Document(std::string_view text, std::size_t max_depth = 1024);
  Document(Document&&) noexcept;
  Document& operator=(Document&&) noexcept;
  ~Document();

  Value root() const;
  std::string_view text() const;

 private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
};

// Whether any object in the value has two members with one name.
bool repeats_a_name(Value value);
// Equality as JSON Schema defines it. A value that repeats a name equals no other.
bool equal(Value a, Value b);

// Writes JSON a token at a time, and supplies the commas.
class Writer {
 public:
  // With an indent, each member and item has a line of its own. Writing goes on from the end of `text`.
  explicit Writer(std::size_t indent = 0, std::string text = {}) : text_(std::move(text)), indent_(indent) {}

  Writer& open(char bracket);
  Writer& close(char bracket);
  Writer& name(std::string_view name);
  Writer& string(std::string_view text);
  Writer& number(std::uint64_t count) { return literal(std::to_string(count)); }
  Writer& boolean(bool truth) { return literal(truth ? "true" : "false"); }
  Writer& literal(std::string_view json);  // which is JSON already
  Writer& value(Value value);
  Writer& member(std::string_view member_name, std::string_view text) {
    return name(member_name).string(text);
  }

  void stop_indenting() { indent_ = 0; }
  std::size_t size() const { return text_.size(); }
  std::string take() { return std::move(text_); }

 private:
  enum class Last : char { name, opening, value };
  void separate();
  void new_line();

  std::string text_;
  std::size_t indent_;
  std::size_t depth_ = 0;
  Last last_ = Last::name;  // nothing comes before the first value either
};

}  // namespace json
}  // namespace assay
#pragma GCC visibility pop
