// Makes a random schema with the keywords of 2020-12; generate.cpp respells it for the other dialects.
//
// schema_maker.cpp has the keywords one by one, and shapes.cpp the combinations that the plan fuses.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "assay/options.h"
#include "authoring/words.h"

namespace assay::suite {

using namespace authoring;

class SchemaMaker {
 public:
  SchemaMaker(Random& random, const Words& words, Dialect dialect)
      : random_(random), words_(words), dialect_(dialect) {}

  Tree make();

 private:
  // Where a subschema stands.
  struct Site {
    Type aim;                // the type that it is meant for
    std::size_t depth = 0;   // of the values that it applies to
    bool descended = false;  // below the value of the innermost definition, so a reference may lead back

    Site in_place(Type other) const { return {other, depth, descended}; }
    Site child(Type other) const { return {other, depth + 1, true}; }
  };

  struct Definition {
    std::string reference;
    Type aim;
    bool finished = false;
  };

  Tree schema(Site site);
  Tree assertions(Site site);
  Tree selective(Site site);
  Tree member(Site object, const std::string& name);
  Tree item(Site array);
  Tree remainder(Site site);
  Tree type(Type aim);
  Tree constants(Type aim);
  Tree list(std::size_t least, std::size_t most, const std::function<Tree()>& make_one);
  Tree name_list(std::size_t least, std::size_t most);
  void add_number_keywords(Tree& schema);
  void add_string_keywords(Tree& schema);
  void add_array_keywords(Tree& schema, Site site);
  void add_contains(Tree& schema, Site site);
  void add_object_keywords(Tree& schema, Site site);
  void add_dependencies(Tree& schema, Site site);
  void add_applicator(Tree& schema, Site site);
  void add_conditional(Tree& schema, Tree condition, const std::function<Tree()>& branch);
  void add_unevaluated(Tree& schema, Site site);
  void add_annotation(Tree& schema);

  Tree reference(Site site);
  Tree define(Site site, const std::function<Tree(Site)>& body);
  Tree indirect(Site site, const std::function<Tree(Site)>& body);
  std::string add_resource(Tree body);

  Tree shape(Site site);
  Tree merge(Site site);
  Tree tag_test(const Tree& value);
  Tree tagged(const std::string& tag, const Tree& value);
  Tree tagged_union(Site site);
  Tree condition_chain(Site site);
  Tree many_tags(Site site);
  Tree constant_union(Site site);
  Tree number_rows();
  Tree presence_test(const std::vector<std::string>& names, std::size_t depth);
  Tree evaluating_part(Site site);
  Tree evaluating_branches(Site site);
  Tree cousins(Site site);
  Tree wide_object(Site site);
  Tree long_array(Site site);
  Tree long_enum(Type aim);
  Tree measured_text();
  Tree patterns_beside_remainder(Site site);
  Tree overlapping_recursion(Site site);
  Tree generic_container(Site site);
  Tree extended_recursion(Site site);
  Tree union_of(Tree branches);

  Random& random_;
  const Words& words_;
  Dialect dialect_;
  int fuel_ = 0;                // how many more subschemas may have subschemas of their own
  bool has_resources_ = false;  // whether definitions may have an `$id`
  Tree defs_ = Tree::object();
  std::vector<Definition> definitions_;
};

}  // namespace assay::suite
