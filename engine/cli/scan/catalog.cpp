#include "cli/scan/catalog.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include "assay/json.h"
#include "cli/inputs/paths.h"

namespace assay::cli {
namespace {

std::string text_member(Value object, std::string_view name) {
  const std::optional<Value> member = object.find(name);
  return std::string(member && member->type() == Type::string ? member->string() : "");
}

std::size_t spelt_out(const Glob& glob) {
  std::size_t count = 0;
  for (const NamePattern& name : glob.names)
    count += name.text().size() - std::ranges::count(name.text(), '*');
  return count;
}

}  // namespace

Catalog::Catalog(std::string_view json, std::string uri) : uri_(std::move(uri)) {
  const json::Document document(json);
  const Value schemas = document.root().find("schemas").value_or(Value());
  if (schemas.type() != Type::array) throw std::runtime_error("it has no array \"schemas\"");
  entries_.reserve(schemas.size());
  for (const Value item : schemas.items()) {
    Entry entry{text_member(item, "name"), text_member(item, "url"), {}, {}};
    if (entry.url.empty()) throw std::runtime_error("an entry has no \"url\": " + item.to_json(80));
    if (const Value patterns = item.find("fileMatch").value_or(Value()); patterns.type() == Type::array) {
      for (const Value pattern : patterns.items()) {
        if (pattern.type() == Type::string && !pattern.string().empty())
          entry.files.add_anywhere(pattern.string());
      }
    }
    if (const Value versions = item.find("versions").value_or(Value()); versions.type() == Type::object) {
      for (const Member& version : versions.members()) {
        if (version.value.type() == Type::string) entry.versions.emplace_back(version.value.string());
      }
    }
    entries_.push_back(std::move(entry));
    index(entries_.size() - 1);
  }
}

void Catalog::index(std::size_t entry) {
  for (const Glob& glob : entries_[entry].files.all()) {
    std::string_view ending = glob.names.back().ending();
    if (!glob.names.back().is_plain()) ending.remove_prefix(std::min(ending.find('.'), ending.size()));
    std::vector<std::size_t>& filed = by_ending_[std::string(ending)];
    if (filed.empty() || filed.back() != entry) filed.push_back(entry);
  }
}

Catalog::Match Catalog::match(const PathNames& path) const {
  std::vector<std::size_t> candidates;
  const std::string& name = path.back();
  for (std::size_t start = 0; start <= name.size(); ++start) {
    if (start > 0 && start < name.size() && name[start] != '.') continue;
    const auto filed = by_ending_.find(name.substr(start));
    if (filed != by_ending_.end())
      candidates.insert(candidates.end(), filed->second.begin(), filed->second.end());
  }
  std::sort(candidates.begin(), candidates.end());

  Match best;
  for (const std::size_t candidate : candidates) {
    const Entry& entry = entries_[candidate];
    const Glob* glob = entry.files.match(path);
    if (glob == nullptr) continue;
    if (best.glob == nullptr || spelt_out(*glob) > spelt_out(*best.glob)) {
      best = {&entry, glob};
    } else if (glob->names == best.glob->names && entry.url != best.entry->url) {
      best.rival = &entry;
    }
  }
  return best;
}

std::string Catalog::schema_of(const Entry& entry) const { return resolve_with_fragment(uri_, entry.url); }

std::vector<std::string> Catalog::all_urls() const {
  std::vector<std::string> urls;
  for (const Entry& entry : entries_) {
    urls.push_back(entry.url);
    urls.insert(urls.end(), entry.versions.begin(), entry.versions.end());
  }
  return urls;
}

}  // namespace assay::cli
