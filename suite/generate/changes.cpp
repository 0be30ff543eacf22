#include "generate/changes.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "authoring/mutator.h"
#include "generate/generate.h"

namespace assay::suite {
namespace {

using authoring::Random;

// Tries the edit on random subschemas until it takes.
template <class Edit>
bool edit_somewhere(Random& random, Tree& schema, Edit edit) {
  const std::vector<Tree*> subschemas = subschemas_of(schema);
  for (int tries = 0; tries < 200; ++tries) {
    Tree& subschema = *random.pick(subschemas);
    if (subschema.type == Type::object && edit(subschema)) return true;
  }
  return false;
}

bool is_typed(const Tree& schema, std::string_view type) {
  return schema.at("type").any([&](const Tree& name) { return name.text == type; });
}

// Removes one of a list's items, or one of an object's members, but not the last.
bool remove_one(Random& random, Tree* list) {
  if (list == nullptr || list->children.size() < 2) return false;
  list->erase(random.below(list->children.size()));
  return true;
}

bool add_to_list(Tree* list, Tree item) {
  if (list == nullptr || list->type != Type::array) return false;
  list->children.push_back(std::move(item));
  return true;
}

// Moves a bound up or down by a few.
bool move_bound(Random& random, Tree* bound, int direction) {
  if (bound == nullptr || bound->type != Type::number || std::abs(bound->nearest()) > 1e12) return false;
  const auto step = static_cast<long long>(random.between(1, 3));
  *bound = Tree::number(std::to_string(std::llround(bound->nearest()) + direction * step));
  return true;
}

bool add_keyword(Tree& schema, const char* keyword, Tree value) {
  if (schema.has(keyword)) return false;
  schema.add(keyword, std::move(value));
  return true;
}

bool narrow_size(Random& random, Tree& schema, const char* least, const char* most) {
  const bool is_least = random.percent(50);
  const char* keyword = is_least ? least : most;
  return move_bound(random, schema.find(keyword), is_least ? 1 : -1) ||
         add_keyword(schema, keyword, Tree::count(random.pick<std::size_t>({1, 2, 3, 8, 20})));
}

bool tighten_here(Random& random, Tree& schema) {
  const std::vector<std::string> declared = schema.at("properties").names;
  switch (random.below(14)) {
    case 0: return remove_one(random, schema.find("enum"));
    case 1: return remove_one(random, schema.find("type"));
    case 2: return remove_one(random, schema.find(random.pick({"anyOf", "oneOf"})));
    case 3:
      return schema.at("additionalProperties").is_false() && remove_one(random, schema.find("properties"));
    case 4: {
      if (declared.empty()) return false;
      const Tree name = Tree::string(random.pick(declared));
      return add_to_list(schema.find("required"), name) ||
             add_keyword(schema, "required", Tree::array({name}));
    }
    case 5: return !declared.empty() && add_keyword(schema, "additionalProperties", Tree::boolean(false));
    case 6:
      return add_keyword(schema, "type", Tree::string(random.pick({"string", "object", "array", "integer"})));
    case 7:
      return (is_typed(schema, "number") || is_typed(schema, "integer")) &&
             narrow_size(random, schema, "minimum", "maximum");
    case 8: return is_typed(schema, "string") && narrow_size(random, schema, "minLength", "maxLength");
    case 9: return is_typed(schema, "array") && narrow_size(random, schema, "minItems", "maxItems");
    case 10:
      return is_typed(schema, "object") && narrow_size(random, schema, "minProperties", "maxProperties");
    case 11: return is_typed(schema, "array") && add_keyword(schema, "uniqueItems", Tree::boolean(true));
    case 12: return is_typed(schema, "integer") && add_keyword(schema, "multipleOf", Tree::count(2));
    default:
      return is_typed(schema, "string") &&
             add_keyword(schema, "pattern",
                         Tree::string(random.pick({"^[a-z]+$", "^[^./]*$", "^\\S+$", "^\\D*$"})));
  }
}

bool relax_here(Random& random, Tree& schema) {
  static const std::vector<std::string> constraints = {"type",
                                                       "enum",
                                                       "const",
                                                       "required",
                                                       "pattern",
                                                       "format",
                                                       "minimum",
                                                       "maximum",
                                                       "multipleOf",
                                                       "minLength",
                                                       "maxLength",
                                                       "minItems",
                                                       "maxItems",
                                                       "uniqueItems",
                                                       "minProperties",
                                                       "maxProperties",
                                                       "additionalProperties",
                                                       "propertyNames",
                                                       "dependencies",
                                                       "dependentRequired",
                                                       "not",
                                                       "then",
                                                       "else"};
  switch (random.below(9)) {
    case 8: {
      Tree* pattern = schema.find("pattern");
      if (pattern != nullptr)
        pattern->text = random.percent(50) ? pattern->text + "|^none$" : "^none$|" + pattern->text;
      return pattern != nullptr;
    }
    case 0: return add_to_list(schema.find("enum"), Tree::string("one more"));
    case 1: return remove_one(random, schema.find("required"));
    case 2: return move_bound(random, schema.find(random.pick({"minimum", "minLength", "minItems"})), -1);
    case 3: return move_bound(random, schema.find(random.pick({"maximum", "maxLength", "maxItems"})), 1);
    case 4: return add_to_list(schema.find("anyOf"), Tree::object({{"type", Tree::string("number")}}));
    case 5:
      return schema.at("additionalProperties").is_false() &&
             add_keyword(schema["properties"], "one more", Tree::object());
    case 6: {
      Tree* type = schema.find("type");
      if (type != nullptr && type->type == Type::string) *type = Tree::array({*type});
      return add_to_list(type, Tree::string(is_typed(schema, "null") ? "boolean" : "null"));
    }
    default: {
      if (schema.names.empty()) return false;
      const std::string keyword = random.pick(schema.names);
      if (std::ranges::find(constraints, keyword) == constraints.end()) return false;
      schema.erase(keyword);
      return true;
    }
  }
}

bool swap_pattern(Random& random, Tree& schema) {
  const std::string& other = random.pick(authoring::known_patterns());
  if (Tree* pattern = schema.find("pattern")) pattern->text = other;
  Tree* patterns = schema.find("patternProperties");
  if (patterns == nullptr || patterns->names.empty() || patterns->has(other)) return schema.has("pattern");
  patterns->names[random.below(patterns->names.size())] = other;
  return true;
}

// Whether it means the same wherever in the root's resource it stands, and nothing refers into it by name.
bool can_move(const Tree& schema) {
  return !schema.any([](const Tree& part) {
    return std::ranges::any_of(part.names, [&](const std::string& name) {
      return name == "$id" || name == "id" || name == "$schema" || name == "definitions" || name == "$defs" ||
             name.ends_with("nchor");
    });
  });
}

// Makes a definition of a subschema, or puts a definition in the place of a reference to it.
bool move_definition(Random& random, Tree& root) {
  const std::string section = root.has("$defs") ? "$defs" : "definitions";
  const std::string name = "moved" + std::to_string(random.below(1'000'000));
  // A reference within an embedded resource has another base.
  const auto is_resource = [&](const Tree* part) {
    return part != &root && (part->at("$id").type == Type::string || part->at("id").type == Type::string);
  };
  const std::vector<Tree*> subschemas = subschemas_of(root);
  std::vector<const Tree*> embedded;
  for (Tree* part : subschemas) {
    if (is_resource(part)) std::ranges::copy(subschemas_of(*part), std::back_inserter(embedded));
  }
  std::optional<Tree> moved;
  const bool has_changed = edit_somewhere(random, root, [&](Tree& schema) {
    // Draft 3 reads `required` only where the property stands.
    if (&schema == &root || !can_move(schema) || schema.at("required").type == Type::boolean ||
        std::ranges::find(embedded, &schema) != embedded.end())
      return false;
    const std::string target = schema.at("$ref").text;
    if (schema.names.size() == 1 && target.starts_with("#/")) {
      Tree definition = root.follow_fragment(target.substr(1));
      if (!can_move(definition) || definition.names.empty()) return false;
      schema = std::move(definition);
    } else {
      moved = std::exchange(schema, Tree::object({{"$ref", Tree::string("#/" + section + "/" + name)}}));
    }
    return true;
  });
  if (moved) root[section].add(name, std::move(*moved));
  return has_changed;
}

}  // namespace

bool tighten(Random& random, Tree& schema) {
  return edit_somewhere(random, schema, [&](Tree& subschema) { return tighten_here(random, subschema); });
}

bool relax(Random& random, Tree& schema) {
  return edit_somewhere(random, schema, [&](Tree& subschema) { return relax_here(random, subschema); });
}

bool rearrange(Random& random, Tree& schema) {
  if (schema.type != Type::object) return false;
  for (std::size_t moves = random.between(1, 4); moves > 0; --moves) move_definition(random, schema);
  const bool refers_to_branches =
      schema.any([](const Tree& part) { return part.at("$ref").text.find("Of/") != std::string::npos; });
  // The innermost come first, since a change moves the subschemas below it.
  const std::vector<Tree*> subschemas = subschemas_of(schema);
  std::for_each(subschemas.rbegin(), subschemas.rend(), [&](Tree* subschema) {
    if (subschema->type != Type::object) return;
    for (const std::string_view keyword : {"enum", "required", "type", "allOf", "anyOf", "oneOf"}) {
      Tree* list = subschema->find(keyword);
      if (list != nullptr && list->type == Type::array && !(refers_to_branches && keyword.ends_with("Of")))
        list->children = random.some(std::move(list->children), SIZE_MAX);
    }
    subschema->erase("title");
    if (random.percent(30)) (*subschema)["description"] = Tree::string("reworded");
  });
  authoring::Mutator(random, {}, Reach::portable).shuffle(schema);
  return true;
}

bool scramble(Random& random, Tree& schema) {
  static const std::vector<std::vector<std::string>> relatives = {
      {"allOf", "anyOf", "oneOf", "prefixItems"},
      {"not", "if", "then", "else"},
      {"items", "contains", "additionalItems", "unevaluatedItems"},
      {"additionalProperties", "unevaluatedProperties", "propertyNames"},
      {"properties", "patternProperties", "dependentSchemas"},
      {"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf"},
      {"minItems", "maxItems", "minContains", "maxContains"}};
  const Tree other = *random.pick(subschemas_of(schema));
  const std::size_t how = random.below(7);
  return edit_somewhere(random, schema, [&](Tree& subschema) {
    if (how == 6) return swap_pattern(random, subschema);
    if (how == 0 && &subschema != &schema) subschema = other;
    if (how == 0) return &subschema != &schema;
    if (how == 1)
      return add_keyword(subschema, random.pick({"not", "unevaluatedProperties", "unevaluatedItems"}),
                         random.percent(50) ? other : Tree::boolean(false));
    if (subschema.names.empty()) return false;
    const std::size_t index = random.below(subschema.names.size());
    if (how == 2) subschema.erase(index);
    if (how == 3) authoring::Mutator(random, schema, Reach::everything).mutate(subschema.children[index]);
    if (how <= 3) return true;
    for (const std::vector<std::string>& family : relatives) {
      const std::string& renamed = random.pick(family);
      if (std::ranges::find(family, subschema.names[index]) == family.end() || subschema.has(renamed))
        continue;
      subschema.names[index] = renamed;
      return true;
    }
    return false;
  });
}

}  // namespace assay::suite
