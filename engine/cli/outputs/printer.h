// The forms that results are written in.
#pragma once

#include <memory>
#include <string>

#include "cli/options.h"
#include "cli/result.h"

namespace assay::cli {

// Turns results into text. All workers use it at once.
class Printer {
 public:
  virtual ~Printer() = default;

  virtual void print(const Result& result, std::string& out) const = 0;
  virtual bool shows_valid() const { return false; }
  virtual std::string footer(const Totals& /*totals*/) const { return {}; }

  // A form that is a single JSON or XML document is written only at the end: this gets the totals, and the
  // first bytes of the results, which it may change, and puts the document's start before them.
  virtual bool is_one_document() const { return false; }
  virtual void add_header(const Totals& /*totals*/, std::string& /*start*/) const {}
};

std::unique_ptr<Printer> make_printer(Style style, Subject subject);

std::unique_ptr<Printer> text_printer(Subject subject, bool colour);
std::unique_ptr<Printer> json_printer(Subject subject);
std::unique_ptr<Printer> sarif_printer();
std::unique_ptr<Printer> junit_printer();
std::unique_ptr<Printer> github_printer(Subject subject);

// "1 file" or "2 files".
std::string counted(std::uint64_t count, std::string_view noun);
// The status as it is called for that subject: a schema is "usable", and a test has "passed".
std::string_view status_name(Status status, Subject subject);
// "3 documents: 2 valid, 1 invalid".
std::string summary(const Totals& totals, Subject subject);
// Appends printable text: "file:line:column", as far as it is known.
void append_location(std::string& out, const Location& location);
// Appends printable text: the pointer, or the status if there is no verdict, and the message.
void append_description(std::string& out, Status status, const Finding& finding);
// That, and for the last finding whether more were left out.
std::string description(const Result& result, const Finding& finding);
// The finding's rule or keyword, or the status if there is no verdict.
std::string_view rule_of(const Result& result, const Finding& finding);
// Without "./", so that it matches the repository's own name for the file.
std::string repository_path(std::string_view file);

inline constexpr std::string_view truncation_advice = "see --max-errors and --max-report-size";

}  // namespace assay::cli
