#include "schema/registry.h"

#include <fmt/format.h>

#include <algorithm>

#include "schema/keywords.h"
#include "schema/openapi.h"
#include "schema/shapes.h"
#include "schema/uri.h"
#include "support/text.h"

namespace assay::schema {
namespace {

// Appends the JSON Pointer from `value` to `target`, if it lies within.
bool append_path(std::string& pointer, Value value, Value target, Budget& budget) {
  budget.spend();
  if (value.address() == target.address()) return true;
  const std::size_t length = pointer.size();
  const auto leads_there = [&](std::string_view token, Value child) {
    pointer.resize(length);
    append_pointer_token(pointer, token);
    return append_path(pointer, child, target, budget);
  };
  if (value.type() == Type::object) {
    for (const Member& member : value.members()) {
      if (leads_there(member.name, member.value)) return true;
    }
  } else if (value.type() == Type::array) {
    std::size_t index = 0;
    for (const Value item : value.items()) {
      if (leads_there(std::to_string(index++), item)) return true;
    }
  }
  return false;
}

// A subschema nests two levels of JSON, three under `propertyDependencies`; `const` may hold a document.
std::size_t json_depth(const Limits& limits, std::size_t text_size) {
  const auto capped = [&](std::size_t depth) { return std::min(depth, text_size); };
  return capped(3 * capped(limits.schema_depth) + capped(limits.document_depth)) + 1;
}

Lookup whole(Source& source) { return {{&source, source.root}, {}}; }

}  // namespace

Registry::Registry(std::string_view entry_text, const Options& options, Budget& budget,
                   std::vector<json::Document>& documents)
    : options_(options), budget_(budget), documents_(documents) {
  entry_ = &add(options.name, entry_text);
}

Source& Registry::add(std::string_view name, std::string_view text) {
  Source& source = sources_.emplace_front();
  source.name = name;
  source.uri = normalize_uri(name);
  text_bytes_ += text.size();
  parse(source, text);
  if (source.fault) faulty_ = &source;
  return source;
}

void Registry::parse(Source& source, std::string_view text) {
  const auto refuse = [&](std::string message, Position position) {
    source.fault = Problem{"", "", source.name, std::move(message), position};
  };
  // A tight limit for documents must not refuse their schema.
  constexpr std::uint64_t always_allowed = std::uint64_t{64} << 20;
  if (const auto limit = std::max(options_.limits.document_size, always_allowed); text.size() > limit) {
    const auto what = fmt::format("the schema has {} bytes, more than the limit of {}", text.size(), limit);
    return refuse(LimitReached(what, "document_size").what(), {1, 1, 0});
  }
  try {
    documents_.emplace_back(text, json_depth(options_.limits, text.size()));
  } catch (const json::Malformed& malformed) {
    return refuse("the text is not JSON: " + malformed.cause, malformed.position);
  } catch (const LimitReached&) {
    const auto what = fmt::format("the schema nests deeper than {} levels", options_.limits.schema_depth);
    return refuse(LimitReached(what, "schema_depth").what(), {1, 1, 0});
  }
  const Value root = documents_.back().root();
  source.text = documents_.back().text();
  if (const auto repeat = comparer_.find_repeated_name_within(root, budget_)) {
    refuse(fmt::format("the name {} must not be repeated in one object", excerpt(repeat->name)), {});
    source.fault->keyword = clip(repeat->name);
    append_path(source.fault->pointer, root, repeat->value, budget_);
    return;
  }
  source.root = root;
}

Source& Registry::open(std::string_view name, std::string_view text) {
  if (const auto known = opened_.find(name); known != opened_.end()) return *known->second;
  budget_.add_input(text.size());
  Source& source = add(name, text);
  opened_.emplace(source.name, &source);
  return source;
}

Lookup Registry::find(const std::string& uri, std::string_view written, Source& from, Dialect dialect) {
  // A document's own resources come first, so that what it means does not depend on the registry.
  if (const auto own = declared_in(from, uri)) return {*own, {}};
  if (Source* source = by_key(uri)) return whole(*source);
  if (Source* source = by_key(written)) return whole(*source);
  if (const BuiltIn* built_in = find_built_in(uri)) {
    Source& source = open(built_in->uri, built_in->text);
    source.built_in = true;
    return whole(source);
  }
  Candidates candidates = by_identifier(uri, dialect);
  if (candidates.empty()) candidates = by_identifier(written, dialect);
  if (candidates.empty() && options_.match_basename) candidates = by_basename(last_segment(uri));
  if (!candidates.empty()) return choose(candidates, uri);
  return ask_resolver({uri, std::string(written), from.name});
}

Value Registry::declare(const std::string& uri, const Found& resource) {
  if (const auto earlier = declared_in(*resource.source, uri)) return earlier->value;
  identifiers_[uri].push_back(resource);
  return resource.value;
}

std::optional<Found> Registry::declared_in(const Source& source, const std::string& uri) const {
  const auto declared = identifiers_.find(uri);
  if (declared == identifiers_.end()) return std::nullopt;
  for (const Found& found : declared->second) {
    budget_.spend();
    if (found.source == &source) return found;
  }
  return std::nullopt;
}

Source* Registry::by_key(std::string_view key) {
  if (key.empty()) return nullptr;
  // The schema's name is a key too, but one that the caller registered on purpose wins.
  auto held = options_.registry.find(key);
  if (held == options_.registry.end()) {
    if (keys_by_uri_.empty()) {
      for (const auto& [name, text] : options_.registry) keys_by_uri_.emplace(normalize_uri(name), name);
    }
    const auto spelling = keys_by_uri_.find(key);
    if (spelling == keys_by_uri_.end()) return key == entry_->uri ? entry_ : nullptr;
    held = options_.registry.find(spelling->second);
  }
  return held->second == entry_->text && key == entry_->uri ? entry_ : &open(held->first, held->second);
}

Registry::Candidates Registry::by_identifier(std::string_view uri, Dialect dialect) {
  if (!searched_all_) {
    searched_all_ = true;
    search(*entry_, dialect);
    for (const auto& [name, text] : options_.registry) search(open(name, text), dialect);
  }
  const auto declared = identifiers_.find(uri);
  return declared == identifiers_.end() ? Candidates{} : declared->second;
}

Registry::Candidates Registry::by_basename(std::string_view basename) {
  if (basename.empty()) return {};
  if (keys_by_basename_.empty()) {
    for (const auto& [name, text] : options_.registry) {
      Source& source = open(name, text);
      keys_by_basename_.emplace(last_segment(source.uri), Found{&source, source.root});
    }
  }
  Candidates candidates;
  const auto range = keys_by_basename_.equal_range(basename);
  for (auto at = range.first; at != range.second; ++at) candidates.push_back(at->second);
  if (!candidates.empty()) return candidates;
  for (const auto& [uri, declared] : identifiers_) {
    budget_.spend(4);
    if (last_segment(uri) == basename) candidates.insert(candidates.end(), declared.begin(), declared.end());
  }
  return candidates;
}

Lookup Registry::choose(const Candidates& candidates, std::string_view uri) {
  const Found& first = candidates.front();
  const bool all_equal = std::all_of(candidates.begin() + 1, candidates.end(), [&](const Found& other) {
    return comparer_.equal(first.value, other.value, budget_);
  });
  if (all_equal) return {first, {}};
  constexpr std::size_t most_listed = 10;
  std::string names;
  for (std::size_t i = 0; i < std::min(candidates.size(), most_listed); ++i) {
    const Source* source = candidates[i].source;
    names += (i == 0 ? "" : ", ") + (source == entry_ ? "the schema itself" : excerpt_uri(source->name));
  }
  if (candidates.size() > most_listed) names += ", ...";
  return {{}, fmt::format("{} is ambiguous: it could be {}", excerpt_uri(uri), names)};
}

Lookup Registry::ask_resolver(const Reference& reference) {
  const auto [known, is_new] = answers_.try_emplace({reference.uri, reference.written, reference.from});
  Lookup& answer = known->second;
  if (!is_new) return answer;
  std::optional<ResolvedDocument> document;
  std::string refusal;
  try {
    if (options_.resolver) document = options_.resolver(reference);
  } catch (const std::exception& error) {
    refusal = fmt::format(" ({})", error.what());
  }
  if (!document) {
    answer.failure = fmt::format("no document is known as {}{}; add it to the registry (--ref)",
                                 excerpt_uri(reference.uri), refusal);
    // It may be the one that was meant, with an `$id` that could not be read.
    if (faulty_)
      answer.failure +=
          fmt::format(", or mend {}, in which {}", excerpt_uri(faulty_->name), faulty_->fault->message);
    return answer;
  }
  const std::string& name = document->name.empty() ? reference.uri : document->name;
  return answer = whole(name == entry_->name ? *entry_ : open(name, document->text));
}

// Finds a document's identifiers without judging it: a fault in a document that nothing uses is no problem.
void Registry::search(Source& source, Dialect dialect) {
  if (source.searched) return;
  source.searched = true;
  const std::optional<Dialect> openapi = openapi_dialect(source.root);
  if (!openapi) return discover(source, source.root, source.uri, dialect);
  if (openapi == Dialect::openapi_3_0) return;
  for_each_schema_object(source.root, budget_, [&](Value schema, std::string_view) {
    discover(source, schema, source.uri, Dialect::draft2020_12);
  });
}

void Registry::discover(Source& source, Value schema, const std::string& base, Dialect dialect) {
  budget_.spend();
  if (schema.type() != Type::object) return;
  const auto text_of = [&](std::string_view name) {
    const std::optional<Value> value = schema.find(name);
    return value && value->type() == Type::string ? value->string() : std::string_view{};
  };
  const bool is_root = schema.address() == source.root.address();
  Dialect declared = dialect;
  if (const std::string_view uri = text_of("$schema"); !uri.empty() && !is_versionless(uri)) {
    declared = official_grammar(official_dialect(uri).value_or(Dialect::draft2020_12)).dialect;
  }
  const bool has_ref = schema.find("$ref").has_value();
  const std::string_view id = split_fragment(text_of(id_keyword(declared))).document;
  const bool is_hidden = has_ref && ref_hides_siblings(std::max(dialect, declared));
  const bool has_id = !id.empty() && (is_root || !is_hidden);
  const std::string uri = has_id ? resolve_uri(base, id) : "";
  budget_.spend(4 * uri.size());
  if (has_id) declare(uri, {&source, schema});
  if (has_id || is_root) dialect = declared;

  const Grammar grammar = official_grammar(dialect);
  for (const Member& member : schema.members()) {
    const KeywordSpec* spec = find_keyword(member.name, grammar);
    if (!spec || (has_ref && ref_hides_siblings(dialect) && member.name != "definitions")) continue;
    for_each_slot(spec->shape, member.value,
                  [&](const Slot& slot) { discover(source, slot.value, has_id ? uri : base, dialect); });
  }
}

}  // namespace assay::schema
