#include "json/parser.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "json/access.h"
#include "json/decimal.h"
#include "json/depth.h"
#include "json/document.h"
#include "json/lexer.h"
#include "json/syntax.h"

namespace assay::json {
namespace {

double nearest_double(std::string_view literal) {
  double value = 0;
  if (std::from_chars(literal.data(), literal.data() + literal.size(), value).ec == std::errc()) return value;
  const bool negative = literal[0] == '-';
  const bool huge = std::is_gt(Decimal(literal.substr(negative ? 1 : 0)).compare(Decimal("1")));
  return std::copysign(huge ? HUGE_VAL : 0.0, negative ? -1.0 : 1.0);
}

// The text with each hard literal turned into a real that simdjson takes, and without a byte-order mark.
void mend(std::string_view text, std::string& mended) {
  mended.assign(text);
  if (text.starts_with(byte_order_mark)) std::fill_n(mended.begin(), byte_order_mark.size(), ' ');
  Lexer lexer(text);
  for (Token token = lexer.next(); token.sort != Token::Sort::end; token = lexer.next()) {
    if (token.sort != Token::Sort::word || !is_hard_literal(token.text)) continue;
    char* literal = &mended[token.offset];
    std::fill_n(literal, token.text.size(), ' ');
    std::copy_n("0.0", 3, literal);
  }
  mended.append(simdjson::SIMDJSON_PADDING, ' ');
}

}  // namespace

// simdjson refuses nesting that reaches its maximum, but does not count an empty container. So whatever it
// takes is within the limit, and `parse_refused` judges the rest.
Parser::Parser(std::size_t max_depth) : max_depth_(max_depth) {
  const std::size_t usual_depth = std::clamp<std::size_t>(max_depth, 1, simdjson::DEFAULT_MAX_DEPTH);
  if (parser_.allocate(0, usual_depth) != simdjson::SUCCESS) throw std::bad_alloc();
}

// The text is malformed, too deep, or JSON that simdjson does not take: a number past 64 bits or a double.
void Parser::parse_refused(std::string_view text) {
  if (text.starts_with(byte_order_mark) &&
      !text.substr(byte_order_mark.size()).starts_with(byte_order_mark) &&
      run(parser_, text.substr(byte_order_mark.size())) == simdjson::SUCCESS) {
    return;
  }
  const std::size_t depth = check_syntax(text);
  if (depth > max_depth_) throw_too_deep(max_depth_);
  mend(text, mended_text_);
  simdjson::error_code error = simdjson::SUCCESS;
  if (depth >= spare_parser_.max_depth()) error = spare_parser_.allocate(text.size(), depth + 1);
  if (error == simdjson::SUCCESS) error = run(spare_parser_, {mended_text_.data(), text.size()});
  if (error != simdjson::SUCCESS) {
    throw LimitReached(fmt::format("a document of {} bytes is more than the parser can hold: {}", text.size(),
                                   simdjson::error_message(error)));
  }
  mended_ = true;
}

void Parser::restore_hard_literals() {
  for (const Literals::Entry& entry : literals_.collect()) {
    TapeView::set_double(document_.tape.get(), entry.index, nearest_double(entry.literal));
  }
}

void Parser::finish() {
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
