// From the value of `$schema` to a grammar, through a registered meta-schema if it is not an official one.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "schema/dialect.h"
#include "schema/registry.h"

namespace assay::schema {

struct MetaSchema {
  // With a failure it defines no keyword, so that one wrong `$schema` is one problem.
  Grammar grammar;
  std::string failure;
  Found registered;  // no source if it is official
};

class Grammars {
 public:
  // Throws std::invalid_argument if `options.dialect` names nothing.
  Grammars(Registry& registry, const Options& options, Budget& budget);

  // For a schema without `$schema` that no reference led to.
  const MetaSchema& fallback() const { return fallback_; }
  MetaSchema named(std::string_view written, Source& from) { return allowed(look_up(written, from)); }
  // With a failure if the options rule its dialect out.
  MetaSchema allowed(MetaSchema meta) const;

 private:
  MetaSchema look_up(std::string_view written, Source& from);
  MetaSchema read(const Found& registered);

  Registry& registry_;
  const Options& options_;
  Budget& budget_;
  MetaSchema fallback_;
  std::map<std::string, MetaSchema> registered_;  // by URI
};

}  // namespace assay::schema
