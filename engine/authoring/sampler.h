// Makes documents that a generated schema is likely to accept.
//
// It picks a branch of each union and condition, gathers the subschemas that then apply to a value, and
// builds the value to suit them. It is no validator: it ignores `not` and the branches that it did not pick,
// and its misses are as useful as its hits.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "authoring/words.h"

namespace assay::authoring {

class Sampler {
 public:
  // The schema is one that SchemaMaker made, untranslated.
  Sampler(Random& random, const Words& words, const Tree& root)
      : random_(random), words_(words), root_(root) {}

  Tree sample();

 private:
  using Schemas = std::vector<const Tree*>;

  // What applies to one value.
  struct Target {
    Schemas schemas;
    Schemas passed_over;             // branches that were not picked
    const Tree* binding = nullptr;   // where `$dynamicRef` leads
    std::vector<std::string> names;  // members that the picked branches depend on

    Schemas values_of(const char* keyword) const;
    std::size_t greatest(const char* keyword) const;
    std::size_t least(const char* keyword) const;
  };

  void gather(const Tree& schema, Target& target);
  void gather_branches(const Tree& schema, Target& target);
  Tree value(const Schemas& schemas, const Tree* binding, Type usual, std::size_t depth);
  const Tree* constant(const Target& target);
  Type choose_type(const Target& target, Type usual);
  Tree scalar(const Target& target, Type type);
  Tree array(const Target& target, std::size_t depth);
  Tree object(const Target& target, std::size_t depth);
  std::vector<std::string> choose_names(const Target& target, std::size_t depth);

  static bool suits(const Target& target, const Tree& value);
  static Schemas for_member(const Target& target, const std::string& name);
  Schemas for_item(const Target& target, std::size_t index);

  Random& random_;
  const Words& words_;
  const Tree& root_;
  int fuel_ = 0;           // how many more values may have optional parts
  std::size_t links_ = 0;  // how deep this document follows `link_name`
};

}  // namespace assay::authoring
