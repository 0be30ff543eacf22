// Mutations that keep an input JSON, since nearly all of libFuzzer's own would stop at the parser.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "assay/json.h"
#include "authoring/random.h"
#include "authoring/tree.h"

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

namespace assay::fuzzers {
namespace {

using authoring::Random;
using authoring::Tree;

std::optional<Tree> parse(std::string_view text) {
  try {
    return Tree::of(json::Document(text, 64).root());
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

// Puts a member or item of the donor in the place of one of the tree's, or beside it.
std::string graft(Tree tree, Tree donor, Random& random) {
  const std::vector<Tree*> places = tree.nodes();
  const std::vector<Tree*> sources = donor.nodes();
  for (int attempt = 0; attempt < 50; ++attempt) {
    Tree& place = *random.pick(places);
    const Tree& source = *random.pick(sources);
    if (place.type != source.type || place.children.empty() || source.children.empty()) continue;
    const std::size_t to = random.below(place.children.size());
    const std::size_t from = random.below(source.children.size());
    if (random.percent(25)) {
      place.children[to] = source.children[from];
      break;
    }
    if (random.percent(33)) place.erase(to);
    place.children.insert(place.children.begin() + to, source.children[from]);
    if (place.type == Type::object) place.names.insert(place.names.begin() + to, source.names[from]);
    break;
  }
  return tree.to_json();
}

std::size_t put(const std::string& text, char* out, std::size_t max_size) {
  return text.size() <= max_size ? text.copy(out, max_size) : 0;
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const char* a, std::size_t a_size, const char* b,
                                                 std::size_t b_size, char* out, std::size_t max_size,
                                                 unsigned seed) {
  Random random(seed);
  const std::optional<Tree> tree = parse({a, a_size});
  const std::optional<Tree> donor = parse({b, b_size});
  return tree && donor ? put(graft(*tree, *donor, random), out, max_size) : 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  Random random(seed);
  const std::string text(data, size);
  if (random.percent(33)) {
    if (const std::optional<Tree> tree = parse(text)) return put(graft(*tree, *tree, random), data, max_size);
  }
  for (int attempt = 0; attempt < 20; ++attempt) {
    size = LLVMFuzzerMutate(data, text.copy(data, max_size), max_size);
    if (json::is_json({data, size})) break;
  }
  return size;
}

}  // namespace assay::fuzzers
