#include "authoring/sampler.h"

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace assay::authoring {
namespace {

bool is_listed(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool is_among(const std::vector<Tree>& values, const Tree& value) {
  return std::any_of(values.begin(), values.end(), [&](const Tree& other) { return alike(other, value); });
}

bool any_false(const std::vector<const Tree*>& schemas) {
  return std::any_of(schemas.begin(), schemas.end(), [](const Tree* schema) { return schema->is_false(); });
}

bool names_type(const Tree& type_keyword, std::string_view name) {
  return type_keyword.any([&](const Tree& node) { return node.text == name; });
}

bool allows_type(const Tree& type_keyword, Type type, bool whole) {
  return names_type(type_keyword, to_string(type)) ||
         (type == Type::number && whole && names_type(type_keyword, "integer"));
}

bool number_passes(std::string_view keyword, const Tree& argument, double number) {
  if (keyword == "minimum") return number >= argument.nearest();
  if (keyword == "maximum") return number <= argument.nearest();
  if (keyword == "exclusiveMinimum") return number > argument.nearest();
  if (keyword == "exclusiveMaximum") return number < argument.nearest();
  if (keyword == "multipleOf") return argument.text == "0.01" || std::fmod(number, argument.nearest()) == 0;
  return true;
}

bool string_passes(std::string_view keyword, const Tree& argument, const std::string& text) {
  if (keyword == "minLength") return count_code_points(text) >= std::stoul(argument.text);
  if (keyword == "maxLength") return count_code_points(text) <= std::stoul(argument.text);
  return keyword != "pattern" || matches(argument.text, text);
}

bool passes(std::string_view keyword, const Tree& argument, const Tree& value) {
  const double number = value.type == Type::number ? value.nearest() : 0;
  if (keyword == "type") return allows_type(argument, value.type, number == std::floor(number));
  if (keyword == "const") return alike(argument, value);
  if (keyword == "enum") return is_among(argument.children, value);
  if (value.type == Type::number) return number_passes(keyword, argument, number);
  return value.type != Type::string || string_passes(keyword, argument, value.text);
}

}  // namespace

Sampler::Schemas Sampler::Target::values_of(const char* keyword) const {
  Schemas values;
  for (const Tree* schema : schemas) {
    if (const Tree* value = schema->find(keyword)) values.push_back(value);
  }
  return values;
}

std::size_t Sampler::Target::greatest(const char* keyword) const {
  std::size_t count = 0;
  for (const Tree* value : values_of(keyword)) count = std::max<std::size_t>(count, std::stoul(value->text));
  return count;
}

std::size_t Sampler::Target::least(const char* keyword) const {
  std::size_t count = SIZE_MAX;
  for (const Tree* value : values_of(keyword)) count = std::min<std::size_t>(count, std::stoul(value->text));
  return count;
}

Tree Sampler::sample() {
  fuel_ = 40;
  links_ = random_.below(words_.reach == Reach::portable ? 5 : 24);
  if (random_.percent(4)) return words_.value(random_, any_type(random_));
  return value({&root_}, nullptr, words_.root_type, 0);
}

void Sampler::gather(const Tree& schema, Target& target) {
  if (std::find(target.schemas.begin(), target.schemas.end(), &schema) != target.schemas.end()) return;
  target.schemas.push_back(&schema);
  if (target.binding == nullptr) {
    target.binding = schema.has("$dynamicAnchor") ? &schema : schema.at("$defs").find("element");
  }
  if (schema.has("$dynamicRef") && target.binding != nullptr) gather(*target.binding, target);
  if (const Tree* reference = schema.find("$ref")) {
    const Tree* definition =
        root_.at("$defs").find(reference->text.substr(reference->text.find_last_of("/#") + 1));
    gather(definition != nullptr ? *definition : root_, target);
  }
  for (const Tree& part : schema.at("allOf").children) gather(part, target);
  gather_branches(schema, target);
}

void Sampler::gather_branches(const Tree& schema, Target& target) {
  for (const char* keyword : {"anyOf", "oneOf"}) {
    const std::vector<Tree>& branches = schema.at(keyword).children;
    const Tree* picked = branches.empty() ? nullptr : &random_.pick(branches);
    for (const Tree& branch : branches) {
      if (&branch == picked || random_.percent(5)) {
        gather(branch, target);
      } else {
        target.passed_over.push_back(&branch);
      }
    }
  }
  if (const Tree* condition = schema.find("if")) {
    const bool holds = random_.percent(45);
    if (holds) gather(*condition, target);
    // A condition that was not aimed at may hold all the same.
    if (holds || random_.percent(30)) gather(schema.at("then"), target);
    if (!holds) gather(schema.at("else"), target);
    if (!holds) target.passed_over.push_back(condition);
  }
  if (schema.has("not") && random_.percent(15)) gather(schema.at("not"), target);
  for (const char* keyword : {"dependentSchemas", "dependencies"}) {
    const Tree& entries = schema.at(keyword);
    for (std::size_t i = 0; i < entries.names.size(); ++i) {
      if (random_.percent(30)) continue;
      if (random_.percent(60)) target.names.push_back(entries.names[i]);
      gather(entries.children[i], target);
    }
  }
}

bool Sampler::suits(const Target& target, const Tree& value) {
  for (const Tree* schema : target.schemas) {
    for (std::size_t i = 0; i < schema->names.size(); ++i) {
      if (!passes(schema->names[i], schema->children[i], value)) return false;
    }
  }
  return true;
}

Tree Sampler::value(const Schemas& schemas, const Tree* binding, Type usual, std::size_t depth) {
  // A schema may demand an endless document.
  if (--fuel_ < -400 || depth > (words_.reach == Reach::portable ? 5 : links_ + 4)) return {};
  Target target{{}, {}, binding, {}};
  for (const Tree* schema : schemas) gather(*schema, target);

  if (const Tree* listed = constant(target)) return random_.percent(20) ? respelt(random_, *listed) : *listed;
  const Type type = choose_type(target, usual);
  if (type == Type::array) return array(target, depth);
  return type == Type::object ? object(target, depth) : scalar(target, type);
}

// Null if there is no `const` or `enum`.
const Tree* Sampler::constant(const Target& target) {
  if (const Schemas constants = target.values_of("const"); !constants.empty()) return random_.pick(constants);
  const Schemas enums = target.values_of("enum");
  if (enums.empty()) return nullptr;
  for (int tries = 6;; --tries) {
    const Tree& candidate = random_.pick(enums.front()->children);
    if (tries == 0 || suits(target, candidate)) return &candidate;
  }
}

Type Sampler::choose_type(const Target& target, Type usual) {
  const Schemas keywords = target.values_of("type");
  Type type = random_.percent(keywords.empty() ? 94 : 80) ? usual : any_type(random_);
  const auto allows = [&](const Tree* keyword) { return allows_type(*keyword, type, true); };
  for (int tries = 20; tries > 0 && !std::all_of(keywords.begin(), keywords.end(), allows); --tries) {
    type = any_type(random_);
  }
  return type;
}

Tree Sampler::scalar(const Target& target, Type type) {
  for (int tries = 12;; --tries) {
    Tree candidate = words_.value(random_, type);
    if (tries == 0 || suits(target, candidate)) return candidate;
  }
}

Sampler::Schemas Sampler::for_item(const Target& target, std::size_t index) {
  Schemas schemas;
  for (const Tree* schema : target.schemas) {
    const std::vector<Tree>& prefix = schema->at("prefixItems").children;
    if (const Tree* item = index < prefix.size() ? &prefix[index] : schema->find("items"))
      schemas.push_back(item);
  }
  const Schemas wanted = target.values_of("contains");
  const Schemas rest = target.values_of("unevaluatedItems");
  if (!wanted.empty() && (random_.percent(45) || (schemas.empty() && any_false(rest)))) {
    schemas.push_back(random_.pick(wanted));
  }
  return schemas.empty() ? rest : schemas;
}

Tree Sampler::array(const Target& target, std::size_t depth) {
  const std::size_t needed = std::max<std::size_t>(
      {target.greatest("minItems"), target.greatest("minContains"), target.values_of("contains").size()});
  const std::size_t length = std::min(target.least("maxItems"), needed + random_.below(fuel_ > 0 ? 5 : 1));
  const bool unique = !target.values_of("uniqueItems").empty();
  const bool as_records = unique && length > 8 && random_.percent(50);
  Tree made = Tree::array();
  for (std::size_t index = 0; index < length; ++index) {
    const Schemas schemas = for_item(target, index);
    if (index >= needed && any_false(schemas)) break;
    Tree item = value(schemas, target.binding, words_.item_type(depth), depth + 1);
    if (as_records) item = Tree::object({{words_.names[0], Tree::count(index)}});
    if (unique && is_among(made.children, item)) {
      if (index >= needed) continue;
      item = Tree::count(20 + index);
    }
    made.children.push_back(std::move(item));
  }
  return made;
}

Sampler::Schemas Sampler::for_member(const Target& target, const std::string& name) {
  Schemas schemas;
  for (const Tree* schema : target.schemas) {
    const std::size_t before = schemas.size();
    if (const Tree* declared = schema->at("properties").find(name)) schemas.push_back(declared);
    const Tree& patterns = schema->at("patternProperties");
    for (std::size_t i = 0; i < patterns.names.size(); ++i) {
      if (matches(patterns.names[i], name)) schemas.push_back(&patterns.children[i]);
    }
    const Tree* additional = schema->find("additionalProperties");
    if (additional != nullptr && schemas.size() == before) schemas.push_back(additional);
  }
  return schemas.empty() ? target.values_of("unevaluatedProperties") : schemas;
}

std::vector<std::string> Sampler::choose_names(const Target& target, std::size_t depth) {
  std::vector<std::string> names;
  const auto need = [&](const std::string& name) {
    if (!is_listed(names, name)) names.push_back(name);
  };
  const auto offer = [&](const std::string& name, std::size_t chance) {
    if (!random_.percent(chance) || names.size() >= target.least("maxProperties")) return;
    if (!any_false(for_member(target, name)) || random_.percent(6)) need(name);
  };
  for (const Tree* required : target.values_of("required")) {
    for (const Tree& name : required->children) need(name.text);
  }
  const std::size_t eagerness = fuel_ > 0 ? random_.pick<std::size_t>({30, 60, 95}) : 0;
  for (const Tree* properties : target.values_of("properties")) {
    if (depth < links_ && properties->has(link_name)) need(link_name);
    for (const std::string& name : properties->names) offer(name, name == link_name ? 0 : eagerness);
  }
  for (const std::string& name : target.names) offer(name, 100);
  for (const Tree* branch : target.passed_over) {
    for (const std::string& name : branch->at("properties").names)
      offer(name, name == link_name ? 0 : eagerness / 5);
  }
  for (const std::string& name : words_.names) {
    offer(name, names.size() < target.greatest("minProperties") ? 100 : eagerness / 5);
  }
  for (const char* keyword : {"dependentRequired", "dependencies"}) {
    for (const Tree* entries : target.values_of(keyword)) {
      // The list grows as it is read, since the names that it gains have dependencies too.
      for (std::size_t i = 0; i < names.size(); ++i) {
        const Tree& entry = entries->at(names[i]);
        if (entry.type != Type::array) continue;
        for (const Tree& name : entry.children) need(name.text);
      }
    }
  }
  // A mutation would seldom hit the one name that lies at the end of a word of flags, or just past it.
  if (names.size() > 56 && random_.percent(20)) {
    const std::size_t edge = names.size() > 64 && random_.percent(50) ? 64 : 56;
    names.erase(names.begin() + random_.between(edge - 1, edge));
  }
  return random_.some(names, names.size());
}

Tree Sampler::object(const Target& target, std::size_t depth) {
  Tree made = Tree::object();
  for (const std::string& name : choose_names(target, depth)) {
    const Schemas schemas = for_member(target, name);
    if (is_listed(words_.tags, name) && schemas.empty()) {
      made.add(name, random_.pick(words_.tag_values));
    } else {
      const Type usual = name == link_name ? Type::object : words_.type_of(name);
      made.add(name, value(schemas, target.binding, usual, depth + 1));
    }
  }
  return made;
}

}  // namespace assay::authoring
