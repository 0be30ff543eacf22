// The failures that a project has accepted for now, in a text file that it keeps beside its code.
//
//   # Lines that start with "#" are comments.
//   version 1
//   draft7 | tests/draft7/ref.json | remote ref, containing refs itself | remote ref valid
//
// Each further line names one failure, in a way that the command chooses. The lines are sorted.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

namespace assay::suite {

// The options of that name; either may be empty.
struct KnownFailureFiles {
  std::filesystem::path read;
  std::filesystem::path write;

  bool any() const { return !read.empty() || !write.empty(); }
};

class KnownFailures {
 public:
  // Throws std::runtime_error, naming the file, if it cannot be read or is of a later version.
  explicit KnownFailures(KnownFailureFiles files);

  const std::set<std::string>& listed() const { return listed_; }

  // Says whether the failure is accepted: it is listed, or the list is being written.
  bool fails(std::string_view name);
  void passes(std::string_view name);

  // Writes the file if that was asked for. Returns lines for the user: what was written, or what passes now.
  std::string finish() const;

 private:
  KnownFailureFiles files_;
  std::set<std::string> listed_;
  std::set<std::string> failing_;
  std::set<std::string> passing_;  // of those that are listed
};

}  // namespace assay::suite
