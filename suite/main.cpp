// The command line of assay-suite.
#include <iostream>

#include <CLI/CLI.hpp>

#include "assay/assay.h"
#include "assay/regex.h"
#include "differential/fuzz.h"
#include "differential/proofs.h"
#include "differential/replay.h"
#include "driver/bowtie_server.h"
#include "driver/league.h"
#include "driver/run_command.h"
#include "kit/display.h"

namespace assay::suite {
namespace {

constexpr int usage_or_input_error = 2;

CLI::Option* add_repeatable(CLI::App* command, const char* name, std::vector<std::string>& values,
                            const std::string& help) {
  return command->add_option(name, values, help + "; may be repeated")->allow_extra_args(false);
}

void add_dialects(CLI::App* command, std::vector<std::string>& dialects) {
  add_repeatable(command, "--dialect", dialects, "Only this dialect: 3, 4, 6, 7, 2019-09, 2020-12 or v1");
}

void add_timeout(CLI::App* command, double& seconds) {
  command->add_option("--timeout", seconds, "Seconds that an implementation may take for a case")
      ->check(CLI::Range(0.001, 86'400.0))
      ->capture_default_str();
}

void add_known_failures(CLI::App* command, KnownFailureFiles& files) {
  command->add_option("--known-failures", files.read, "Accept the failures that this file lists")
      ->type_name("FILE");
  command
      ->add_option("--write-known-failures", files.write, "Accept every failure, and list them in this file")
      ->type_name("FILE");
}

// Each of the rest defines a subcommand, which leaves its exit status in `status`.

void add_run(CLI::App& app, int& status) {
  auto request = std::make_shared<RunRequest>();
  CLI::App* run = app.add_subcommand("run", "Run the official suite, or any tests in its format");
  run->add_option("folder", request->folder, "A folder or file of tests; by default the official suite");
  add_dialects(run, request->dialects);
  add_repeatable(run, "--group", request->groups, "Only this group")
      ->check(CLI::IsMember({"required", "optional", "format", "proposals", "annotations", "output"}));
  run->add_option("--filter", request->filter,
                  "Only tests whose file, case or description contains this text");
  add_repeatable(run, "--ref", request->refs, "A file or folder of schemas that the tests refer to");
  add_repeatable(run, "--regex", request->regex_backends, "Run assay on this regex backend");
  add_repeatable(run, "--regex-library", request->regex_libraries,
                 "Load a regex backend from this shared library")
      ->type_name("FILE");
  add_repeatable(run, "--implementation", request->implementations,
                 "Run this command, which speaks Bowtie's protocol, instead of assay");
  run->add_flag("--with-assay", request->with_assay, "Run assay beside those implementations");
  add_timeout(run, request->timeout_seconds);
  add_known_failures(run, request->known_failures);
  run->add_option("-o,--output", request->output, "The form of the report")
      ->check(CLI::IsMember({"text", "json", "junit", "markdown"}))
      ->capture_default_str();
  run->callback([request, &status] { status = run_command(*request, std::cout, std::cerr); });
}

void add_league(CLI::App& app) {
  auto request = std::make_shared<RunRequest>();
  CLI::App* league =
      app.add_subcommand("league", "Compare validators on the suite, by dialect and by keyword");
  league->add_option("folder", request->folder, "A copy of the official suite, if it is not found by itself");
  add_dialects(league, request->dialects);
  add_repeatable(league, "--implementation", request->implementations,
                 "Add this command to the adapters that come with assay");
  add_timeout(league, request->timeout_seconds);
  league->add_option("-o,--output", request->output, "The form of the tables")
      ->check(CLI::IsMember({"text", "json", "markdown"}))
      ->capture_default_str();
  league->callback([request] { league_command(*request, std::cout, std::cerr); });
}

void add_bowtie(CLI::App& app) {
  auto formats = std::make_shared<std::string>();
  CLI::App* bowtie = app.add_subcommand("bowtie", "Speak Bowtie's protocol on standard input and output");
  bowtie->add_option("--formats", *formats, "annotate, assert or ajv; by default the dialect decides")
      ->envname("ASSAY_FORMATS");
  const CLI::Option* v1 =
      bowtie->add_flag("--v1")->description("Also offer the dialect v1, which Bowtie itself does not know");
  bowtie->callback([formats, v1] {
    serve_bowtie(std::cin, std::cout,
                 {formats->empty() ? std::nullopt : std::optional(parse_formats(*formats)), v1->count() > 0});
  });
}

void add_fuzz(CLI::App& app, int& status) {
  auto request = std::make_shared<FuzzRequest>();
  CLI::App* fuzz = app.add_subcommand("fuzz", "Look for disagreements on generated cases, and shrink them");
  fuzz->add_option("--seed", request->seed, "The same seed gives the same cases everywhere")
      ->capture_default_str();
  auto* seconds = fuzz->add_option("--seconds", request->seconds, "Stop after this time");
  seconds->check(CLI::PositiveNumber)->capture_default_str();
  fuzz->add_option("--pairs", request->pairs, "Stop after this many pairs of schema and document")
      ->check(CLI::PositiveNumber)
      ->excludes(seconds);
  fuzz->add_option("--findings", request->findings, "Stop after this many new causes of disagreement")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  add_dialects(fuzz, request->dialects);
  add_repeatable(fuzz, "--exclude-keyword", request->excluded_keywords,
                 "Leave this keyword out of the schemas");
  fuzz->add_option("--implementation", request->implementation,
                   "Also ask this command, which speaks Bowtie's protocol");
  add_timeout(fuzz, request->timeout_seconds);
  add_known_failures(fuzz, request->known_failures);
  fuzz->add_option("--corpus", request->corpus,
                   "Mutate the documents of NAME/schema.json and NAME/instances.jsonl in this folder")
      ->check(CLI::ExistingDirectory)
      ->excludes("--dialect");
  fuzz->add_option("--schema", request->schema, "Generate documents for the schema in this JSON file")
      ->check(CLI::ExistingFile)
      ->excludes("--corpus");
  fuzz->callback([request, &status] { status = fuzz_command(*request, std::cout, std::cerr); });
}

void add_proofs(CLI::App& app, int& status) {
  auto request = std::make_shared<ProofsRequest>();
  CLI::App* proofs = app.add_subcommand("proofs", "Try assay compat on changed schemas");
  proofs->add_option("--seed", request->seed, "The same seed gives the same changes")->capture_default_str();
  proofs->add_option("--pairs", request->pairs, "Hold this many pairs of generated schemas against documents")
      ->capture_default_str();
  auto* corpus = proofs->add_option("--corpus", request->corpus,
                                    "Count the answers for changes to each NAME/schema.json in this folder");
  corpus->check(CLI::ExistingDirectory)->excludes("--pairs");
  proofs->add_option("--changes", request->changes, "Of each kind, to each of those")
      ->capture_default_str()
      ->needs(corpus);
  proofs->callback([request, &status] { status = proofs_command(*request, std::cout, std::cerr); });
}

void add_diff_and_record(CLI::App& app, int& status) {
  auto request = std::make_shared<ReplayRequest>();
  CLI::App* diff = app.add_subcommand("diff", "Compare assay with another validator's recorded answers");
  CLI::App* record = app.add_subcommand("record", "Record those answers");
  for (CLI::App* command : {diff, record}) {
    command->add_option("--recordings", request->recordings,
                        "Their folder; by default ajv's, which come with assay");
    add_dialects(command, request->dialects);
  }
  diff->get_option("--recordings")->check(CLI::ExistingDirectory);
  diff->add_flag("--list", request->list, "List each test that a known divergence covers");
  add_known_failures(diff, request->known_failures);
  diff->callback([request, &status] { status = diff_command(*request, std::cout); });

  auto command = std::make_shared<std::string>();
  record->add_option("--implementation", *command, "The command, which speaks Bowtie's protocol")->required();
  record->add_flag(
      "--compact", request->compact,
      "Use the generated cases that come with assay, and store neither those nor the official suite's");
  record->callback([request, command] { record_command(*request, *command, std::cout); });
}

}  // namespace
}  // namespace assay::suite

int main(int argc, char** argv) {
  using namespace assay::suite;
  CLI::App app("Tests assay and other JSON Schema validators.", "assay-suite");
  app.set_version_flag("--version", std::string(assay::version()));
  app.footer("Exit status: 0 all passed, 1 a test failed, 2 wrong usage, unreadable tests or no tests.");
  app.require_subcommand(1);
  int status = 0;
  add_run(app, status);
  add_league(app);
  add_bowtie(app);
  add_fuzz(app, status);
  add_proofs(app, status);
  add_diff_and_record(app, status);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : usage_or_input_error;
  } catch (const std::exception& error) {
    std::cerr << "assay-suite: " << assay::printable(error.what()) << '\n';
    return usage_or_input_error;
  }
  return status;
}
