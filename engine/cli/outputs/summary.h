// --summary: errors grouped by their place in the schema, commonest first, with the earliest of each group.
//
// There is a group for each keyword of the schema that failed, for the malformed documents, for the undecided
// ones, and for each file that could not be read to its end. So more rows take no more memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "assay/report.h"
#include "cli/options.h"
#include "cli/outputs/printer.h"
#include "cli/result.h"

namespace assay::cli {

// Throws std::invalid_argument if a summary is asked for in a form that has none.
void check_summary_style(const OutputOptions& options);

// Threads may share it. They give it the number of their `Output::Part`, by which it knows the earliest.
class Summary {
 public:
  // The printer must outlive it.
  Summary(Style style, const Printer& printer) : style_(style), printer_(printer) {}

  void add(const Result& result, std::size_t part);
  // Adds an invalid document only if none of its errors is needed as an example.
  bool add_if_known(const Report& report, std::size_t part);

  std::string text(const Totals& totals) const;

 private:
  struct Group {
    Status status = Status::invalid;
    std::string keyword;
    std::string location;  // in the schema
    std::uint64_t errors = 0;
    std::uint64_t documents = 0;
    std::uint64_t last_document = 0;
    std::string example;  // as it is printed
    std::size_t example_part = SIZE_MAX;
    std::uint64_t example_order = 0;  // within that part
  };

  const std::string& key_of(const Error& error);
  void count(Group& group);
  std::string as_json(const std::vector<const Group*>& groups, const Totals& totals) const;

  Style style_;
  const Printer& printer_;

  std::mutex mutex_;
  std::unordered_map<std::string, Group> groups_;
  std::string key_;            // scratch
  std::vector<Group*> known_;  // scratch
  std::uint64_t documents_ = 0;
  std::uint64_t examples_ = 0;
  std::uint64_t truncated_ = 0;  // documents that had more errors than were found
};

}  // namespace assay::cli
