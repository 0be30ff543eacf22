// Mutations that keep an input JSON, since nearly all of libFuzzer's own would stop at the parser.
#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "json/syntax.h"

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

namespace assay::fuzzers {
namespace {

using json::is_json;
using Random = std::minstd_rand;

// A value's text, and the same with the member's name before it if it has one.
struct Piece {
  std::string_view value;
  std::string_view named;
};

std::vector<Piece> pieces_of(std::string_view text) {
  std::vector<Piece> pieces;
  std::vector<std::pair<std::size_t, std::size_t>> open;  // where each container's value and name start
  std::size_t name = text.npos;
  json::Lexer lexer(text);
  for (json::Token token = lexer.next(); token.sort != json::Token::Sort::end; token = lexer.next()) {
    if (token.is(':')) {
      name = pieces.back().value.data() - text.data();
    } else if (!token.is(',')) {
      if (!token.is(']') && !token.is('}')) open.emplace_back(token.offset, std::min(name, token.offset));
      name = text.npos;
      if (token.is('[') || token.is('{')) continue;
      const std::string_view so_far = text.substr(0, token.offset + token.text.size());
      pieces.push_back({so_far.substr(open.back().first), so_far.substr(open.back().second)});
      open.pop_back();
    }
  }
  return pieces;
}

// Puts a piece of the donor in the place of one of the text's, or beside it. Both must be JSON.
std::string graft(std::string_view text, std::string_view donor, Random& random) {
  const std::vector<Piece> places = pieces_of(text);
  const std::vector<Piece> grafts = pieces_of(donor);
  for (int attempt = 0; attempt < 20; ++attempt) {
    const Piece& place = places[random() % places.size()];
    const Piece& piece = grafts[random() % grafts.size()];
    if ((place.named == place.value) != (piece.named == piece.value)) continue;
    std::string result(text);
    const std::size_t start = place.named.data() - text.data();
    switch (random() % 4) {
      case 0: result.replace(start, place.named.size(), piece.named); break;
      case 1: result.replace(place.value.data() - text.data(), place.value.size(), piece.value); break;
      default: result.insert(start, std::string(piece.named) + ",");
    }
    if (is_json(result)) return result;
  }
  return std::string(text);
}

std::size_t put(const std::string& text, char* out, std::size_t max_size) {
  return text.size() <= max_size ? text.copy(out, max_size) : 0;
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const char* a, std::size_t a_size, const char* b,
                                                 std::size_t b_size, char* out, std::size_t max_size,
                                                 unsigned seed) {
  Random random(seed);
  if (!is_json({a, a_size}) || !is_json({b, b_size})) return 0;
  return put(graft({a, a_size}, {b, b_size}, random), out, max_size);
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  Random random(seed);
  const std::string text(data, size);
  if (random() % 3 == 0 && is_json(text)) return put(graft(text, text, random), data, max_size);
  for (int attempt = 0; attempt < 20; ++attempt) {
    size = LLVMFuzzerMutate(data, text.copy(data, max_size), max_size);
    if (is_json({data, size})) break;
  }
  return size;
}

}  // namespace assay::fuzzers
