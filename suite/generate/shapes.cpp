// The combinations of keywords that the plan treats specially, and near misses of them.
#include "generate/schema_maker.h"
#include "kit/display.h"

namespace assay::suite {
namespace {

Tree with(const char* keyword, Tree value) { return Tree::object({{keyword, std::move(value)}}); }

Tree with_property(const std::string& name, Tree schema) {
  return with("properties", Tree::object({{name, std::move(schema)}}));
}

Tree all_of(std::vector<Tree> schemas) { return with("allOf", Tree::array(std::move(schemas))); }

}  // namespace

Tree SchemaMaker::shape(Site site) {
  const bool object = site.aim == Type::object;
  if (random_.percent(object || site.aim == Type::array ? 4 : 30)) return constant_union(site);
  if (!object && site.aim != Type::array) return random_.percent(25) ? long_enum(site.aim) : merge(site);
  const bool annotations = dialect_ >= Dialect::draft2019_09;
  if (annotations && has_resources_ && random_.percent(50)) {
    const bool generic = dialect_ != Dialect::draft2019_09 && random_.percent(60);
    return generic ? generic_container(site) : extended_recursion(site);
  }
  if (annotations && random_.percent(object ? 25 : 55)) {
    return random_.percent(50) ? evaluating_branches(site) : cousins(site);
  }
  if (!object && random_.percent(25)) return number_rows();
  if (!object) return site.depth < 2 && random_.percent(40) ? long_array(site) : merge(site);

  const std::size_t choice = random_.below(100);
  if (site.depth == 0 && choice < 10) return wide_object(site);
  if (site.depth == 0 && choice < 18) return overlapping_recursion(site);
  if (choice >= 95) return patterns_beside_remainder(site);
  Tree made = choice < 27   ? merge(site)
              : choice < 35 ? many_tags(site)
              : choice < 60 ? tagged_union(site)
              : choice < 88 ? condition_chain(site)
                            : presence_test(words_.names, 2);
  if (random_.percent(35)) add_object_keywords(made, site);
  if (random_.percent(20)) add_unevaluated(made, site);
  return made;
}

Tree SchemaMaker::union_of(Tree branches) {
  return with(random_.pick({"anyOf", "oneOf"}), std::move(branches));
}

Tree SchemaMaker::merge(Site site) {
  Tree made = assertions(site);
  made["allOf"] = list(2, 4, [&] { return indirect(site, [&](Site inner) { return schema(inner); }); });
  return made;
}

// Accepts the value, in one of the ways that make a member a tag or that just fail to.
Tree SchemaMaker::tag_test(const Tree& value) {
  const Tree& other = random_.pick(words_.tag_values);
  const Tree both = alike(value, other) ? Tree::array({value}) : Tree::array({value, other});
  Tree made = random_.percent(75) ? with("const", value) : with("enum", both);
  switch (random_.below(24)) {
    case 0: return with("not", with("const", other));
    case 1: return with("not", with("enum", both));
    case 2: return union_of(Tree::array({made, with("const", other)}));
    case 3: return with("anyOf", Tree::array({made, with("type", type(any_type(random_)))}));
    case 4: return all_of({made, with("enum", Tree::array(words_.tag_values))});
    case 5: return define({value.type}, [&](Site) { return made; });
    case 6: return with("type", type(value.type));
    case 7: add_string_keywords(made); break;
    case 8: add_number_keywords(made); break;
    default: break;
  }
  if (random_.percent(25)) made["type"] = type(value.type);
  return made;
}

Tree SchemaMaker::tagged(const std::string& tag, const Tree& value) {
  Tree made = with_property(tag, tag_test(value));
  if (random_.percent(70)) made["required"] = Tree::strings({tag});
  if (random_.percent(20)) made["type"] = Tree::string("object");
  if (random_.percent(20)) {
    const std::string& second = random_.pick(words_.tags);
    made["properties"][second] = tag_test(random_.pick(words_.tag_values));
  }
  return made;
}

Tree SchemaMaker::tagged_union(Site site) {
  const std::string& tag = random_.pick(words_.tags);
  const auto branch = [&](Site inner, const Tree& value) {
    Tree made = tagged(tag, value);
    if (--fuel_ > 0 && random_.percent(20)) return all_of({std::move(made), shape(inner)});
    if (random_.percent(25)) return all_of({std::move(made), schema(inner)});
    if (random_.percent(85)) add_object_keywords(made, inner);
    if (random_.percent(8)) add_unevaluated(made, inner);
    return made;
  };
  std::vector<Tree> branches;
  for (const Tree& value : random_.some(words_.tag_values, 2, 5)) {
    branches.push_back(indirect(site, [&](Site inner) { return branch(inner, value); }));
  }
  if (random_.percent(15)) branches.push_back(branch(site, random_.pick(words_.tag_values)));
  if (random_.percent(20)) branches.push_back(selective(site.in_place(any_type(random_))));
  Tree made = union_of(Tree::array(random_.some(branches, branches.size())));
  if (random_.percent(25)) made["required"] = Tree::strings({tag});
  if (random_.percent(15)) made["properties"][tag] = with("enum", Tree::array(words_.tag_values));
  return random_.percent(6) ? with("not", std::move(made)) : made;
}

// Conditions on tags: side by side, or each in the `else` of the one before.
Tree SchemaMaker::condition_chain(Site site) {
  const std::string& usual_tag = random_.pick(words_.tags);
  const bool nested = random_.percent(40);
  const auto consequence = [&] { return --fuel_ > 0 && random_.percent(20) ? shape(site) : schema(site); };
  std::vector<Tree> links;
  for (const Tree& value : random_.some(words_.tag_values, 1, 4)) {
    const std::string& tag = random_.percent(80) ? usual_tag : random_.pick(words_.tags);
    Tree condition = indirect(site, [&](Site inner) {
      Tree test = tagged(tag, value);
      if (random_.percent(12)) add_object_keywords(test, inner);
      if (random_.percent(8)) return union_of(Tree::array({test, presence_test(words_.names, 0)}));
      return random_.percent(12) ? with("not", std::move(test)) : test;
    });
    Tree link = Tree::object();
    add_conditional(link, std::move(condition), consequence);
    if (dialect_ == Dialect::v1 && value.type == Type::string && random_.percent(30)) {
      link["propertyDependencies"][tag][value.text] = consequence();
    }
    if (nested && !links.empty()) {
      link["else"] = std::move(links.back());
      links.clear();
    }
    links.push_back(std::move(link));
  }
  return nested ? links.back() : all_of(std::move(links));
}

// Small branches or conditions for many values of a tag, so that the plan makes an index. Some stand in
// groups.
Tree SchemaMaker::many_tags(Site site) {
  std::vector<Tree> values = words_.tag_values;
  const std::size_t more = random_.percent(4) ? 210 : random_.pick<std::size_t>({2, 6, 12, 40});
  while (values.size() < words_.tag_values.size() + more) values.push_back(Tree::count(1000 + values.size()));
  const bool as_conditions = random_.percent(40);
  const bool has_two_tags = random_.percent(25);
  const auto combine = [&](std::vector<Tree> parts) {
    return as_conditions ? all_of(std::move(parts)) : union_of(Tree::array(std::move(parts)));
  };
  std::vector<Tree> parts;
  for (const Tree& value : random_.some(values, values.size())) {
    const std::string& tag = has_two_tags ? random_.pick(words_.tags) : words_.tags.front();
    const bool is_plain = value.type == Type::number && random_.percent(95);
    Tree part = is_plain ? with_property(tag, with("const", value)) : tagged(tag, value);
    Tree body = evaluating_part(site);
    if (random_.percent(10)) body["additionalProperties"] = Tree::boolean(false);
    parts.push_back(as_conditions ? Tree::object({{"if", std::move(part)}, {"then", std::move(body)}})
                                  : all_of({std::move(part), std::move(body)}));
    if (parts.size() % 20 == 0 && random_.percent(30)) parts = {combine(std::move(parts))};
  }
  return combine(std::move(parts));
}

// Branches that are sets of values, which may overlap, and perhaps one that is not.
Tree SchemaMaker::constant_union(Site site) {
  const std::vector<Tree> values = words_.values(random_, site.aim, 3, 10);
  const auto set = [&] {
    Tree made = random_.percent(70) ? with("const", random_.pick(values))
                                    : with("enum", Tree::array(random_.some(values, 1, 3)));
    if (random_.percent(30)) made["type"] = type(site.aim);
    return made;
  };
  const auto branch = [&] {
    if (random_.percent(8)) return all_of({set(), assertions(site)});
    return random_.percent(10) ? union_of(list(2, 3, set)) : set();
  };
  Tree branches = list(2, 6, branch);
  if (random_.percent(25)) branches.children.push_back(assertions(site));
  Tree made = union_of(std::move(branches));
  if (random_.percent(15)) made["enum"] = Tree::array(random_.some(values, 1, 4));
  return made;
}

// As coordinates are.
Tree SchemaMaker::number_rows() {
  Tree row = with("items", with("type", type(Type::number)));
  if (random_.percent(70)) row["type"] = Tree::string("array");
  if (random_.percent(60)) row[random_.pick({"minItems", "maxItems"})] = Tree::count(2);
  if (random_.percent(15)) row["uniqueItems"] = Tree::boolean(true);
  return with("items", std::move(row));
}

// A formula over which members are present.
Tree SchemaMaker::presence_test(const std::vector<std::string>& names, std::size_t depth) {
  if (depth == 0) {
    const std::vector<std::string> chosen = random_.some(names, 1, random_.percent(75) ? 2 : 7);
    if (random_.percent(10)) return with_property(chosen[0], Tree::boolean(false));
    if (random_.percent(10)) {
      return with("dependentRequired", Tree::object({{random_.pick(names), Tree::strings(chosen)}}));
    }
    return with("required", Tree::strings(chosen));
  }
  const auto operand = [&] {
    Tree formula = presence_test(names, random_.below(depth));
    if (random_.percent(8)) formula["maxProperties"] = Tree::count(random_.between(1, 3));
    return formula;
  };
  Tree made = Tree::object();
  switch (random_.below(6)) {
    case 0: return with("not", operand());
    case 1: add_conditional(made, operand(), operand); return made;
    case 2: return with("dependentSchemas", Tree::object({{random_.pick(names), operand()}}));
    default: return union_of(list(2, 4, operand));
  }
}

// Evaluates some children and asks little of them, so that a verdict turns on what is left unevaluated.
Tree SchemaMaker::evaluating_part(Site site) {
  Tree made = Tree::object();
  if (site.aim == Type::array) {
    if (random_.percent(50)) return with("contains", with("type", type(any_type(random_))));
    made["prefixItems"] = list(1, 4, [] { return Tree::object(); });
    if (random_.percent(40)) made["minItems"] = Tree::count(random_.between(1, 3));
    return made;
  }
  if (random_.percent(20)) made["patternProperties"][random_.pick(known_patterns())];
  for (const std::string& name : random_.some(words_.names, 1, 2)) made["properties"][name];
  if (random_.percent(40)) made["required"] = name_list(1, 1);
  return made;
}

// `unevaluated*` over subschemas that evaluate different parts, depending on which of them pass.
Tree SchemaMaker::evaluating_branches(Site site) {
  const auto part = [&](Site inner) {
    if (--fuel_ > 0 && random_.percent(20)) return evaluating_branches(inner);
    if (random_.percent(40)) return evaluating_part(inner);
    Tree made = Tree::object();
    if (inner.aim == Type::object) {
      add_object_keywords(made, inner);
    } else if (random_.percent(50)) {
      add_contains(made, inner);
    } else {
      add_array_keywords(made, inner);
    }
    return made;
  };
  const auto branch = [&] { return indirect(site, part); };
  Tree made = random_.percent(50) ? assertions(site) : Tree::object();
  do {
    switch (random_.below(7)) {
      case 0: made["allOf"] = list(1, 3, branch); break;
      case 1: made["oneOf"] = list(2, 3, branch); break;
      case 2: made["not"] = with("not", branch()); break;
      case 3: made["dependentSchemas"] = Tree::object({{random_.pick(words_.names), branch()}}); break;
      case 4: add_conditional(made, branch(), branch); break;
      default: made["anyOf"] = list(2, 3, branch);
    }
  } while (random_.percent(30));
  if (random_.percent(90)) add_unevaluated(made, site);
  return made;
}

// Subschemas that the plan fuses although none may see what the others evaluate. They share one definition.
Tree SchemaMaker::cousins(Site site) {
  const Tree shared = define(site, [&](Site inner) { return evaluating_part(inner); });
  const auto part = [&] { return random_.percent(35) ? shared : evaluating_part(site); };
  const auto cousin = [&] {
    Tree made = part();
    if (site.aim == Type::object && random_.percent(30)) {
      const std::string& tag = words_.tags.front();
      made = with_property(tag, Tree::object());
      add_conditional(made, with("not", tagged(tag, random_.pick(words_.tag_values))), part);
    } else if (random_.percent(60)) {
      made["anyOf"] = list(2, 3, part);
    }
    if (random_.percent(55)) add_unevaluated(made, site);
    return made;
  };
  Tree made = with("allOf", list(2, 3, cousin));
  if (random_.percent(30)) made["$ref"] = shared.at("$ref");
  if (random_.percent(20)) add_unevaluated(made, site);
  return made;
}

// More names than a bit mask has bits: declared, required, depended on and evaluated by branches.
Tree SchemaMaker::wide_object(Site site) {
  const std::vector<std::string>& names = words_.many_names;
  const auto declare = [&](std::size_t least, std::size_t most) {
    Tree made = Tree::object();
    for (const std::string& name : random_.some(names, least, most)) {
      made["properties"][name] =
          random_.percent(70) ? Tree::object() : with("type", type(words_.type_of(name)));
    }
    return made;
  };
  Tree made = declare(names.size() - 6, names.size());
  const std::size_t required = random_.pick<std::size_t>({2, 40, 55, 56, 57, 57, 64, 65, names.size()});
  made["required"] = Tree::strings(random_.some(names, required));
  if (random_.percent(35)) return made;
  for (const std::string& name : random_.some(names, 0, random_.pick<std::size_t>({0, 3, 70}))) {
    made["dependentRequired"][name] = Tree::strings(random_.some(names, 1, 2));
  }
  if (random_.percent(50)) made["anyOf"] = list(2, 3, [&] { return declare(10, 40); });
  if (random_.percent(40)) made["allOf"] = list(1, 2, [&] { return presence_test(names, 1); });
  if (random_.percent(20))
    made["$ref"] = define(site, [&](Site inner) { return tagged_union(inner); }).at("$ref");
  if (random_.percent(20)) made["additionalProperties"] = remainder(site);
  if (random_.percent(60)) add_unevaluated(made, site);
  return made;
}

Tree SchemaMaker::long_array(Site site) {
  Tree made = with("minItems", Tree::count(random_.pick<std::size_t>({8, 16, 32, 63, 65, 70, 130})));
  if (random_.percent(45)) {
    made["uniqueItems"] = Tree::boolean(true);
    if (random_.percent(50))
      made["prefixItems"] = list(4, 8, [] { return with("type", Tree::string("object")); });
    return made;
  }
  const auto part = [&] {
    if (random_.percent(70)) return with("contains", with("type", type(any_type(random_))));
    return with("prefixItems", list(60, 68, [] { return Tree::object(); }));
  };
  made[random_.pick({"allOf", "anyOf"})] = list(1, 3, part);
  add_unevaluated(made, site);
  return made;
}

// One of the strings that documents use is at the edge of it, and so are that string's look-alikes.
Tree SchemaMaker::measured_text() {
  if (random_.percent(40)) return with("pattern", Tree::string(random_.pick({"^.+$", "^.+$", "^a{16}"})));
  const std::size_t length =
      count_code_points(random_.percent(60) ? words_.strings.back() : random_.pick(words_.strings));
  const char* keyword = random_.pick({"minLength", "maxLength"});
  return with(keyword, Tree::count(length + random_.below(2)));
}

// A member that no one declares has to pass both parts.
Tree SchemaMaker::patterns_beside_remainder(Site site) {
  const Site child = site.child(random_.pick({Type::string, Type::number, Type::array}));
  const Tree patterns = Tree::object({{random_.pick(known_patterns()), assertions(child)}});
  return all_of({with("patternProperties", patterns), with("additionalProperties", assertions(child))});
}

Tree SchemaMaker::long_enum(Type aim) {
  std::vector<Tree> values = words_.values(random_, aim, 2, 10);
  for (const std::string& name : random_.some(words_.many_names, 8, 70)) {
    values.push_back(aim == Type::string ? Tree::string(name) : Tree::count(1000 + values.size()));
  }
  return with("enum", Tree::array(std::move(values)));
}

// Every branch descends into the same member, so the work doubles with each level unless it is remembered.
Tree SchemaMaker::overlapping_recursion(Site site) {
  return define(site, [&](Site inner) {
    const Tree self = with("$ref", Tree::string(definitions_.back().reference));
    // A second recursive schema meets the same values, and often gives another answer.
    const Tree twin = define(inner, [&](Site) {
      Tree made = with_property(link_name, self);
      made["not"] = with("required", name_list(1, 2));
      return made;
    });
    const auto branch = [&] {
      Tree made = with_property(link_name, random_.percent(70) ? self : twin);
      const std::string& name = random_.pick(words_.names);
      made["properties"][name] = assertions(inner.child(words_.type_of(name)));
      if (random_.percent(20)) made["maxProperties"] = Tree::count(random_.between(1, 3));
      return made;
    };
    Tree made = Tree::object();
    made[random_.pick({"anyOf", "anyOf", "oneOf", "allOf"})] = list(2, 3, branch);
    if (random_.percent(60)) made["allOf"] = list(1, 2, branch);
    if (random_.percent(30)) add_unevaluated(made, inner);
    // Names that are costly enough to be remembered too.
    if (random_.percent(25)) {
      Tree choices = list(70, 70, [] { return with("pattern", Tree::string("^x-")); });
      choices.children.push_back(with("maxLength", Tree::count(4)));
      made["propertyNames"] = with("anyOf", std::move(choices));
    }
    return made;
  });
}

// One container whose element schema each of its users binds differently.
Tree SchemaMaker::generic_container(Site site) {
  const auto binding = [&] {
    Tree element = assertions(site.child(any_type(random_)));
    element["$dynamicAnchor"] = Tree::string("element");
    return with("$defs", Tree::object({{"element", std::move(element)}}));
  };
  Tree container = binding();
  container[site.aim == Type::array ? "items" : "additionalProperties"] =
      with("$dynamicRef", Tree::string("#element"));
  std::vector<std::string> resources = {add_resource(std::move(container))};
  for (std::size_t left = random_.between(2, 3); left > 0; --left) {
    Tree user = random_.percent(85) ? binding() : Tree::object();
    user["$ref"] = Tree::string(random_.pick(resources));
    resources.push_back(add_resource(std::move(user)));
  }
  const auto use = [&] { return with("$ref", Tree::string(random_.pick(resources))); };
  if (random_.percent(40)) return union_of(list(2, 3, use));
  Tree made = Tree::object();
  if (site.aim == Type::array) {
    made["prefixItems"] = list(2, 4, use);
  } else {
    for (const std::string& name : random_.some(words_.names, 3)) made["properties"][name] = use();
  }
  return made;
}

// A recursive schema, and a stricter one that takes its place at every level.
Tree SchemaMaker::extended_recursion(Site site) {
  const auto anchored = [&](std::size_t chance) {
    Tree made = assertions({site.aim, site.depth, false});
    if (random_.percent(chance)) made["$dynamicAnchor"] = Tree::string("node");
    return made;
  };
  Tree base = anchored(100);
  const Tree again = with("$dynamicRef", Tree::string("#node"));
  (site.aim == Type::array ? base["items"] : base["properties"][link_name]) = again;
  const Tree to_base = with("$ref", Tree::string(add_resource(std::move(base))));

  Tree strict = anchored(85);
  strict["$ref"] = to_base.at("$ref");
  if (random_.percent(50)) add_unevaluated(strict, site);
  Tree to_strict = with("$ref", Tree::string(add_resource(std::move(strict))));
  if (random_.percent(50)) return to_strict;
  return with(random_.pick({"allOf", "anyOf", "oneOf"}), Tree::array({to_base, to_strict}));
}

}  // namespace assay::suite
