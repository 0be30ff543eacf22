#include "driver/known_failures.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "kit/display.h"
#include "kit/files.h"

namespace assay::suite {
namespace {

constexpr std::string_view known_failures_version = "version 1";

// Editors trim lines and change their ends, which must not change what a line names.
std::string as_line(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of(" \t"), name.size()));
  return printable(name.substr(0, name.find_last_not_of(" \t\r") + 1));
}

}  // namespace

KnownFailures::KnownFailures(KnownFailureFiles files) : files_(std::move(files)) {
  if (files_.read.empty()) return;
  std::string version;
  for (const std::string& text : read_lines(files_.read)) {
    std::string line = as_line(text);
    if (line.starts_with('#')) continue;
    if (version.empty()) {
      version = std::move(line);
    } else {
      listed_.insert(std::move(line));
    }
  }
  if (version == known_failures_version) return;
  const std::string why = version.starts_with("version ")
                              ? fmt::format("it has {}; this program reads version 1", clip(version))
                              : "a list of known failures is UTF-8 text that starts with \"version 1\"";
  throw std::runtime_error(fmt::format("{}: {}", files_.read.string(), why));
}

bool KnownFailures::fails(std::string_view name) {
  const std::string& line = *failing_.insert(as_line(name)).first;
  return !files_.write.empty() || listed_.contains(line);
}

void KnownFailures::passes(std::string_view name) {
  if (listed_.empty()) return;
  if (std::string line = as_line(name); listed_.contains(line)) passing_.insert(std::move(line));
}

std::string KnownFailures::finish() const {
  if (files_.write.empty()) {
    std::string notes;
    for (const std::string& line : passing_) notes += fmt::format("passes now: {}\n", line);
    if (notes.empty()) return notes;
    return notes + fmt::format("Take these out of {}, so that they fail the run if they come back.\n",
                               printable(files_.read.string()));
  }
  // A listed failure that this run did not reach stays.
  std::set<std::string> lines = failing_;
  for (const std::string& line : listed_) {
    if (!passing_.contains(line)) lines.insert(line);
  }
  std::string text =
      fmt::format("# Known failures, from assay-suite --write-known-failures.\n{}\n", known_failures_version);
  for (const std::string& line : lines) text.append(line).append("\n");
  write_file(files_.write, text);
  return fmt::format("Wrote {} known failures to {}.\n", lines.size(), printable(files_.write.string()));
}

}  // namespace assay::suite
