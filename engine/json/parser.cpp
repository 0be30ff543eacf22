#include "json/parser.h"

#include <algorithm>

#include <fmt/format.h>

#include "json/syntax.h"

namespace assay::json {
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

Malformed::Malformed(const std::string& cause, Position where)
    : std::runtime_error(
          where.line == 0 ? cause : fmt::format("line {}, column {}: {}", where.line, where.column, cause)),
      cause(cause),
      position(where) {}

struct Document::Storage {
  Storage(std::string_view source, std::size_t max_depth) : text(source), parser(max_depth) {
    if (text.data() == nullptr) throw std::bad_alloc();
    root = to_value(parser.parse_padded({text.data(), text.size()}));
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

}  // namespace assay::json
