// `assay bundle`: a schema and all it refers to as one document.
#include "assay/assay.h"
#include "cli/command.h"
#include "cli/inputs/schema_files.h"
#include "cli/options.h"
#include "cli/outputs/console.h"
#include "cli/outputs/output.h"

namespace assay::cli {
namespace {

class Bundle : public Command {
 public:
  explicit Bundle(CommandLine& line) {
    add_schema_argument(line, schema_);
    line.flag("--local-refs", how_.local_refs, "Writes every reference as #/...");
    add_schema_options(line, options_);
    line.examples({"assay bundle order.json > order.bundle.json"});
  }

  int run() override {
    SchemaFiles files(options_);
    const Result result = files.use(schema_, [this](const OpenSchema& schema) {
      write_output(bundle(schema.document().json, schema.options(), how_));
    });
    return result.status == Status::valid ? 0 : reject_schema({}, result);
  }

 private:
  std::string schema_;
  BundleOptions how_;
  SchemaOptions options_;
};

}  // namespace

extern const CommandEntry bundle_command{"bundle", "Prints a schema and all it refers to as one",
                                         make_command<Bundle>};

}  // namespace assay::cli
