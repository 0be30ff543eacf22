// `assay lint`: the library's findings, placed in the files that users wrote.
#include "assay/lint.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "cli/command.h"
#include "cli/inputs/schema_files.h"
#include "cli/options.h"
#include "cli/outputs/console.h"
#include "cli/outputs/output.h"
#include "cli/workers.h"

namespace assay::cli {
namespace {

class Lint : public Command {
 public:
  explicit Lint(CommandLine& line) {
    line.arguments("SCHEMA", schemas_, "JSON or YAML files, or folders");
    line.repeated("--disable", "RULE[,RULE]", disabled_, "Switches rules off; repeatable");
    line.flag("--list-rules", list_rules_, "Prints the name and the meaning of each rule");
    add_output_options(line, output_, Subject::lint);
    add_jobs_option(line, jobs_);
    add_schema_options(line, options_);
    line.examples({"assay lint schemas", "assay lint order.json --disable unused-definition,invalid-example",
                   "assay lint schemas --output sarif > lint.sarif"});
  }

  int run() override {
    if (list_rules_) {
      for (const LintRule& rule : lint_rules())
        write_output(fmt::format("{:<21}{}\n", rule.name, rule.summary));
      return 0;
    }
    if (schemas_.empty()) throw std::invalid_argument("name a schema, or a folder of them");
    read_disabled();
    SchemaFiles files(options_);
    return report_each_schema(schemas_, jobs_, output_, Subject::lint,
                              [&](const std::string& path) { return lint_file(files, path); });
  }

 private:
  void read_disabled() {
    for (std::string_view names : disabled_) {
      for (std::size_t comma = 0; comma != std::string_view::npos; names.remove_prefix(comma + 1)) {
        comma = names.find(',');
        lint_options_.disabled.emplace_back(names.substr(0, comma));
      }
    }
    lint("{}", {}, lint_options_);  // a name that is no rule's is wrong usage, before any result is printed
  }

  Result lint_file(SchemaFiles& files, const std::string& path) const {
    LintReport report;
    std::vector<Finding> findings;
    Result result = files.use(path, [&](const OpenSchema& schema) {
      report = lint(schema.document().json, schema.options(), lint_options_);
      for (const LintFinding& found : report.findings) findings.push_back(place(found, schema.document()));
    });
    if (result.status != Status::valid) return result;
    if (!findings.empty()) result.status = Status::invalid;
    if (!report.message.empty()) {
      result.status = Status::undecided;
      findings.emplace_back(Finding{{result.file}, {}}).error.message =
          report.message + limit_advice(report.limit);
    }
    result.findings = std::move(findings);
    result.truncated = report.truncated;
    return result;
  }

  Finding place(const LintFinding& found, const Document& schema) const {
    const LintRule& rule = *std::ranges::find(lint_rules(), found.rule, &LintRule::name);
    Finding finding{schema.location_of_json(found.position), {}, rule.name, rule.summary};
    finding.error.instanceLocation = found.pointer;
    finding.error.keyword = found.keyword;
    finding.error.message = found.message;
    // The other forms have a field for it.
    if (output_.style == Style::text || output_.style == Style::junit)
      finding.error.message += fmt::format(" [{}]", rule.name);
    return finding;
  }

  std::vector<std::string> schemas_;
  std::vector<std::string> disabled_;  // as given
  bool list_rules_ = false;
  unsigned jobs_ = 1;
  LintOptions lint_options_;
  OutputOptions output_;
  SchemaOptions options_;
};

}  // namespace

extern const CommandEntry lint_command{"lint", "Finds what is legal in schemas and almost surely not meant",
                                       make_command<Lint>};

}  // namespace assay::cli
