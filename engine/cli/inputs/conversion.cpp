#include "cli/inputs/conversion.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <stdexcept>

#include "support/text.h"

namespace assay::cli {

// A quote closes the string unless an odd number of backslashes stands before it.
std::size_t end_of_json_string(std::string_view text, std::size_t open) {
  for (std::size_t at = text.find('"', open + 1); at != std::string_view::npos; at = text.find('"', at + 1)) {
    std::size_t backslashes = 0;
    while (text[at - 1 - backslashes] == '\\') ++backslashes;
    if (backslashes % 2 == 0) return at + 1;
  }
  return text.size();
}

void Conversion::reset(std::string_view text, Position at, std::size_t bytes) {
  size = bytes;
  source = text;
  start = at;
  line = at.line;
  has_aliases = false;
  json.clear();
  marks.clear();
  notes.clear();
  // Room that is not used costs no memory, whereas growing holds two copies for a moment.
  json.reserve(size + size / 2 + 128);
  marks.reserve(size / 4);
}

void Conversion::refuse_size() { throw Refusal::too_large(UINT32_MAX); }

void Conversion::repeat(const Conversion& from, std::size_t begin, std::size_t end) {
  const std::size_t first = std::ranges::lower_bound(from.marks, begin, {}, &Mark::json) - from.marks.begin();
  const std::size_t count = from.marks.size();
  for (std::size_t i = first; i < count && from.marks[i].json < end; ++i) {
    const Mark mark = from.marks[i];
    marks.push_back({static_cast<std::uint32_t>(json.size() + mark.json - begin), mark.source});
  }
  json.append(from.json, begin, end - begin);
}

void Conversion::take_part(const Conversion& whole, std::string_view value) {
  const auto begin = static_cast<std::size_t>(value.data() - whole.json.data());
  source = whole.source;
  start = position_of(whole.source_offset(begin));
  line = start.line;
  size = whole.size * value.size() / whole.json.size();
  shares_values = whole.has_aliases;
  json.clear();
  marks.clear();
  repeat(whole, begin, begin + value.size());
}

std::size_t Conversion::source_offset(std::size_t json_offset) const {
  const auto next = std::ranges::upper_bound(marks, json_offset, {}, &Mark::json);
  if (next == marks.begin()) return start.offset + json_offset;
  return std::prev(next)->source + json_offset - std::prev(next)->json;
}

std::vector<Place> Conversion::locate(std::span<const std::string> pointers) const {
  std::vector<Place> places = assay::locate(json, pointers);
  std::vector<Position*> positions;
  for (Place& place : places) positions.insert(positions.end(), {&place.value, &place.name});
  for (Position* position : positions) position->offset = source_offset(position->offset);
  // In order, so that the source is read once.
  std::ranges::sort(positions, {}, &Position::offset);
  Position reached = start;
  for (Position* position : positions) *position = reached = advance_to(source, reached, position->offset);
  return places;
}

std::string Conversion::remark_at(std::size_t source_offset, bool may_quote) const {
  const auto note = std::ranges::lower_bound(notes, source_offset, {}, &Note::source);
  if (note == notes.end() || note->source != source_offset) return {};
  if (note->kind == Note::Kind::tag) {
    return fmt::format(" (the value is checked as written, without what its tag {}does)",
                       may_quote ? note->text + " " : "");
  }
  return fmt::format(" (YAML 1.1 reads this value {}; --yaml 1.1 reads it so)",
                     may_quote ? "as " + clip(note->text) : "differently");
}

bool append_decimal(std::string& json, std::string_view text) {
  const std::string_view written = text;
  const bool negative = take(text, '-');
  const bool has_plus = !negative && take(text, '+');
  std::string_view whole = take_all(text, digits);
  const bool point = take(text, '.');
  const std::string_view fraction = take_all(text, digits);
  if (whole.empty() && fraction.empty()) return false;
  const std::string_view exponent = text;
  if (take_ignoring_case(text, "e")) {
    if (!take(text, '+')) take(text, '-');
    if (take_all(text, digits).empty()) return false;
  }
  if (!text.empty()) return false;

  const bool is_json = !has_plus && (whole.size() == 1 || (!whole.empty() && whole[0] != '0')) &&
                       (!point || !fraction.empty());
  if (is_json) {
    json += written;
    return true;
  }
  while (take(whole, '0')) continue;
  if (negative) json += '-';
  json += whole.empty() ? "0" : whole;
  if (point) json.append(".").append(fraction.empty() ? "0" : fraction);
  json += exponent;
  return true;
}

bool append_integer(std::string& json, bool negative, std::string_view text, int base) {
  std::uint64_t small = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, small, base);
  if (text.empty() || stop != end) return false;
  // Changing the base takes quadratic time.
  if (text.size() > 4096) {
    throw std::invalid_argument("this number has over 4096 digits; write it in decimal, or quote it");
  }
  if (negative) json += '-';
  if (error == std::errc()) {
    json += std::to_string(small);
    return true;
  }
  boost::multiprecision::cpp_int large;
  for (const char digit : text) {
    large *= base;
    large += is_digit(digit) ? digit - '0' : to_lower(digit) - 'a' + 10;
  }
  json += large.str();
  return true;
}

Refusal nests_too_deeply(std::size_t limit, Position position) {
  return Refusal::past_limit(fmt::format("it nests deeper than the limit of {} levels", limit),
                             "document-depth", position);
}

}  // namespace assay::cli
