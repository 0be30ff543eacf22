// `assay generate`: documents for a schema, as JSON Lines.
#include <optional>
#include <utility>

#include "authoring/generator.h"
#include "cli/command.h"
#include "cli/inputs/checker.h"
#include "cli/inputs/schema_files.h"
#include "cli/options.h"
#include "cli/outputs/console.h"
#include "cli/outputs/output.h"
#include "support/budget.h"

namespace assay::cli {
namespace {

class Generate : public Command {
 public:
  explicit Generate(CommandLine& line) {
    add_schema_argument(line, schema_);
    line.count(
        "-n,--count", [this](std::uint64_t count) { count_ = count; }, "How many documents; 10 by default");
    line.count(
        "--seed", [this](std::uint64_t seed) { how_.seed = seed; },
        "The same seed gives the same documents; 1 by default");
    line.flag("--invalid", invalid_, "Makes near misses, each of which breaks one assertion");
    line.flag("--allow-empty-schema", allow_empty_schema_, "Accepts a schema that can reject nothing");
    add_schema_options(line, options_);
    line.examples({"assay generate order.json --count 1000 > orders.jsonl",
                   "assay generate 'api.json#/$defs/Order' --invalid --seed 7"});
  }

  int run() override {
    SchemaFiles files(options_);
    int status = 0;
    const Result result = files.use(schema_, [&](const OpenSchema& schema) {
      try {
        status = generate(schema);
      } catch (const LimitReached& limit) {
        status = give_up(schema, {{schema.options().name, ""}, "", std::string(limit.limit)});
      }
    });
    return result.status == Status::valid ? status : reject_schema({}, result);
  }

 private:
  int generate(const OpenSchema& file) const {
    const Schema schema = file.load().schema;
    const std::string_view name = file.document().file;
    if (!allow_empty_schema_ && schema.checks_nothing())
      return reject_schema({},
                           refuse_empty_schema(name, schema, "the argument must be a schema").result(name));
    authoring::Generator generator(schema, how_);
    std::string lines;
    for (std::uint64_t made = 0; made < count_; ++made) {
      const std::optional<authoring::Tree> document = invalid_ ? generator.near_miss() : generator.valid();
      if (!document) return give_up(file, generator.obstacle());
      lines.append(document->to_json()).append("\n");
      if (lines.size() > 16'384) write_output(std::exchange(lines, {}));
    }
    write_output(lines);
    return 0;
  }

  int give_up(const OpenSchema& schema, const authoring::Obstacle& obstacle) const {
    Finding finding{schema.locate(obstacle.place.document, obstacle.place.pointer), {}};
    finding.error.instanceLocation = obstacle.pointer;
    std::string& message = finding.error.message;
    message = invalid_ ? "found no document that breaks just one assertion"
                       : "found no value that passes this schema";
    if (!obstacle.limit.empty()) message += " within the limits" + limit_advice(obstacle.limit);
    print_to_error({.file = schema.document().file, .status = Status::undecided, .findings = {finding}});
    return exit_status(Status::undecided);
  }

  std::string schema_;
  std::uint64_t count_ = 10;
  bool invalid_ = false;
  bool allow_empty_schema_ = false;
  authoring::GenerateOptions how_;
  SchemaOptions options_;
};

}  // namespace

extern const CommandEntry generate_command{
    "generate", "Prints documents that a schema accepts, or near misses", make_command<Generate>};

}  // namespace assay::cli
