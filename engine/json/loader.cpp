#include "json/loader.h"

#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "json/syntax.h"

namespace assay {

Input::Input(const simdjson::simdjson_result<simdjson::dom::element>& value) : Input(value.value_unsafe()) {
  if (value.error() != simdjson::SUCCESS) throw simdjson::simdjson_error(value.error());
}

namespace json {

ViewSpace::~ViewSpace() {
  for (const Buffer& buffer : {words, strings, parents}) std::free(buffer.data);
}

void ViewSpace::start(const Limits& limits) {
  max_depth = limits.document_depth;
  if (failure_) failure_ = nullptr;
  long_numbers_.clear();
  literals_.reset({}, tape_);
  // A reader makes room for children, and takes it that there is room for the root.
  if (words.size == 0 && !grow(words, 1)) finish();
}

TapeView ViewSpace::finish() {
  if (failure_) std::rethrow_exception(failure_);
  tape_.point_at(reinterpret_cast<const std::uint64_t*>(words.data),
                 reinterpret_cast<const std::uint8_t*>(strings.data));
  return TapeView::root(tape_);
}

bool ViewSpace::grow(Buffer& buffer, std::size_t size) {
  // Lengths on a tape have 32 bits. This also ends a value that holds one part very many times.
  constexpr std::size_t most = UINT32_MAX;
  const std::size_t wanted = std::min(std::max({size, 2 * buffer.size, std::size_t{1024}}), most);
  void* const data = size <= most ? std::realloc(buffer.data, wanted) : nullptr;
  if (data == nullptr) {
    failure_ = std::make_exception_ptr(LimitReached("the value is larger than the parser can hold"));
    return false;
  }
  buffer = {static_cast<char*>(data), wanted};
  return true;
}

bool ViewSpace::put_literal(std::size_t word, std::string_view literal) {
  if (!is_number_literal(literal)) {
    refuse("the number " + quote(clip(literal)));
    return false;
  }
  TapeView::set_number(reinterpret_cast<std::uint64_t*>(words.data), word, read_number(literal));
  if (is_hard_literal(literal)) literals_.add(word, long_numbers_.emplace_front(literal));
  return true;
}

void ViewSpace::refuse(std::string_view what) {
  failure_ = std::make_exception_ptr(Malformed(fmt::format("the value holds {}, which JSON cannot", what)));
}

void ViewSpace::refuse_depth() { failure_ = std::make_exception_ptr(too_deep(max_depth)); }

Loader::Loaded Loader::load_view(const Input& input) {
  view_space_.start(*limits_);
  const std::size_t bytes = input.read_(input.data_, view_space_);
  return {view_space_.finish(), bytes, false};
}

void Loader::check_depth(TapeView container) {
  const std::size_t max_depth = limits_->document_depth;
  open_.assign(1, container.items());
  while (!open_.empty()) {
    if (open_.size() > max_depth) throw too_deep(max_depth);
    const auto could_be_too_deep = [&](TapeView child) {
      return child.kind() >= Kind::array && child.span() / 2 > max_depth - open_.size();
    };
    TapeView::Items children = open_.back();
    while (children.more() && !could_be_too_deep(children.value())) children.next();
    if (!children.more()) {
      open_.pop_back();
      continue;
    }
    const TapeView child = children.value();
    children.next();
    open_.back() = children;
    open_.push_back(child.items());
  }
}

void Loader::refuse_big_integers(TapeView value) {
  if (value.all_within([](TapeView part) { return !part.is_big_integer(); })) return;
  throw Malformed("the element holds an integer that simdjson kept as a string; pass the text instead");
}

void Loader::throw_too_large(std::size_t size) const {
  throw LimitReached(
      fmt::format("the document has {} bytes, more than the limit of {}", size, limits_->document_size),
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
}  // namespace assay
