#include "generate/schema_maker.h"

namespace assay::suite {
namespace {

// Before 2019-09, `$ref` hides the keywords beside it, identifiers included.
Tree able_to_hold_identifier(Tree schema) {
  if (schema.type == Type::object && !schema.has("$ref")) return schema;
  return Tree::object({{"allOf", Tree::array({std::move(schema)})}});
}

}  // namespace

Tree SchemaMaker::make() {
  fuel_ = random_.pick({3, 6, 10, 16, 24});
  has_resources_ = dialect_ != Dialect::draft3 && random_.percent(30);
  definitions_.push_back({has_resources_ ? "root" : "#", words_.root_type});
  const Site site{words_.root_type};
  Tree root = able_to_hold_identifier(random_.percent(60) ? shape(site) : schema(site));
  if (has_resources_) root["$id"] = Tree::string("https://example.com/root");
  if (!defs_.children.empty()) root["$defs"] = std::move(defs_);
  return root;
}

Tree SchemaMaker::schema(Site site) {
  if (site.depth > 0 && random_.percent(6)) return Tree::boolean(random_.percent(75));
  if (random_.percent(3)) site.aim = any_type(random_);
  if (random_.percent(12)) return reference(site);
  if (--fuel_ > 0 && random_.percent(12)) return shape(site);
  if (site.aim == Type::string && random_.percent(12)) return measured_text();
  Tree made = assertions(site);
  while (fuel_ > 0 && random_.percent(site.depth == 0 ? 50 : 25)) add_applicator(made, site);
  if (random_.percent(12)) add_unevaluated(made, site);
  if (random_.percent(4)) add_annotation(made);
  return made;
}

// A schema with no applicator that stays on the same value.
Tree SchemaMaker::assertions(Site site) {
  const bool container = site.aim == Type::array || site.aim == Type::object;
  Tree made = random_.percent(container ? 3 : 15) ? constants(site.aim) : Tree::object();
  if (!made.children.empty() && random_.percent(70)) return made;
  if (random_.percent(60)) made["type"] = type(site.aim);
  const Type keywords = random_.percent(95) ? site.aim : any_type(random_);
  if (keywords == Type::number) add_number_keywords(made);
  if (keywords == Type::string) add_string_keywords(made);
  if (keywords == Type::array) add_array_keywords(made, site);
  if (keywords == Type::object) add_object_keywords(made, site);
  return made;
}

// A schema that many values fail, as a condition or a branch of `oneOf` should be.
Tree SchemaMaker::selective(Site site) {
  Tree made = schema(site);
  if (made.type != Type::object) return made;
  if (random_.percent(70)) made["type"] = type(site.aim);
  if (site.aim == Type::object && random_.percent(60)) made["required"] = name_list(1, 2);
  return made;
}

Tree SchemaMaker::member(Site object, const std::string& name) {
  return schema(object.child(words_.type_of(name)));
}

Tree SchemaMaker::item(Site array) { return schema(array.child(words_.item_type(array.depth))); }

// For the members or items that nothing else speaks of.
Tree SchemaMaker::remainder(Site site) {
  if (random_.percent(60)) return Tree::boolean(random_.percent(20));
  return site.aim == Type::array ? item(site) : schema(site.child(any_type(random_)));
}

Tree SchemaMaker::type(Type aim) {
  const std::string name(aim == Type::number && random_.percent(50) ? "integer" : to_string(aim));
  if (random_.percent(75)) return Tree::string(name);
  std::vector<std::string> names = {name};
  for (const char* other : random_.some<const char*>(
           {"null", "boolean", "integer", "number", "string", "array", "object"}, 0, 3)) {
    if (name != other) names.emplace_back(other);
  }
  return Tree::strings(names);
}

Tree SchemaMaker::constants(Type aim) {
  // From draft 6 on an enum may repeat a value, so it can list numbers that doubles cannot tell apart.
  if (aim == Type::number && dialect_ >= Dialect::draft6 && random_.percent(30)) {
    Tree numbers = Tree::array();
    for (const std::string& number : random_.some(words_.numbers, 3, 6))
      numbers.children.push_back(Tree::number(number));
    return Tree::object({{"enum", std::move(numbers)}});
  }
  if (random_.percent(35)) return Tree::object({{"const", words_.value(random_, aim)}});
  return Tree::object({{"enum", Tree::array(words_.values(random_, aim, 1, 7))}});
}

Tree SchemaMaker::list(std::size_t least, std::size_t most, const std::function<Tree()>& make_one) {
  Tree made = Tree::array();
  for (std::size_t left = random_.between(least, most); left > 0; --left) made.children.push_back(make_one());
  return made;
}

Tree SchemaMaker::name_list(std::size_t least, std::size_t most) {
  return Tree::strings(random_.some(random_.percent(90) ? words_.names : words_.tags, least, most));
}

void SchemaMaker::add_number_keywords(Tree& schema) {
  Tree low = words_.value(random_, Type::number);
  Tree high = words_.value(random_, Type::number);
  if (low.nearest() > high.nearest()) std::swap(low, high);
  if (random_.percent(30)) schema["minimum"] = low;
  if (random_.percent(15)) schema["exclusiveMinimum"] = low;
  if (random_.percent(30)) schema["maximum"] = high;
  if (random_.percent(15)) schema["exclusiveMaximum"] = high;
  if (random_.percent(20))
    schema["multipleOf"] = Tree::number(random_.pick({"1", "2", "3", "0.5", "1.5", "0.01"}));
}

void SchemaMaker::add_string_keywords(Tree& schema) {
  if (random_.percent(30)) schema["minLength"] = Tree::count(random_.below(4));
  if (random_.percent(30))
    schema["maxLength"] = Tree::count(random_.pick<std::size_t>({1, 2, 3, 4, 8, 12, 16}));
  if (random_.percent(25)) schema["pattern"] = Tree::string(random_.pick(known_patterns()));
  if (random_.percent(4)) schema["format"] = Tree::string(random_.pick({"date", "ipv4", "json-pointer"}));
}

void SchemaMaker::add_array_keywords(Tree& schema, Site site) {
  if (random_.percent(20)) schema["minItems"] = Tree::count(random_.below(3));
  if (random_.percent(20)) schema["maxItems"] = Tree::count(random_.between(1, 5));
  if (random_.percent(20)) schema["uniqueItems"] = Tree::boolean(random_.percent(90));
  if (fuel_ < -8) return;
  if (random_.percent(35)) schema["prefixItems"] = list(1, 3, [&] { return item(site); });
  if (random_.percent(45)) schema["items"] = schema.has("prefixItems") ? remainder(site) : item(site);
  if (random_.percent(25)) add_contains(schema, site);
}

void SchemaMaker::add_contains(Tree& schema, Site site) {
  schema["contains"] = selective(site.child(words_.item_type(site.depth)));
  if (random_.percent(35)) schema["minContains"] = Tree::count(random_.below(3));
  if (random_.percent(25)) schema["maxContains"] = Tree::count(random_.below(4));
}

void SchemaMaker::add_object_keywords(Tree& schema, Site site) {
  if (random_.percent(35)) schema["required"] = name_list(1, 2);
  if (random_.percent(8)) schema["minProperties"] = Tree::count(random_.below(4));
  if (random_.percent(8)) schema["maxProperties"] = Tree::count(random_.between(1, 6));
  if (fuel_ < -8) return;
  for (const std::string& name : random_.some(words_.names, 0, fuel_ > 0 ? 3 : 1)) {
    schema["properties"][name] = member(site, name);
  }
  if (random_.percent(18)) {
    for (const std::string& pattern : random_.some(known_patterns(), 1, 2)) {
      // Without `type` it seldom contradicts the declared properties that it matches.
      Tree values = member(site, pattern);
      if (random_.percent(60)) values.erase("type");
      schema["patternProperties"][pattern] = std::move(values);
    }
  }
  if (random_.percent(18)) {
    for (const Tree& name : std::vector(schema.at("required").children)) schema["properties"][name.text];
    schema["additionalProperties"] = remainder(site);
  }
  if (random_.percent(5)) schema["propertyNames"] = this->schema(site.child(Type::string));
  if (random_.percent(15)) add_dependencies(schema, site);
}

void SchemaMaker::add_dependencies(Tree& schema, Site site) {
  const bool old_spelling = random_.percent(20) && dialect_ != Dialect::v1;  // whose meta-schema refuses it
  for (const Tree& name : name_list(1, 3).children) {
    if (fuel_ > 0 && random_.percent(45)) {
      schema[old_spelling ? "dependencies" : "dependentSchemas"][name.text] = this->schema(site);
    } else {
      schema[old_spelling ? "dependencies" : "dependentRequired"][name.text] = name_list(1, 2);
    }
  }
}

void SchemaMaker::add_applicator(Tree& schema, Site site) {
  const auto same_type = [&] { return this->schema(site); };
  const auto alternative = [&] {
    return selective(random_.percent(65) ? site : site.in_place(any_type(random_)));
  };
  switch (random_.below(7)) {
    case 0: schema["allOf"] = list(1, 3, same_type); break;
    case 1: schema["anyOf"] = list(1, 4, alternative); break;
    case 2: schema["oneOf"] = list(1, 4, alternative); break;
    case 3: schema["not"] = alternative(); break;
    case 4: schema["$ref"] = reference(site).at("$ref"); break;
    default: add_conditional(schema, alternative(), same_type);
  }
}

void SchemaMaker::add_conditional(Tree& schema, Tree condition, const std::function<Tree()>& branch) {
  if (random_.percent(97)) schema["if"] = std::move(condition);
  if (random_.percent(85)) schema["then"] = branch();
  if (random_.percent(45)) schema["else"] = branch();
}

void SchemaMaker::add_unevaluated(Tree& schema, Site site) {
  if (site.aim == Type::array) schema["unevaluatedItems"] = remainder(site);
  if (site.aim == Type::object) schema["unevaluatedProperties"] = remainder(site);
}

// None of these may change a verdict.
void SchemaMaker::add_annotation(Tree& schema) {
  static const Tree annotations = Tree::parse(R"({
    "title": "t", "description": "d", "$comment": "c", "default": {"type": "null"}, "examples": [false],
    "readOnly": true, "writeOnly": true, "deprecated": true, "contentEncoding": "base64",
    "contentMediaType": "text/plain", "contentSchema": false, "x-unknown": {"not": {}}})");
  const std::size_t index = random_.below(annotations.names.size());
  schema[annotations.names[index]] = annotations.children[index];
}

// No cycle stays on one value: such a reference leads only to a definition that is finished.
Tree SchemaMaker::reference(Site site) {
  std::vector<std::string> targets;
  for (const Definition& definition : definitions_) {
    if (definition.aim == site.aim && (definition.finished || site.descended)) {
      targets.push_back(definition.reference);
    }
  }
  if (!targets.empty() && random_.percent(65)) {
    return Tree::object({{"$ref", Tree::string(random_.pick(targets))}});
  }
  return define(site, [&](Site inner) { return schema(inner); });
}

// Puts the body among the definitions and returns a reference to it. The last word of every reference is the
// definition's name, which is all that the sampler reads.
Tree SchemaMaker::define(Site site, const std::function<Tree(Site)>& body) {
  const std::size_t index = definitions_.size();
  const std::string name = 'd' + std::to_string(index);
  const bool is_resource = has_resources_ && random_.percent(40);
  const bool is_anchored = !is_resource && dialect_ != Dialect::draft3 && random_.percent(15);
  const std::string fragment = (is_anchored ? "#" : "#/$defs/") + name;
  const std::string target = is_resource ? name : has_resources_ ? "root" + fragment : fragment;

  definitions_.push_back({target, site.aim});
  Tree made = body({site.aim, site.depth, false});
  definitions_[index].finished = true;
  if (is_resource || is_anchored) {
    made = able_to_hold_identifier(std::move(made));
    made[is_resource ? "$id" : "$anchor"] = Tree::string(name);
  }
  defs_.add(name, std::move(made));
  return Tree::object({{"$ref", Tree::string(target)}});
}

// The body itself, or behind `$ref` or `allOf`.
Tree SchemaMaker::indirect(Site site, const std::function<Tree(Site)>& body) {
  if (random_.percent(25)) return define(site, body);
  if (random_.percent(10)) return Tree::object({{"allOf", Tree::array({body(site)})}});
  return body(site);
}

std::string SchemaMaker::add_resource(Tree body) {
  std::string name = 'r' + std::to_string(defs_.children.size());
  body["$id"] = Tree::string(name);
  defs_.add(name, std::move(body));
  return name;
}

}  // namespace assay::suite
