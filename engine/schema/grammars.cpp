#include "schema/grammars.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "json/equality.h"
#include "schema/shapes.h"
#include "schema/uri.h"

namespace assay::schema {
namespace {

MetaSchema official(Dialect dialect) { return {official_grammar(dialect), {}, {}}; }

MetaSchema refused(std::string failure) {
  return {{Dialect::draft2020_12, 0, false, {}}, std::move(failure), {}};
}

}  // namespace

Grammars::Grammars(Registry& registry, const Options& options, Budget& budget)
    : registry_(registry), options_(options), budget_(budget) {
  const std::optional<Dialect> dialect = find_dialect(options.dialect);
  fallback_ = official(dialect.value_or(Dialect::draft2020_12));
  if (dialect || is_versionless(options.dialect)) return;
  const std::string uri = normalize_uri(options.dialect);
  if (uri.empty() || !registry.find(uri, options.dialect, registry.entry()).found.source) {
    throw std::invalid_argument(
        fmt::format("unknown dialect {}: use one of {}, or a registered meta-schema's URI",
                    excerpt_uri(options.dialect), list_dialects()));
  }
  fallback_ = look_up(options.dialect, registry.entry());
}

MetaSchema Grammars::allowed(MetaSchema meta) const {
  const std::vector<Dialect>& dialects = options_.allowed_dialects;
  const Dialect dialect = meta.grammar.named();
  if (!meta.failure.empty() || dialects.empty() ||
      std::count(dialects.begin(), dialects.end(), dialect) > 0) {
    return meta;
  }
  return refused(fmt::format("must name one of the allowed dialects ({}), not {}", list_dialects(dialects),
                             to_string(dialect)));
}

MetaSchema Grammars::look_up(std::string_view written, Source& from) {
  budget_.spend();
  if (const auto dialect = official_dialect(written)) return official(*dialect);
  if (is_versionless(written)) return fallback_;

  const std::string_view document = split_fragment(written).document;
  const std::string uri = resolve_uri(from.uri, document);
  if (const auto known = registered_.find(uri); known != registered_.end()) return known->second;
  const Lookup lookup = document.empty() ? Lookup{{}, "it is empty"} : registry_.find(uri, document, from);
  if (!lookup.found.source) {
    return refused(fmt::format("must name a supported dialect ({}) or a registered meta-schema, but {}",
                               list_dialects(options_.allowed_dialects), lookup.failure));
  }
  // Until it is read, a meta-schema that names itself finds 2020-12.
  auto& [key, meta] = *registered_.emplace(uri, official(Dialect::draft2020_12)).first;
  meta = read(lookup.found);
  meta.grammar.meta_schema = key;
  return meta;
}

MetaSchema Grammars::read(const Found& registered) {
  Source& source = *registered.source;
  const auto unusable = [&](std::string_view why) {
    return refused(fmt::format("names the meta-schema {}, {}", excerpt_uri(source.name), why));
  };
  if (source.fault) return unusable("in which " + source.fault->message);

  const std::optional<Value> parent = registered.value.find("$schema");
  MetaSchema base = parent && parent->type() == Type::string ? look_up(parent->string(), source) : fallback_;
  if (!base.failure.empty()) return base;
  Grammar grammar = official_grammar(base.grammar.named());

  const std::optional<Value> vocabularies = registered.value.find("$vocabulary");
  if (vocabularies && find_keyword("$vocabulary", grammar)) {
    json::Comparer comparer;
    if (const auto fault =
            shape_fault(Shape::vocabularies, *vocabularies, grammar.dialect, comparer, budget_)) {
      return unusable("whose \"$vocabulary\" " + *fault);
    }
    grammar.vocabularies = vocabulary::core;
    for (const Member& member : vocabularies->members()) {
      const bool required = member.value.boolean();
      if (!add_vocabulary(grammar, member.name, required) && required) {
        return unusable("which requires the unknown vocabulary " + excerpt_uri(member.name));
      }
    }
  }
  return {grammar, {}, registered};
}

}  // namespace assay::schema
