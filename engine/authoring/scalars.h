// Makes a string or a number that meets the assertions about it, and breaks those that it is to break.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "authoring/constraints.h"
#include "authoring/pattern_strings.h"
#include "authoring/random.h"
#include "authoring/tree.h"
#include "authoring/words.h"

namespace assay::authoring {

struct ScalarRequest {
  const Constraints& constraints;
  std::span<const Keyword* const> broken;  // assertions about a value as a whole
  bool is_plain = false;                   // the simplest value is wanted, and not a varied one
  std::size_t spread = 0;                  // about how many different values are needed
};

// The range that `least` and `most` leave, such as `minItems` and `maxItems`, with the broken ones reversed.
Range counts_for(const Constraints& constraints, std::span<const Keyword* const> broken, Op least, Op most);

class Scalars {
 public:
  // `words` may be null.
  Scalars(Model& model, const Words* words) : model_(model), words_(words) {}

  std::optional<Tree> string(Random& random, const ScalarRequest& request);
  std::optional<Tree> number(Random& random, const ScalarRequest& request);

  std::optional<std::string> match(Random& random, std::string_view pattern, Range lengths = {});
  static std::string word(Random& random, std::size_t spread = 0);

 private:
  struct Sources;

  bool fits(const ScalarRequest& request, const Tree& scalar);
  std::optional<Tree> ready_made(Random& random, const ScalarRequest& request, Type type);
  Sources sources_for(const ScalarRequest& request);
  std::optional<std::string> draw_string(Random& random, const ScalarRequest& request, Sources& sources,
                                         int round);
  const PatternStrings& strings_of(std::string_view pattern);

  Model& model_;
  const Words* words_;
  std::unordered_map<std::string_view, PatternStrings> patterns_;
};

}  // namespace assay::authoring
