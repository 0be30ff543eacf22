#include "cli/result.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "report/messages.h"

namespace assay::cli {

std::string_view to_string(Status status) {
  constexpr std::array<std::string_view, status_count> names = {"valid",      "invalid",  "malformed",
                                                                "unreadable", "unusable", "undecided"};
  return names[static_cast<std::size_t>(status)];
}

int exit_status(Status status) {
  constexpr std::array<int, status_count> codes = {0, 1, 2, 2, 3, 4};
  return codes[static_cast<std::size_t>(status)];
}

std::string limit_flag(std::string_view limit) {
  std::string flag = fmt::format("--max-{}", limit);
  std::replace(flag.begin(), flag.end(), '_', '-');
  return flag;
}

std::string limit_advice(std::string_view limit) {
  return limit.empty() ? "" : fmt::format(" ({})", limit_flag(limit));
}

Refusal Refusal::past_limit(const std::string& what, std::string_view limit, Position position) {
  return {Status::undecided, fmt::format("{}; raise it with {}", what, limit_flag(limit)), position};
}

Refusal Refusal::too_large(std::uint64_t limit, Position position) {
  return past_limit(fmt::format("it is larger than the limit of {} bytes", limit), "document-size", position);
}

Result Refusal::result(std::string_view file, std::string_view text) const {
  Finding finding{{file, text, position}, {}};
  finding.error.message = what();
  return {
      .file = file, .line = std::max<std::size_t>(position.line, 1), .status = status, .findings = {finding}};
}

Result without_source(Result result) {
  result.hides_source = true;
  if (result.status != Status::malformed) return result;
  for (Finding& finding : result.findings) report::hide_quotations(finding.error.message);
  return result;
}

void Totals::add(const Totals& other) {
  for (std::size_t i = 0; i < status_count; ++i) counts_[i] += other.counts_[i];
}

std::uint64_t Totals::all() const {
  return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
}

Status Totals::worst() const {
  std::size_t worst = status_count - 1;
  while (worst > 0 && counts_[worst] == 0) --worst;
  return static_cast<Status>(worst);
}

}  // namespace assay::cli
