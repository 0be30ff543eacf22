#include "cli/outputs/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "assay/json.h"
#include "cli/inputs/paths.h"
#include "kit/display.h"
#include "support/text.h"

namespace assay::cli {

void check_summary_style(const OutputOptions& options) {
  if (options.summary && options.style != Style::text && options.style != Style::json) {
    throw std::invalid_argument("--summary is written as text or json, and in no other --output");
  }
}

const std::string& Summary::key_of(const Error& error) {
  return key_.assign(error.absoluteKeywordLocation).append(1, ' ').append(error.keyword);
}

void Summary::count(Group& group) {
  ++group.errors;
  if (group.last_document != documents_) ++group.documents;
  group.last_document = documents_;
}

void Summary::add(const Result& result, std::size_t part) {
  if (result.status == Status::valid) return;
  const std::lock_guard lock(mutex_);
  ++documents_;
  if (result.truncated) ++truncated_;
  for (const Finding& finding : result.findings) {
    const bool is_error = result.status == Status::invalid;
    const bool names_file = result.is_about_file || result.status == Status::unusable;
    Group& group =
        groups_[is_error ? key_of(finding.error)
                         : fmt::format("\n{}\n{}", to_string(result.status), names_file ? result.file : "")];
    count(group);
    if (group.example_part <= part) continue;
    group.status = result.status;
    if (is_error) group.keyword = finding.error.keyword;
    if (is_error) group.location = finding.error.absoluteKeywordLocation;
    group.example_part = part;
    group.example_order = ++examples_;
    Result example = result;
    example.findings = {finding};
    example.truncated = false;
    group.example.clear();
    printer_.print(example, group.example);
  }
}

bool Summary::add_if_known(const Report& report, std::size_t part) {
  if (report.outcome != Outcome::invalid) return false;
  const std::lock_guard lock(mutex_);
  known_.clear();
  for (const Error& error : report.errors) {
    const auto found = groups_.find(key_of(error));
    if (found == groups_.end() || found->second.example_part > part) return false;
    known_.push_back(&found->second);
  }
  ++documents_;
  if (report.truncated) ++truncated_;
  for (Group* group : known_) count(*group);
  return true;
}

std::string Summary::text(const Totals& totals) const {
  std::vector<const Group*> groups;
  groups.reserve(groups_.size());
  for (const auto& [key, group] : groups_) groups.push_back(&group);
  std::ranges::sort(groups, [](const Group* a, const Group* b) {
    return std::tie(b->errors, a->example_part, a->example_order) <
           std::tie(a->errors, b->example_part, b->example_order);
  });
  if (style_ == Style::json) return as_json(groups, totals);

  std::string out;
  for (const Group* group : groups) {
    if (group->status != Status::invalid) {
      out += fmt::format("{} {}\n", group->documents, to_string(group->status));
    } else {
      const std::string cause = group->location.empty() ? "not found before a limit"
                                                        : fmt::format("{} at {}", printable(group->keyword),
                                                                      printable(show_uri(group->location)));
      out += fmt::format("{} in {}: {}\n", counted(group->errors, "error"),
                         counted(group->documents, "document"), cause);
    }
    for (std::string_view rest = group->example; !rest.empty();) {
      out.append("  ").append(take_until(rest, '\n')).append("\n");
    }
  }
  if (truncated_ > 0) {
    out += fmt::format("{} had more errors than were counted; {}\n", counted(truncated_, "document"),
                       truncation_advice);
  }
  return out;
}

std::string Summary::as_json(const std::vector<const Group*>& groups, const Totals& totals) const {
  json::Writer out;
  out.open('{').name("documents").number(totals.all());
  for (std::size_t i = 0; i < status_count; ++i) {
    out.name(to_string(static_cast<Status>(i))).number(totals.count(static_cast<Status>(i)));
  }
  out.name("truncated").number(truncated_).name("groups").open('[');
  for (const Group* group : groups) {
    out.open('{').member("outcome", to_string(group->status));
    if (group->status == Status::invalid) {
      out.member("keyword", group->keyword).member("absoluteKeywordLocation", group->location);
    }
    out.name("errors").number(group->errors).name("documents").number(group->documents);
    out.name("example")
        .literal(std::string_view(group->example).substr(0, group->example.size() - 1))
        .close('}');
  }
  return out.close(']').close('}').take() + "\n";
}

}  // namespace assay::cli
