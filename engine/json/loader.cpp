#include "json/loader.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "json/pointer.h"
#include "json/syntax.h"

namespace assay {

namespace json {
namespace {

// The text as the one item of an array, with each hard literal turned into a real that simdjson takes, and
// without a byte-order mark. Padding follows it.
std::string_view mend(std::string_view text, std::string& mended) {
  mended.assign(1, '[').append(text).append(1, ']').append(simdjson::SIMDJSON_PADDING, ' ');
  char* const copy = &mended[1];
  if (text.starts_with(byte_order_mark)) std::fill_n(copy, byte_order_mark.size(), ' ');
  Lexer lexer(text);
  for (Token token = lexer.next(); token.sort != Token::Sort::end; token = lexer.next()) {
    if (token.sort != Token::Sort::word || !is_hard_literal(token.text)) continue;
    char* literal = copy + token.offset;
    std::fill_n(literal, token.text.size(), ' ');
    std::copy_n("0.0", 3, literal);
  }
  return {mended.data(), text.size() + 2};
}

}  // namespace

LimitReached too_deep(std::size_t max_depth) {
  return {fmt::format("the document nests deeper than the limit of {}", max_depth), "document_depth"};
}

// simdjson refuses nesting that reaches its maximum, but does not count an empty container. So whatever it
// takes is within the limit, and `parse_mended` judges the rest.
[[gnu::flatten]] Parser::Parser(std::size_t max_depth) : max_depth_(max_depth) {
  const std::size_t usual_depth = std::clamp<std::size_t>(max_depth, 1, simdjson::DEFAULT_MAX_DEPTH);
  if (parser_.allocate(0, usual_depth) != simdjson::SUCCESS) throw std::bad_alloc();
}

// simdjson allocates a copy of a document that is a lone number, so that is mended too.
TapeView Parser::parse_unusual(std::string_view text) {
  const std::string_view body = without_byte_order_mark(text);
  const std::size_t first = body.find_first_not_of(" \t\r\n");
  const bool may_be_taken = first != std::string_view::npos &&
                            std::string_view("{[\"tfn").find(body[first]) != std::string_view::npos;
  if (!may_be_taken || run(parser_, body) != simdjson::SUCCESS) return parse_mended(text);
  literals_.reset(text, tape_);
  return TapeView::root(tape_);
}

// The text is malformed, too deep, or JSON that simdjson does not take: a number past 64 bits or a double.
TapeView Parser::parse_mended(std::string_view text) {
  const std::size_t depth = check_syntax(text);
  if (depth > max_depth_) throw too_deep(max_depth_);
  const std::string_view mended = mend(text, mended_text_);
  simdjson::error_code error = simdjson::SUCCESS;
  if (depth + 1 >= spare_parser_.max_depth()) error = spare_parser_.allocate(mended.size(), depth + 2);
  if (error == simdjson::SUCCESS) error = run(spare_parser_, mended);
  if (error != simdjson::SUCCESS) {
    throw LimitReached(fmt::format("a document of {} bytes is more than the parser can hold: {}", text.size(),
                                   simdjson::error_message(error)));
  }
  literals_.reset(text, tape_);
  for (const Literals::Entry& entry : literals_.collect()) {
    TapeView::set_number(document_.tape.get(), entry.index, read_number(entry.literal));
  }
  return TapeView::root(tape_).items().value();
}

// A simdjson parser's layout depends on a macro. Were its destructor called rather than inlined, the linker
// could pick the copy from a program that was compiled without that macro.
[[gnu::flatten]] Parser::~Parser() = default;

[[gnu::flatten]] void Parser::finish() {
  literals_.settle();
  parser_ = simdjson::dom::parser();
  spare_parser_ = simdjson::dom::parser();
  mended_text_ = std::string();
}

struct Document::Storage {
  Storage(std::string_view source, std::size_t max_depth) : text(source), parser(max_depth) {
    if (text.data() == nullptr) throw std::bad_alloc();
    root = parser.parse_padded({text.data(), text.size()});
    parser.finish();
  }

  simdjson::padded_string text;
  Parser parser;
  Value root;
};

Document::Document(std::string_view text, std::size_t max_depth)
    : storage_(std::make_unique<Storage>(text, max_depth)) {}
Document::Document(Document&&) noexcept = default;
Document& Document::operator=(Document&&) noexcept = default;
Document::~Document() = default;

Value Document::root() const { return storage_->root; }
std::string_view Document::text() const { return {storage_->text.data(), storage_->text.size()}; }

ViewSpace::~ViewSpace() {
  for (const Buffer& buffer : {words, strings, containers}) std::free(buffer.begin);
}

void ViewSpace::prepare() {
  failure_ = nullptr;
  long_numbers_.clear();
  literals_.reset({}, tape_);
  if (words.begin == nullptr && grow(words, nullptr, 1) == nullptr) std::rethrow_exception(failure_);
  is_ready_ = true;
}

void ViewSpace::fail(std::exception_ptr failure) {
  failure_ = std::move(failure);
  is_ready_ = false;
}

char* ViewSpace::grow(Buffer& buffer, char* at, std::size_t more) {
  // Lengths on a tape have 32 bits. This also ends a value that holds one part very many times.
  constexpr std::size_t most = UINT32_MAX;
  const auto used = static_cast<std::size_t>(at - buffer.begin);
  const std::size_t size = std::clamp<std::size_t>(2 * (used + more), 1024, most);
  void* const data = used + more <= most ? std::realloc(buffer.begin, size) : nullptr;
  if (data == nullptr) {
    fail(std::make_exception_ptr(LimitReached("the value is larger than the parser can hold")));
    return nullptr;
  }
  buffer = {static_cast<char*>(data), static_cast<char*>(data) + size};
  return buffer.begin + used;
}

bool ViewSpace::put_literal(char* at, std::string_view literal) {
  if (!is_number_literal(literal)) {
    refuse("the number " + quote(clip(literal)));
    return false;
  }
  const auto index = static_cast<std::size_t>(at - words.begin) / sizeof(std::uint64_t);
  TapeView::set_number(reinterpret_cast<std::uint64_t*>(words.begin), index, read_number(literal));
  if (is_hard_literal(literal)) {
    literals_.add(index, long_numbers_.emplace_front(literal));
    is_ready_ = false;
  }
  return true;
}

void ViewSpace::refuse(std::string_view what) {
  fail(std::make_exception_ptr(Malformed(fmt::format("the value holds {}, which JSON cannot", what))));
}

void ViewSpace::refuse_depth() { fail(std::make_exception_ptr(too_deep(max_depth))); }

// A string may be one of `Value::of_string`, which lies on no tape.
TapeView Loader::load_value(Value value) {
  return value.type() == Type::string ? load_text(value.to_json(), UINT64_MAX) : TapeView(value);
}

void Loader::check_depth(TapeView container) {
  open_.assign(1, container.items());
  while (!open_.empty()) {
    if (open_.size() > max_depth_) throw too_deep(max_depth_);
    const auto could_be_too_deep = [&](TapeView child) {
      return child.kind() >= Kind::array && child.span() / 2 > max_depth_ - open_.size();
    };
    TapeView::Items children = open_.back();
    while (children.more() && !could_be_too_deep(children.value())) children.next();
    if (!children.more()) {
      open_.pop_back();
      continue;
    }
    const TapeView child = children.take();
    open_.back() = children;
    open_.push_back(child.items());
  }
}

void Loader::refuse_big_integers(TapeView value) {
  if (value.all_within([](TapeView part) { return !part.is_big_integer(); })) return;
  throw Malformed("the element holds an integer that simdjson kept as a string; pass the text instead");
}

void Loader::throw_too_large(std::size_t size, std::uint64_t max_bytes) {
  throw LimitReached(fmt::format("the document has {} bytes, more than the limit of {}", size, max_bytes),
                     "document_size");
}

std::uint64_t estimate_bytes(Value value, std::uint64_t enough) {
  constexpr std::uint64_t bytes_per_child = 4;
  std::uint64_t bytes = 0;
  TapeView(value).all_within([&](TapeView part) {
    if (part.kind() == Kind::string) bytes += part.string().size();
    if (part.kind() >= Kind::array) bytes += bytes_per_child * part.size();
    return bytes < enough;
  });
  return bytes;
}

}  // namespace json

const simdjson::dom::element& Input::element_of(
    const simdjson::simdjson_result<simdjson::dom::element>& result) {
  if (result.error() != simdjson::SUCCESS) throw simdjson::simdjson_error(result.error());
  return result.value_unsafe();
}

std::string to_json(const Input& input, std::size_t max_depth) {
  json::Loader loader(max_depth);
  const Value root = loader.load(input, UINT64_MAX).root;
  std::optional<std::string_view> repeated_name;
  const std::optional<Value> part = json::find_part(root, input.pointer(), json::Keep::last, repeated_name);
  if (repeated_name) throw json::Malformed("the name " + quote(clip(*repeated_name)) + " is repeated");
  if (!part && input.if_absent().empty()) throw json::no_such_part(input.pointer());
  return part ? part->to_json() : to_json(input.if_absent(), max_depth);
}

}  // namespace assay
