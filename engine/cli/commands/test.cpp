// `assay test`: holds documents to what is expected of them, and tells what they leave untested.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <span>
#include <stdexcept>

#include "assay/json.h"
#include "cases/runner.h"
#include "cli/command.h"
#include "cli/inputs/batches.h"
#include "cli/inputs/checker.h"
#include "cli/inputs/paths.h"
#include "cli/inputs/schema_files.h"
#include "cli/options.h"
#include "cli/outputs/console.h"
#include "cli/outputs/coverage.h"
#include "cli/outputs/output.h"
#include "kit/files.h"

namespace assay::cli {
namespace {

struct TestOptions {
  std::vector<std::string> arguments;  // SCHEMA, if there is one, and then files of cases
  std::vector<std::string> valid, invalid;
  std::optional<InputFormat> input_format;
  bool shows_gaps = false;
  std::string lcov_file;
  std::string least_coverage;
  bool allow_empty_schema = false;
  SchemaOptions schemas;
  OutputOptions output;

  bool measures_coverage() const { return shows_gaps || !lcov_file.empty() || !least_coverage.empty(); }
};

// The cases of one file.
struct CaseFile {
  std::string path;
  std::vector<suite::Case> cases;
};

Finding unmet_expectation(Location location, std::string message) {
  Finding finding{location, {}, "expectation", "A document does not have the outcome that its test expects."};
  finding.error.message = std::move(message);
  return finding;
}

// Runs the tests, one after another, and keeps their coverage.
class Tester {
 public:
  Tester(const TestOptions& options, SchemaFiles& files) : options_(options), files_(files) {}

  // SCHEMA, for the documents and for the cases that have no schema of their own. Throws UnusableSchema.
  void test_against(const OpenSchema& schema, LoadedSchema loaded) {
    if (options_.measures_coverage()) meter_.emplace(loaded.schema);
    schema_ = &schema;
    loaded_ = std::move(loaded);
  }

  void run_documents(const std::vector<std::string>& paths, Status expected) {
    if (paths.empty()) return;
    OutputOptions no_reasons;
    no_reasons.quiet = true;
    Checker with_reasons(*loaded_, options_.schemas, options_.output);
    Checker without_reasons(*loaded_, options_.schemas, no_reasons);
    std::size_t count = 0;
    const auto visit = [&](const Document& document) {
      Result result = without_reasons.check(document);
      if (result.status != expected) result = with_reasons.check(document);
      result.ordinal = count++;
      if (result.status > Status::invalid) return part_.add(result);
      result = judge(std::move(result), expected);
      if (meter_) record(*meter_, document.json, written_bytes(*loaded_, document), result);
      part_.add(result);
    };
    const InputOptions input{.format = options_.input_format, .allows_comments = loaded_->allows_comments};
    const FileFilter filter{
        [&](const std::string& path) { return input.format || format_of(path); },
        "found no document: no file in this folder has the extension of JSON, YAML or TOML"};
    for (const std::string& path : paths) {
      for (const ListedFile& file : list_files(path, filter)) {
        count = 0;
        if (file.refusal) {
          part_.add(file.refusal->result(file.path));
          continue;
        }
        read_documents(file.path, input.format_for(file.path), options_.schemas, visit,
                       [&](const Result& refused) { part_.add(with_reasons.refuse(refused)); });
      }
    }
  }

  void run_cases(const CaseFile& file) {
    // Opened as a schema is, so that its cases can refer to the files beside it.
    const Result opened = files_.use(file.path, [&](const OpenSchema& open) {
      std::vector<std::string> pointers;
      for (const suite::Case& each : file.cases) {
        for (std::size_t i = 0; i < each.tests.size(); ++i)
          pointers.push_back(fmt::format("{}/tests/{}", each.pointer, i));
      }
      const std::vector<Place> places = open.document().locate(pointers);
      // Cases can share a line, so one that has secrets hides the text of all.
      const bool hides =
          options_.output.explain.hide_values ||
          std::ranges::any_of(file.cases, [&](const auto& each) { return may_have_secrets(each, open); });
      std::size_t first = 0;
      for (const suite::Case& each : file.cases) {
        run_case(each, open, std::span(places).subspan(first, each.tests.size()), hides);
        first += each.tests.size();
      }
    });
    if (opened.status != Status::valid) part_.add(opened);
  }

  // Prints the summary, and gives the exit status of the tests.
  int finish() {
    if (meter_) coverage_.add(*meter_, *schema_);
    part_.finish();
    return output_.finish();
  }

  const CoverageMap& coverage() const { return coverage_; }

 private:
  // From a document's verdict to its test's.
  static Result judge(Result result, Status expected) {
    if (result.status != expected) {
      // With no column there is no excerpt, which could show a secret of a valid document.
      const Location start{result.file, {}, {.line = result.line}};
      result.findings.insert(result.findings.begin(),
                             unmet_expectation(start, fmt::format("expected {}, got {}", to_string(expected),
                                                                  to_string(result.status))));
    }
    result.status = result.status == expected ? Status::valid : Status::invalid;
    return result;
  }

  // Coverage tries every branch, so it can reach a limit that the verdict did not.
  static void record(Meter& meter, std::string_view document, std::size_t written, Result& result) {
    try {
      meter.record(document, written);
    } catch (const LimitReached& limit) {
      const Refusal refusal(
          Status::undecided,
          fmt::format("its coverage is not whole: {}{}", limit.what(), limit_advice(limit.limit)),
          {.line = result.line});
      result.status = refusal.status;
      result.findings.insert(result.findings.begin(), refusal.result(result.file).findings[0]);
    }
  }

  // A case with a schema of its own has the options that `assay-suite run` gives it, and then those of the
  // command line.
  Options options_of(const suite::Case& each, const OpenSchema& file) const {
    Options options = each.schema.empty() ? schema_->options() : file.options();
    Options own = suite::options_for(each);
    options.registry.merge(own.registry);
    if (!options.formats) options.formats = own.formats;
    if (each.schema.empty()) return options;
    if (find_dialect(options.dialect)) options.dialect = own.dialect;
    options.assert_formats_up_to_draft7 = own.assert_formats_up_to_draft7;
    options.property_dependencies = options.property_dependencies || own.property_dependencies;
    // These tests spell out locations, which a name would be the base of.
    if (each.group == suite::Group::annotations || each.group == suite::Group::output) options.name.clear();
    return options;
  }

  bool may_have_secrets(const suite::Case& each, const OpenSchema& file) const {
    if (each.schema.empty()) return loaded_->schema.has_secrets();
    try {
      return compile(each.schema, options_of(each, file)).has_secrets();
    } catch (const UnusableSchema&) {
      return true;
    }
  }

  // A test of annotations or of a format has its data for a description.
  static std::string title_of(const suite::Case& each, std::size_t index, bool hides_source) {
    const suite::Test& test = each.tests[index];
    const bool shows_data = each.group == suite::Group::annotations || test.description == test.data;
    if (shows_data && hides_source) return fmt::format("{}: test {}", each.description, index + 1);
    return fmt::format("{}: {}", each.description, test.description);
  }

  void run_case(suite::Case each, const OpenSchema& file, std::span<const Place> places, bool hides_source) {
    const Options options = options_of(each, file);
    const bool has_own_schema = !each.schema.empty();
    if (!has_own_schema) each.schema = schema_->document().json;
    const std::vector<suite::Result> verdicts = suite::run_case(each, options);
    const auto has_passed = [](const suite::Result& verdict) {
      return verdict.status == suite::Status::passed;
    };

    // Only for coverage, and to say why a test has failed.
    std::optional<Schema> schema;
    std::optional<Meter> meter;
    try {
      if (options_.measures_coverage() || !std::ranges::all_of(verdicts, has_passed))
        schema = compile(each.schema, options);
      if (options_.measures_coverage()) meter.emplace(*schema);
    } catch (const UnusableSchema& unusable) {
      Result result =
          describe_unusable(each, has_own_schema ? file : *schema_, options, unusable, has_own_schema);
      result.hides_source = hides_source;
      return part_.add(result);
    }
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      const suite::Test& test = each.tests[i];
      const Location location = file.document().location(places[i].value);
      Result result{
          .file = location.file, .line = location.position.line, .ordinal = location.position.offset};
      result.title = title_of(each, i, hides_source);
      result.hides_source = hides_source;
      if (!has_passed(verdicts[i])) describe_failure(test, verdicts[i], *schema, location, result);
      if (meter && result.status <= Status::invalid) record(*meter, test.data, SIZE_MAX, result);
      part_.add(result);
    }
    if (meter)
      coverage_.add(*meter, has_own_schema ? file : *schema_, has_own_schema ? each.pointer + "/schema" : "");
  }

  void describe_failure(const suite::Test& test, const suite::Result& verdict, const Schema& schema,
                        Location location, Result& result) const {
    const Report report = schema.explain(test.data, options_.output.explain);
    std::string fault = suite::find_verdict_fault(test, report.outcome);
    if (fault.empty()) {
      const bool quotes_values = !test.outputs.empty() && options_.output.explain.hide_values;
      fault = quotes_values ? "its output does not satisfy the test" : verdict.message;
    } else if (!report.errors.empty()) {
      const Error& error = report.errors.front();
      fault += fmt::format(": {}{}{}", error.instanceLocation, error.instanceLocation.empty() ? "" : ": ",
                           error.message);
    } else if (!report.message.empty()) {
      fault += fmt::format(": {}{}", report.message, limit_advice(report.limit));
    }
    result.status = report.outcome == Outcome::undecided ? Status::undecided : Status::invalid;
    result.findings = {unmet_expectation(location, fmt::format("{}: {}", result.title, fault))};
  }

  static Result describe_unusable(const suite::Case& each, const OpenSchema& file, const Options& options,
                                  const UnusableSchema& unusable, bool has_own_schema) {
    Result result{.file = file.document().file, .status = Status::unusable, .title = each.description};
    for (Problem problem : unusable.problems()) {
      if (has_own_schema && problem.document == options.name) {
        problem.document = file.options().name;
        problem.pointer.insert(0, each.pointer + "/schema");
        problem.position = locate(file.document().json, {problem.pointer})[0].name;
      }
      result.findings.push_back(file.place(problem));
    }
    result.line = std::max<std::size_t>(result.findings[0].location.position.line, 1);
    return result;
  }

  const TestOptions& options_;
  SchemaFiles& files_;
  Output output_{options_.output, Subject::tests};
  Output::Part part_{output_};
  CoverageMap coverage_;

  // Only if there is a SCHEMA.
  const OpenSchema* schema_ = nullptr;
  std::optional<LoadedSchema> loaded_;
  std::optional<Meter> meter_;
};

class Test : public Command {
 public:
  explicit Test(CommandLine& line) {
    line.arguments(
        "FILE", options_.arguments,
        "A schema, with #FRAGMENT for an entry point; then files or folders of cases in the official "
        "suite's format");
    line.require("FILE");
    line.several("--valid", "PATH", options_.valid, "Files or folders of documents that must be valid");
    line.several("--invalid", "PATH", options_.invalid, "Files or folders of documents that must be invalid");
    add_input_format_option(line, options_.input_format);
    line.flag("--coverage", options_.shows_gaps, "Shows the assertions and branches that no test exercises");
    line.text("--lcov", "FILE", options_.lcov_file, "Writes the coverage as LCOV; - is standard output");
    line.text("--min-coverage", "PERCENT", options_.least_coverage, "Exits 1 if the coverage is lower");
    add_output_options(line, options_.output, Subject::tests);
    line.flag("--allow-empty-schema", options_.allow_empty_schema,
              "Accepts a schema that can reject nothing");
    add_schema_options(line, options_.schemas);
    line.examples({"assay test order.json --valid tests/valid --invalid tests/invalid",
                   "assay test order.json order.cases.json --coverage --min-coverage 90",
                   "assay test tests --lcov lcov.info --output junit > results.xml"});
  }

  int run() override {
    read_threshold();
    spare_other_files();
    std::vector<std::string> words = options_.arguments;
    for (const auto* paths : {&options_.valid, &options_.invalid})
      words.insert(words.end(), paths->begin(), paths->end());
    if (std::ranges::count(words, standard_input) > 1)
      throw std::invalid_argument("standard input can be read only once");
    // Standard output cannot hold two forms.
    if (options_.lcov_file == "-") options_.output.quiet = true;

    SchemaFiles files(options_.schemas);
    const bool has_schema = names_schema(files);
    const std::vector<CaseFile> case_files = load_cases(has_schema);
    if (!has_schema) {
      Tester tester(options_, files);
      return run_all(tester, case_files);
    }
    int status = 0;
    const std::string& name = options_.arguments[0];
    const Result opened = files.use(name, [&](const OpenSchema& schema) {
      const LoadedSchema loaded = schema.load();
      if (!options_.allow_empty_schema && loaded.schema.checks_nothing()) {
        const Refusal refusal =
            refuse_empty_schema(name, loaded.schema, "the first argument must be the schema");
        status = reject_schema(options_.output, refusal.result(name));
        return;
      }
      note_unchecked_formats(loaded.schema.unchecked_formats(), options_.schemas, options_.output);
      Tester tester(options_, files);
      tester.test_against(schema, loaded);
      status = run_all(tester, case_files);
    });
    return opened.status == Status::valid ? status : reject_schema(options_.output, opened);
  }

 private:
  void read_threshold() {
    const std::string& text = options_.least_coverage;
    char* end = nullptr;
    threshold_ = std::strtod(text.c_str(), &end);
    const std::string_view rest = end;
    const bool is_number = end != text.c_str() && (rest.empty() || rest == "%");
    if (!text.empty() && !(is_number && threshold_ >= 0 && threshold_ <= 100))
      throw std::invalid_argument("--min-coverage takes a percentage from 0 to 100, not " + text);
  }

  // A slip such as `--lcov tests/*.json` must not cost a file.
  void spare_other_files() const {
    const std::string& path = options_.lcov_file;
    if (path == "-" || !is_regular(path)) return;
    const std::string old = read_file(path);
    if (!old.empty() && !old.starts_with("TN:") && !old.starts_with("SF:"))
      throw std::invalid_argument("--lcov would overwrite " + path + ", which is not an LCOV file");
  }

  // Whether the first argument is a schema, and not one of the files of cases.
  bool names_schema(SchemaFiles& files) const {
    if (!options_.valid.empty() || !options_.invalid.empty()) return true;
    const std::string& first = options_.arguments[0];
    if (std::error_code error; options_.arguments.size() == 1 || std::filesystem::is_directory(first, error))
      return false;
    bool holds_cases = false;
    files.use(first, [&](const OpenSchema& file) {
      const std::string_view text = file.document().json;
      if (!json::is_json(text)) {
        // A malformed schema is quoted, and the data of tests must not be.
        holds_cases = text.find(R"("tests")") != std::string_view::npos;
        return;
      }
      const json::Document document(text, options_.schemas.library.limits.document_depth);
      const Value root = document.root();
      holds_cases = root.type() == Type::array || root.find("tests") || root.find("suite");
    });
    return !holds_cases;
  }

  // All are read before any is run, so that a slip in one stops the run at once.
  std::vector<CaseFile> load_cases(bool has_schema) const {
    const Dialect dialect = find_dialect(options_.schemas.library.dialect).value_or(Dialect::draft2020_12);
    std::vector<CaseFile> case_files;
    for (const std::string& argument : std::span(options_.arguments).subspan(has_schema ? 1 : 0)) {
      suite::Suite loaded = suite::load_suite(argument, dialect, {}, has_schema);
      if (loaded.cases.empty()) {
        throw std::invalid_argument(
            argument +
            " holds no cases in the official suite's format; documents go after --valid and --invalid");
      }
      for (const std::string& file : loaded.ignored) complain(file + " holds no tests");
      const bool is_folder = std::filesystem::is_directory(argument);
      for (suite::Case& each : loaded.cases) {
        const std::string path =
            is_folder ? (std::filesystem::path(argument) / each.file).string() : argument;
        if (case_files.empty() || case_files.back().path != path) case_files.push_back({path, {}});
        case_files.back().cases.push_back(std::move(each));
      }
    }
    return case_files;
  }

  int run_all(Tester& tester, const std::vector<CaseFile>& case_files) const {
    tester.run_documents(options_.valid, Status::valid);
    tester.run_documents(options_.invalid, Status::invalid);
    for (const CaseFile& file : case_files) tester.run_cases(file);
    const int status = tester.finish();
    if (!options_.measures_coverage()) return status;

    const CoverageMap& coverage = tester.coverage();
    if (!options_.output.quiet) print_coverage(coverage);
    if (options_.lcov_file == "-") {
      write_output(coverage.to_lcov());
    } else if (!options_.lcov_file.empty()) {
      write_file(options_.lcov_file, coverage.to_lcov());
    }
    if (coverage.percent() >= threshold_) return status;
    complain(fmt::format("the coverage of {:.1f}% is below the {}% that --min-coverage asks for",
                         coverage.percent(), threshold_));
    return std::max(status, 1);
  }

  void print_coverage(const CoverageMap& coverage) const {
    if (options_.output.style == Style::json) return write_output(coverage.to_json());
    // The other forms for programs have no place for it.
    const bool is_text = options_.output.style == Style::text;
    std::string text;
    if (options_.shows_gaps) {
      const Result gaps{.file = {}, .status = Status::invalid, .findings = coverage.gaps()};
      text_printer(Subject::tests, wants_colour(is_text ? STDOUT_FILENO : STDERR_FILENO))->print(gaps, text);
    }
    (is_text ? write_output : write_error)(text + coverage.summary() + "\n");
  }

  TestOptions options_;
  double threshold_ = 0;
};

}  // namespace

extern const CommandEntry test_command{
    "test", "Holds documents to what is expected of them, and measures coverage", make_command<Test>};

}  // namespace assay::cli
