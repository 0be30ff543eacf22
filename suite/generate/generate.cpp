#include "generate/generate.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "authoring/generator.h"
#include "authoring/mutator.h"
#include "generate/schema_maker.h"
#include "kit/files.h"

namespace assay::suite {
namespace {

const std::set<std::string_view> holds_a_schema = {"not",
                                                   "if",
                                                   "then",
                                                   "else",
                                                   "items",
                                                   "additionalProperties",
                                                   "contains",
                                                   "propertyNames",
                                                   "unevaluatedItems",
                                                   "unevaluatedProperties"};
const std::set<std::string_view> holds_schemas = {
    "allOf",        "anyOf", "oneOf", "prefixItems", "properties", "patternProperties", "dependentSchemas",
    "dependencies", "$defs"};

void rename_keyword(Tree& schema, std::string_view from, const char* to) {
  if (!schema.has(from)) return;
  schema.erase(to);
  schema.names[schema.find(from) - schema.children.data()] = to;
}

// Its dynamic reference is an anchor's bare name.
void to_v1(Tree& schema) {
  if (Tree* reference = schema.find("$dynamicRef")) reference->text.erase(0, reference->text.find('#') + 1);
}

void to_2019_09(Tree& schema) {
  if (schema.has("prefixItems")) {
    rename_keyword(schema, "items", "additionalItems");
    rename_keyword(schema, "prefixItems", "items");
  }
  rename_keyword(schema, "$dynamicAnchor", "$recursiveAnchor");
  rename_keyword(schema, "$dynamicRef", "$recursiveRef");
  if (Tree* anchor = schema.find("$recursiveAnchor")) *anchor = Tree::boolean(true);
  if (Tree* reference = schema.find("$recursiveRef")) reference->text = "#";
}

void to_draft7(Tree& schema) {
  rename_keyword(schema, "$defs", "definitions");
  if (Tree* reference = schema.find("$ref")) {
    const std::size_t at = reference->text.find("$defs");
    if (at != std::string::npos) reference->text.replace(at, 5, "definitions");
  }
  if (Tree* anchor = schema.find("$anchor")) anchor->text = '#' + anchor->text;
  rename_keyword(schema, "$anchor", "$id");
  for (const char* keyword : {"dependentRequired", "dependentSchemas"}) {
    const Tree entries = schema.at(keyword);
    schema.erase(keyword);
    for (std::size_t i = 0; i < entries.names.size(); ++i) {
      schema["dependencies"][entries.names[i]] = entries.children[i];
    }
  }
}

void to_draft4(Tree& schema) {
  rename_keyword(schema, "$id", "id");
  if (Tree* constant = schema.find("const")) *constant = Tree::array({*constant});
  rename_keyword(schema, "const", "enum");
  for (const auto& [exclusive, bound] :
       {std::pair{"exclusiveMinimum", "minimum"}, {"exclusiveMaximum", "maximum"}}) {
    if (!schema.has(exclusive)) continue;
    rename_keyword(schema, exclusive, bound);
    schema[exclusive] = Tree::boolean(true);
  }
}

void to_draft3(Tree& schema) {
  rename_keyword(schema, "allOf", "extends");
  rename_keyword(schema, "multipleOf", "divisibleBy");
  if (Tree* negated = schema.find("not")) *negated = Tree::array({*negated});
  rename_keyword(schema, "not", "disallow");
  for (const char* keyword : {"anyOf", "oneOf"}) {
    Tree* branches = schema.find(keyword);
    if (branches == nullptr) continue;
    // The members of a union type must differ.
    for (std::size_t i = 0; i < branches->children.size(); ++i) {
      branches->children[i]["title"] = Tree::string(std::to_string(i));
    }
    rename_keyword(schema, keyword, "type");
  }
  const Tree required = schema.at("required");
  schema.erase("required");
  for (const Tree& name : required.children)
    schema["properties"][name.text]["required"] = Tree::boolean(true);
}

// Respells a schema for a dialect. A keyword with no counterpart stays as it is, where it must be ignored.
void translate(Tree& schema, Dialect dialect) {
  if (schema.type == Type::boolean && dialect <= Dialect::draft4) {
    schema = schema.is_false() ? Tree::object({{"not", Tree::object()}}) : Tree::object();
  }
  if (schema.type != Type::object) return;
  for (std::size_t i = 0; i < schema.names.size(); ++i) {
    const std::string& keyword = schema.names[i];
    Tree& value = schema.children[i];
    const bool additional =
        keyword == "additionalProperties" || (keyword == "items" && schema.has("prefixItems"));
    if (additional && value.type == Type::boolean) continue;
    if (holds_a_schema.contains(keyword)) translate(value, dialect);
    if (!holds_schemas.contains(keyword)) continue;
    for (Tree& child : value.children) translate(child, dialect);
  }
  if (dialect == Dialect::v1) to_v1(schema);
  if (dialect <= Dialect::draft2019_09) to_2019_09(schema);
  if (dialect <= Dialect::draft7) to_draft7(schema);
  if (dialect <= Dialect::draft4) to_draft4(schema);
  if (dialect == Dialect::draft3) to_draft3(schema);
}

Case case_in(Dialect dialect) {
  Case made;
  made.dialect = dialect;
  if (dialect == Dialect::v1) made.group = Group::proposals;
  return made;
}

}  // namespace

Generated generate(std::uint64_t seed, Dialect dialect, Reach reach, std::size_t documents) {
  Random random(seed * 8 + static_cast<std::uint64_t>(dialect));
  const Words words(random, reach);
  const Tree schema = SchemaMaker(random, words, dialect).make();
  Generated generated{schema, {}};
  translate(generated.schema, dialect);
  if (documents == 0) return generated;
  Generator generator(compile(generated.schema.to_json(), options_for(case_in(dialect))),
                      {random.next(), &words});
  Mutator mutator(random, schema, reach);
  while (generated.documents.size() < documents) {
    std::optional<Tree> aimed = random.percent(20) ? generator.near_miss() : generator.valid();
    Tree document = aimed && random.percent(96)
                        ? std::move(*aimed)
                        : words.value(random, random.percent(80) ? words.root_type : any_type(random));
    if (random.percent(60)) mutator.mutate(document);
    mutator.shuffle(document);
    generated.documents.push_back(std::move(document));
  }
  return generated;
}

std::vector<Tree*> subschemas_of(Tree& schema) {
  static const std::set<std::string_view> in_older_dialects = {"additionalItems", "extends", "disallow",
                                                               "type"};
  std::vector<Tree*> found = {&schema};
  const auto add = [&](Tree& value) {
    if (value.type == Type::object || value.type == Type::boolean) found.push_back(&value);
  };
  for (std::size_t next = 0; next < found.size(); ++next) {
    Tree& parent = *found[next];
    for (std::size_t i = 0; i < parent.names.size(); ++i) {
      const std::string& keyword = parent.names[i];
      Tree& value = parent.children[i];
      const bool holds_one = holds_a_schema.contains(keyword) || in_older_dialects.contains(keyword);
      if (holds_one) add(value);
      if (holds_schemas.contains(keyword) || keyword == "definitions" ||
          (holds_one && value.type == Type::array)) {
        for (Tree& child : value.children) add(child);
      }
    }
  }
  return found;
}

Case generated_case(std::uint64_t seed, Dialect dialect, Reach reach, std::size_t documents) {
  const Generated generated = generate(seed, dialect, reach, documents);
  Case made = case_in(dialect);
  made.file = "generated";
  made.description = fmt::format("schema {}", seed);
  made.schema = generated.schema.to_json();
  for (const Tree& document : generated.documents) {
    made.tests.push_back({fmt::format("document {}", made.tests.size()), document.to_json()});
  }
  return made;
}

std::vector<Corpus> Corpus::load(const std::filesystem::path& folder) {
  std::vector<Corpus> corpora;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder)) {
    if (!exists(path / "schema.json")) continue;
    Corpus& corpus = corpora.emplace_back();
    corpus.name_ = path.filename();
    corpus.schema_ = Tree::parse(read_file(path / "schema.json"));
    corpus.documents_ = read_lines(path / "instances.jsonl");
    if (corpus.documents_.empty()) throw std::runtime_error(path.string() + " has no documents");
  }
  if (corpora.empty()) throw std::runtime_error(folder.string() + " holds no NAME/schema.json");
  std::sort(corpora.begin(), corpora.end(),
            [](const Corpus& a, const Corpus& b) { return a.name_ < b.name_; });
  return corpora;
}

OwnSchema::OwnSchema(const std::filesystem::path& file, Dialect fallback, std::uint64_t seed)
    : random_(seed) {
  const std::string text = read_file(file);
  try {
    const Tree schema = Tree::parse(text);
    case_ = case_in(find_dialect(schema.at("$schema").text).value_or(fallback));
    case_.file = file.filename();
    case_.schema = schema.to_json();
    generator_.emplace(compile(case_.schema, options_for(case_)), GenerateOptions{.seed = seed});
    mutator_.emplace(random_, schema, Reach::portable);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", file.string(), error.what()));
  }
  if (!generator_->valid())
    throw std::runtime_error(file.string() + ": found no valid document; `assay generate` tells why");
}

Case OwnSchema::next_case(std::size_t documents) {
  Case made = case_;
  made.description = fmt::format("round {}", ++rounds_);
  while (made.tests.size() < documents) {
    std::optional<Tree> document = random_.percent(40) ? generator_->near_miss() : std::nullopt;
    if (!document) document = generator_->valid();
    if (random_.percent(25)) mutator_->mutate(document.value());
    made.tests.push_back({fmt::format("document {}", made.tests.size()), document.value().to_json()});
  }
  return made;
}

Case Corpus::mutated_case(std::uint64_t seed, Reach reach, std::size_t documents) const {
  Case made;
  made.file = name_;
  made.description = fmt::format("mutations {}", seed);
  made.schema = schema_.to_json();
  made.dialect = find_dialect(schema_.at("$schema").text).value_or(made.dialect);
  Random random(seed);
  Mutator mutator(random, schema_, reach);
  while (made.tests.size() < documents) {
    Tree document = Tree::parse(random.pick(documents_));
    mutator.mutate(document);
    made.tests.push_back({fmt::format("document {}", made.tests.size()), document.to_json()});
  }
  return made;
}

}  // namespace assay::suite
