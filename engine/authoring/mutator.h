// Small changes to a document, generated or real, that may tip its verdict.
#pragma once

#include <string>
#include <vector>

#include "authoring/random.h"
#include "authoring/words.h"

namespace assay::authoring {

class Mutator {
 public:
  // The changes use the names and constants that the schema, of any dialect, mentions.
  Mutator(Random& random, const Tree& schema, Reach reach);

  void mutate(Tree& document);
  // Puts the members of every object in random order.
  void shuffle(Tree& value);

 private:
  void harvest(const Tree& schema);
  void change(Tree& value);
  void change_number(Tree& number);
  void change_array(Tree& array);
  void change_object(Tree& object);

  Tree any_value();

  Random& random_;
  Reach reach_;
  std::vector<std::string> names_ = {"extra"};
  std::vector<Tree> constants_;
};

}  // namespace assay::authoring
