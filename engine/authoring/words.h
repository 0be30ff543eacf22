// The few names and values that one schema and its documents are made of, so that they often meet.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "authoring/random.h"
#include "authoring/tree.h"

namespace assay::authoring {

enum class Reach : std::uint8_t {
  // For any validator: no repeated names, no numbers that a double cannot hold, and no documents that take
  // exponential time without a memo.
  portable,
  everything,
};

// Patterns that the words often match, and often do not.
const std::vector<std::string>& known_patterns();

// Text that a careless comparison would take for this one.
std::string look_alike(Random& random, std::string text);

bool is_plain_integer(const Tree& value);

// The same value, written differently.
Tree respelt(Random& random, Tree value);

Type any_type(Random& random);

// Documents follow the member of this name for many levels.
inline constexpr const char* link_name = "next";

class Words {
 public:
  Words(Random& random, Reach how_far);

  // The type that schemas prefer for a member, and for items. Keeping to it makes merged schemas satisfiable.
  Type type_of(std::string_view name) const;
  Type item_type(std::size_t depth) const { return type_of(std::to_string(depth)); }

  Tree value(Random& random, Type type, std::size_t depth = 0) const;
  // Between `least` and `most` draws, without repeats.
  std::vector<Tree> values(Random& random, Type type, std::size_t least, std::size_t most) const;

  Reach reach;
  Type root_type;
  std::vector<std::string> names;
  std::vector<std::string> many_names;  // more than a 64-bit mask holds
  std::vector<std::string> tags;        // names of the members that unions switch on
  std::vector<Tree> tag_values;
  std::vector<std::string> strings;  // the last is long, with one odd character
  std::vector<std::string> numbers;

 private:
  std::uint64_t salt_;
};

}  // namespace assay::authoring
