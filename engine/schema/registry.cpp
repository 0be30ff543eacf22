#include "schema/registry.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "json/pointer.h"
#include "openapi/openapi.h"
#include "schema/keywords.h"
#include "support/text.h"
#include "support/uri.h"

namespace assay::schema {
namespace {

// A subschema nests two levels of JSON, three under `propertyDependencies`; `const` may hold a document.
std::size_t json_depth(const Limits& limits, std::size_t text_size) {
  const auto capped = [&](std::size_t depth) { return std::min(depth, text_size); };
  return capped(3 * capped(limits.schema_depth) + capped(limits.document_depth)) + 1;
}

Found whole(Source& source) { return {&source, source.root}; }

MetaSchema refused(std::string message, std::string missing_document = {}) {
  return {{Dialect::draft2020_12, 0, false, {}},
          Problem{.message = std::move(message), .missing_document = std::move(missing_document)}};
}

}  // namespace

Registry::Registry(std::string_view entry_text, const Options& options, Budget& budget,
                   std::vector<json::Document>& documents)
    : options_(options), budget_(budget), documents_(documents) {
  entry_ = &add(options.name, entry_text);
  const std::optional<Dialect> dialect = find_dialect(options.dialect);
  default_.grammar = official_grammar(dialect.value_or(Dialect::draft2020_12));
  if (dialect || is_versionless(options.dialect)) return;
  const std::string uri = normalize_uri(options.dialect);
  if (uri.empty() || find(uri, options.dialect, *entry_, default_.grammar).problem) {
    throw std::invalid_argument(
        fmt::format("unknown dialect {}: use one of {}, or a registered meta-schema's URI",
                    excerpt_uri(options.dialect), list_dialects()));
  }
  default_ = look_up(options.dialect, *entry_);
}

std::string Registry::show(std::string_view uri) const {
  return options_.display_name ? excerpt_uri(options_.display_name(uri)) : excerpt_uri(uri);
}

Source& Registry::add(std::string_view name, std::string_view text) {
  Source& source = sources_.emplace_front();
  source.name = name;
  source.uri = normalize_uri(name);
  text_bytes_ += text.size();
  source.problem = parse(source, text);
  if (source.problem) unreadable_ = &source;
  return source;
}

std::optional<Problem> Registry::parse(Source& source, std::string_view text) {
  const auto past_limit = [](const std::string& what, std::string_view limit) {
    Problem problem = problem_of(LimitReached(what, limit));
    problem.position = {1, 1, 0};
    return problem;
  };
  // A tight limit for documents must not refuse their schema.
  constexpr std::uint64_t always_allowed = std::uint64_t{64} << 20;
  if (const auto limit = std::max(options_.limits.document_size, always_allowed); text.size() > limit)
    return past_limit(fmt::format("the schema has {} bytes, more than the limit of {}", text.size(), limit),
                      "document_size");
  try {
    documents_.emplace_back(text, json_depth(options_.limits, text.size()));
  } catch (const json::Malformed& malformed) {
    return Problem{.message = "the text is not JSON: " + malformed.cause, .position = malformed.position};
  } catch (const LimitReached&) {
    return past_limit(fmt::format("the schema nests deeper than {} levels", options_.limits.schema_depth),
                      "schema_depth");
  }
  const Value root = documents_.back().root();
  source.text = documents_.back().text();
  if (const auto repeat = comparer_.find_repeated_name_within(root, budget_)) {
    Problem problem{
        .keyword = clip(repeat->name),
        .message = fmt::format("the name {} must not be repeated in one object", excerpt(repeat->name))};
    json::append_path(problem.pointer, root, repeat->value, budget_);
    return problem;
  }
  source.root = root;
  return std::nullopt;
}

Source& Registry::open(std::string_view name, std::string_view text) {
  if (const auto known = opened_.find(name); known != opened_.end()) return *known->second;
  budget_.add_input(text.size());
  Source& source = add(name, text);
  opened_.emplace(source.name, &source);
  return source;
}

Found Registry::find(const std::string& uri, std::string_view written, Source& from, const Grammar& assumed) {
  // A document's own resources come first, so that what it means does not depend on the registry.
  if (const auto own = from.identifiers.find(uri); own != from.identifiers.end()) return {&from, own->second};
  if (Source* source = by_key(uri)) return whole(*source);
  if (Source* source = by_key(written)) return whole(*source);
  if (const BuiltIn* built_in = find_built_in(uri)) {
    Source& source = open(built_in->uri, built_in->text);
    source.built_in = true;
    return whole(source);
  }
  const Reference reference{uri, std::string(written), from.name};
  Candidates candidates = by_identifier(reference, assumed);
  if (candidates.empty() && options_.match_basename) candidates = by_basename(last_segment(uri));
  if (!candidates.empty()) return choose(candidates, uri);
  return ask_resolver(reference);
}

Value Registry::declare(const std::string& uri, Source& source, Value resource) {
  const auto [first, is_new] = source.identifiers.try_emplace(uri, resource);
  if (is_new) identifiers_[uri].push_back({&source, resource});
  return first->second;
}

Source* Registry::by_key(std::string_view key) {
  if (key.empty()) return nullptr;
  auto registered = options_.registry.find(key);
  if (registered == options_.registry.end()) {
    if (keys_by_uri_.empty()) {
      for (const auto& [name, text] : options_.registry) keys_by_uri_.emplace(normalize_uri(name), name);
    }
    const auto spelling = keys_by_uri_.find(key);
    if (spelling != keys_by_uri_.end()) registered = options_.registry.find(spelling->second);
  }
  std::optional<LazyRegistry::Entry> held;
  if (registered != options_.registry.end()) held = {registered->first, registered->second};
  if (!held && options_.lazy_registry.with_key) held = options_.lazy_registry.with_key(key);
  // The schema's name is a key too, but one that the caller registered on purpose wins.
  if (key == entry_->uri && (!held || held->text == entry_->text)) return entry_;
  return held ? &open(held->key, held->text) : nullptr;
}

Registry::Candidates Registry::by_identifier(const Reference& reference, const Grammar& assumed) {
  const auto search_once = [&](Source& source) {
    if (!std::exchange(source.searched, true)) search(source, source.root, source.uri, assumed);
  };
  if (!std::exchange(searched_all_, true)) {
    search_once(*entry_);
    for (const auto& [name, text] : options_.registry) search_once(open(name, text));
  }
  const auto& may_declare = options_.lazy_registry.may_declare;
  if (may_declare && searched_for_.insert(reference.uri).second) {
    for (const auto& [name, text] : may_declare(reference)) search_once(open(name, text));
  }
  auto declared = identifiers_.find(reference.uri);
  if (declared == identifiers_.end()) declared = identifiers_.find(reference.written);
  return declared == identifiers_.end() ? Candidates{} : declared->second;
}

Registry::Candidates Registry::by_basename(std::string_view basename) {
  if (basename.empty()) return {};
  if (keys_by_basename_.empty()) {
    for (const auto& [name, text] : options_.registry) {
      Source& source = open(name, text);
      keys_by_basename_[last_segment(source.uri)].push_back(whole(source));
    }
  }
  const auto keys = keys_by_basename_.find(basename);
  if (keys != keys_by_basename_.end()) return keys->second;
  Candidates candidates;
  for (const auto& [uri, declared] : identifiers_) {
    budget_.spend(4);
    if (last_segment(uri) == basename) candidates.insert(candidates.end(), declared.begin(), declared.end());
  }
  return candidates;
}

Found Registry::choose(const Candidates& candidates, std::string_view uri) {
  budget_.spend(candidates.size());
  const Found& first = candidates.front();
  const bool all_equal = std::all_of(candidates.begin() + 1, candidates.end(), [&](const Found& other) {
    return comparer_.equal(first.value, other.value, budget_);
  });
  if (all_equal) return first;
  constexpr std::size_t most_listed = 10;
  std::string names;
  for (std::size_t i = 0; i < std::min(candidates.size(), most_listed); ++i) {
    const Source* source = candidates[i].source;
    names += (i == 0 ? "" : ", ") + (source == entry_ ? "the schema itself" : show(source->name));
  }
  if (candidates.size() > most_listed) names += ", ...";
  return {.problem = Problem{.message = fmt::format("{} is ambiguous: it could be {}", show(uri), names)}};
}

Found Registry::ask_resolver(const Reference& reference) {
  const auto [known, is_new] = answers_.try_emplace({reference.uri, reference.written, reference.from});
  Found& answer = known->second;
  if (!is_new) return answer;
  std::optional<ResolvedDocument> document;
  std::string refusal;
  try {
    if (options_.resolver) document = options_.resolver(reference);
  } catch (const std::exception& error) {
    refusal = fmt::format(" ({})", error.what());
  }
  if (!document) {
    // An unreadable document may be the one that was meant, under an `$id` that is now unknown.
    const std::string mend =
        unreadable_ && unreadable_->problem
            ? fmt::format("mend {}, in which {}, or ", show(unreadable_->name), unreadable_->problem->message)
            : "";
    answer.problem = {.message = fmt::format("no document is known as {}{}; {}add it to the registry",
                                             show(reference.uri), refusal, mend),
                      .missing_document = reference.uri};
    return answer;
  }
  const std::string& name = document->name.empty() ? reference.uri : document->name;
  return answer = whole(name == entry_->name ? *entry_ : open(name, document->text));
}

// Declares the identifiers of a document that has not been read. It judges nothing, since a fault in a
// document that nothing uses is no problem, and it takes a meta-schema that is not official for 2020-12.
void Registry::search(Source& source, Value schema, const std::string& base, const Grammar& outer) {
  budget_.spend();
  if (schema.type() != Type::object) return;
  const Head head(schema);
  const bool is_root = schema.address() == source.root.address();
  const Grammar own =
      head.meta_schema ? official_grammar(official_dialect(*head.meta_schema).value_or(Dialect::draft2020_12))
                       : outer;
  const std::string uri = head.identifier(outer, own, base, is_root).uri;
  budget_.spend(4 * uri.size());
  if (!uri.empty()) declare(uri, source, schema);

  const bool is_resource = is_root || !uri.empty();
  const Grammar& grammar = is_resource ? own : outer;
  const auto search_in = [&](Value child) { search(source, child, uri.empty() ? base : uri, grammar); };
  for (const Member& member : schema.members()) {
    const KeywordSpec* spec = find_keyword(member.name, grammar);
    if (spec && !head.hides(member.name, grammar, is_resource))
      for_each_slot(spec->takes, member.value, [&](const Slot& slot) { search_in(slot.value); });
  }
  if (is_resource && head.is_description)
    openapi::for_each_schema_object(schema, budget_,
                                    [&](Value child, std::string_view) { search_in(child); });
}

MetaSchema Registry::meta_schema(std::optional<std::string_view> written, Source& from) {
  MetaSchema meta = written ? look_up(*written, from) : default_;
  const std::vector<Dialect>& dialects = options_.allowed_dialects;
  const Dialect dialect = meta.grammar.dialect();
  if (meta.problem || dialects.empty() || std::ranges::count(dialects, dialect) > 0) return meta;
  return refused(fmt::format("must name one of the allowed dialects ({}), not {}", list_dialects(dialects),
                             to_string(dialect)));
}

MetaSchema Registry::look_up(std::string_view written, Source& from) {
  budget_.spend();
  if (const auto dialect = official_dialect(written)) return {official_grammar(*dialect)};
  const std::string_view document = split_fragment(written).document;
  const std::string uri = resolve_uri(from.uri, document);
  if (const auto known = meta_schemas_.find(uri); known != meta_schemas_.end()) return known->second;
  const Found found = document.empty() ? Found{.problem = Problem{.message = "it is empty"}}
                                       : find(uri, document, from, default_.grammar);
  if (found.problem) {
    return refused(fmt::format("must name a supported dialect ({}) or a registered meta-schema, but {}",
                               list_dialects(options_.allowed_dialects), found.problem->message),
                   found.problem->missing_document);
  }
  // Until it is read, a meta-schema that names itself finds 2020-12.
  auto& [key, meta] = *meta_schemas_.emplace(uri, MetaSchema{official_grammar(Dialect::draft2020_12)}).first;
  meta = read_meta_schema(found);
  meta.grammar.meta_schema = key;
  return meta;
}

// Its grammar is that of the dialect which it is written in, narrowed by its `$vocabulary`.
MetaSchema Registry::read_meta_schema(const Found& registered) {
  Source& source = *registered.source;
  const auto unusable = [&](std::string_view why) {
    return refused(fmt::format("names the meta-schema {}, {}", show(source.name), why));
  };
  if (source.problem) return unusable("in which " + source.problem->message);
  const Head head(registered.value);
  MetaSchema base = head.meta_schema ? look_up(*head.meta_schema, source) : default_;
  if (base.problem) return base;
  Grammar grammar = official_grammar(base.grammar.dialect());

  const std::optional<Value> vocabularies = registered.value.find("$vocabulary");
  if (!vocabularies || !find_keyword("$vocabulary", grammar)) return {grammar, {}, registered};
  if (const Objection objection =
          Preflight{grammar.draft, comparer_, budget_}.check(Takes::vocabularies, *vocabularies))
    return unusable("whose \"$vocabulary\" " + *objection);
  grammar.vocabularies = vocabulary::core;
  for (const auto& [uri, required] : vocabularies->members()) {
    if (!add_vocabulary(grammar, uri, required.boolean()) && required.boolean())
      return unusable("which requires the unknown vocabulary " + excerpt_uri(uri));
  }
  return {grammar, {}, registered};
}

Found Registry::registered_meta_schema(const Grammar& grammar) const {
  const auto known = meta_schemas_.find(grammar.meta_schema);
  return known == meta_schemas_.end() ? Found{} : known->second.registered;
}

}  // namespace assay::schema
