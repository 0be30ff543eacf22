// `assay fetch`: downloads the catalog and the schemas that a project's files need, and locks their hashes.
#include <array>
#include <string_view>

#include "cli/command.h"
#include "cli/outputs/console.h"
#include "cli/outputs/output.h"
#include "cli/scan/survey.h"
#include "kit/display.h"

namespace assay::cli {
namespace {

class Fetch : public Command {
 public:
  explicit Fetch(CommandLine& line) : line_(line) {
    add_survey_options(line, options_);
    line.examples({"assay fetch", "assay fetch --update"});
  }

  int run() override {
    options_.fetch = true;
    constexpr std::array<std::string_view, 4> lacked = {"--only-failures", "--output", "--all-errors",
                                                        "--hide-values"};
    Survey survey(options_, apply_config(line_, options_, lacked));
    const std::string done = survey.load_schemas();
    // What else is wrong with a schema is for the scan to say.
    Status worst = Status::valid;
    for (const SurveyedFile& file : survey.files()) {
      if (!file.refusal) continue;
      print_to_error(file.refusal->result(file.path));
      worst = Status::unreadable;
    }
    for (const auto& [uri, schema] : survey.schemas()) {
      if (!schema.lacks_document) continue;
      print_to_error(schema.result);
      worst = Status::unusable;
    }
    write_output(printable(done) + "\n");
    return exit_status(worst);
  }

 private:
  CommandLine line_;
  SurveyOptions options_;
};

}  // namespace

extern const CommandEntry fetch_command{"fetch", "Downloads the schemas that scan needs, and locks them",
                                        make_command<Fetch>};

}  // namespace assay::cli
