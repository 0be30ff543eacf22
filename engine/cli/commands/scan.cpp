// `assay scan`: finds each file's schema and validates it. scan/survey.h does the finding.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>

#include "cli/command.h"
#include "cli/inputs/batches.h"
#include "cli/inputs/checker.h"
#include "cli/inputs/paths.h"
#include "cli/outputs/console.h"
#include "cli/outputs/output.h"
#include "cli/scan/survey.h"
#include "cli/workers.h"
#include "kit/display.h"

namespace assay::cli {
namespace {

struct ScanCounts {
  std::atomic<std::size_t> results = 0;
  std::atomic<std::size_t> files_without_schema = 0;
  std::atomic<std::size_t> documents_without_schema = 0;  // in files of which others had one
};

// What one file is told about a schema that cannot be used: the first of its problems.
Result blame_schema(std::string_view file, std::string_view schema, const Result& problems) {
  const Finding& first = problems.findings.front();
  std::string message = fmt::format("its schema {} cannot be used: ", schema);
  if (first.location.position.line > 0) {
    append_location(message, first.location);
    message += ": ";
  }
  message += first.error.message;
  if (problems.findings.size() > 1)
    message += fmt::format(" (and {})", counted(problems.findings.size() - 1, "more problem"));
  return Refusal(Status::unusable, message).result(file);
}

LoadedSchema accept_all(const Limits& limits) {
  Options options;
  options.limits = limits;
  return {compile("true", options)};
}

// Checks the files that one thread takes.
class FileScanner {
 public:
  FileScanner(Survey& survey, const SurveyOptions& options, const OutputOptions& output_options,
              Output& output, ScanCounts& counts)
      : survey_(survey), options_(options), output_options_(output_options), part_(output), counts_(counts) {}

  void scan(std::size_t index) {
    const SurveyedFile& file = survey_.files()[index];
    part_.start(index);
    if (file.choices) scan_file(file, *file.choices);
    if (file.refusal) add(file.refusal->result(file.path));
    part_.finish();
  }

 private:
  void add(const Result& result) {
    ++counts_.results;
    part_.add(result);
  }

  void scan_file(const SurveyedFile& file, const FileChoices& choices) {
    if (std::ranges::all_of(choices.all(),
                            [](const Choice& choice) { return choice.kind == Choice::Kind::none; })) {
      ++counts_.files_without_schema;
      return;
    }
    // The file is read only if some document in it can be given a verdict.
    usable_.clear();
    std::set<const SurveyedSchema*> seen;
    is_partly_unknown_ = false;
    has_unusable_schema_ = false;
    for (const Choice& choice : choices.all()) {
      is_partly_unknown_ = is_partly_unknown_ || choice.kind == Choice::Kind::unreadable;
      if (choice.schema.empty()) continue;
      const SurveyedSchema& schema = survey_.schema_of(file, choice);
      if (const std::optional<Result> verdict = verdict_without_reading(file, choice, schema)) {
        has_unusable_schema_ = has_unusable_schema_ || !schema.loaded;
        if (seen.insert(&schema).second) add(*verdict);
      } else {
        usable_.emplace_back(&choice, &schema);
      }
    }
    if (!usable_.empty() || is_partly_unknown_) scan_documents(file, choices);
  }

  std::optional<Result> verdict_without_reading(const SurveyedFile& file, const Choice& choice,
                                                const SurveyedSchema& schema) const {
    if (choice.kind == Choice::Kind::preflight) return schema.result;
    // A catalog's choice may be a wrong guess, and users cannot mend the schema that it names.
    const bool is_users = choice.source == Choice::Source::config || choice.source == Choice::Source::file;
    if (!schema.loaded) {
      return blame_schema(file.path,
                          is_users ? schema.shown : fmt::format("{} ({})", schema.shown, choice.why),
                          schema.result);
    }
    if (!is_users || options_.allow_empty_schema || schema.is_meta_schema ||
        !schema.loaded->schema.checks_nothing()) {
      return std::nullopt;
    }
    const Refusal refusal =
        refuse_empty_schema(schema.shown, schema.loaded->schema, "name a file that is a schema");
    return blame_schema(file.path, schema.shown, refusal.result(schema.shown));
  }

  void scan_documents(const SurveyedFile& file, const FileChoices& choices) {
    InputFormat format = choices.format();
    const bool allows_comments = usable_.empty() || usable_[0].second->loaded->allows_comments;
    if (format == InputFormat::json && allows_comments && !choices.has_fixed_format())
      format = InputFormat::jsonc;
    const auto visit = [&](Document document) {
      document.format_option = ".assay.yaml's format:";
      const Choice choice = choices.choose(document);
      if (choice.kind == Choice::Kind::none) ++counts_.documents_without_schema;
      // Validation says where the text is malformed, whatever the schema.
      if (choice.kind == Choice::Kind::unreadable) add(hide_secrets(checker_for(any_).check(document)));
      const auto usable =
          std::ranges::find_if(usable_, [&](const auto& one) { return *one.first == choice; });
      if (usable != usable_.end()) check(file, document, *usable->second);
    };
    read_documents(file.path, format, options_.schemas, visit,
                   [&](const Result& refused) { add(hide_secrets(refused)); });
  }

  void check(const SurveyedFile& file, const Document& document, const SurveyedSchema& schema) {
    const Result result = checker_for(*schema.loaded).check(document);
    add(result.status == Status::valid && schema.is_meta_schema ? survey_.preflight(file) : result);
  }

  // Without a malformed document's schema, there is no telling whether it holds secrets.
  Result hide_secrets(Result refused) {
    if (is_partly_unknown_ || has_unusable_schema_) return without_source(std::move(refused));
    for (const auto& [choice, schema] : usable_) refused = checker_for(*schema->loaded).refuse(refused);
    return refused;
  }

  Checker& checker_for(const LoadedSchema& schema) {
    return checkers_.try_emplace(&schema, schema, options_.schemas, output_options_).first->second;
  }

  Survey& survey_;
  const SurveyOptions& options_;
  const OutputOptions& output_options_;
  Output::Part part_;
  ScanCounts& counts_;
  LoadedSchema any_ = accept_all(options_.schemas.library.limits);
  std::map<const LoadedSchema*, Checker> checkers_;

  // Of the file in hand.
  std::vector<std::pair<const Choice*, const SurveyedSchema*>> usable_;
  bool is_partly_unknown_ = false;  // a document in it is too broken to tell its schema
  bool has_unusable_schema_ = false;
};

std::string describe_choice(const Survey& survey, const std::string& path, const Choice& choice) {
  return fmt::format("{}: {}{} ({})", path, choice.kind == Choice::Kind::preflight ? "a schema under " : "",
                     choice.schema.empty() ? "no schema" : survey.show(choice), choice.why);
}

std::string choice_as_json(const Survey& survey, const std::string& path, const Choice& choice) {
  std::string line;
  append_json_string(line += R"({"file":)", path);
  line += R"(,"schema":)";
  if (choice.schema.empty()) {
    line += "null";
  } else {
    append_json_string(line, survey.show(choice));
  }
  append_json_string(line += R"(,"why":)", choice.why);
  return line + "}";
}

class Scan : public Command {
 public:
  explicit Scan(CommandLine& line) : line_(line) {
    line.flag("--list", list_, "Shows which schema each file gets and why, and checks nothing");
    line.flag("--fetch", options_.fetch, "First downloads what is missing, as `assay fetch` does");
    line.flag("--config-schema", config_schema_, "Prints the schema of .assay.yaml");
    add_output_options(line, output_, Subject::documents);
    add_survey_options(line, options_);
    line.examples({"assay scan --fetch", "assay scan --list", "assay scan deploy --output github",
                   "assay scan --catalog catalog.json --ref https://example.com/schemas/=schemas"});
  }

  int run() override {
    if (config_schema_) {
      write_output(config_schema());
      return 0;
    }
    if (options_.update && !options_.fetch) throw std::invalid_argument("--update needs --fetch");
    if (list_ && output_.style != Style::text && output_.style != Style::json)
      throw std::invalid_argument("--list is written as text or json, and in no other --output");
    Survey survey(options_, apply_config(line_, options_));
    if (!list_ || options_.fetch) {
      const std::string fetched = survey.load_schemas();
      if (options_.fetch && !output_.quiet) complain(fetched);
    }
    return list_ ? list(survey) : check(survey);
  }

 private:
  int list(const Survey& survey) const {
    int status = 0;
    std::string text;
    for (const SurveyedFile& file : survey.files()) {
      if (file.refusal) {
        print_to_error(file.refusal->result(file.path));
        status = exit_status(Status::unreadable);
      }
      if (!file.choices) continue;
      for (const Choice& choice : file.choices->all()) {
        text += output_.style == Style::json ? choice_as_json(survey, file.path, choice)
                                             : printable(describe_choice(survey, file.path, choice));
        text += '\n';
      }
    }
    write_output(text);
    return status;
  }

  int check(Survey& survey) const {
    name_what_is_left_out(survey);
    Output output(output_, Subject::documents);
    ScanCounts counts;
    share_work(options_.jobs, survey.files().size(), [&]() -> Task {
      const auto scanner = std::make_shared<FileScanner>(survey, options_, output_, output, counts);
      return [scanner](std::size_t index) { scanner->scan(index); };
    });
    const int status = output.finish();

    const std::string rest = describe_the_rest(survey, counts);
    if (counts.results == 0) {
      complain("nothing was checked: " + (rest.empty() ? "found no JSON, YAML or TOML file" : rest));
      return exit_status(Status::unreadable);
    }
    if (rest.empty() || output_.quiet) return status;
    const bool has_summary = output_.style == Style::text || output_.style == Style::github;
    has_summary ? write_output(rest + "\n") : complain(rest);
    return status;
  }

  static std::string describe_the_rest(const Survey& survey, const ScanCounts& counts) {
    std::vector<std::string> parts;
    if (counts.files_without_schema > 0) parts.push_back(counted(counts.files_without_schema, "file"));
    if (counts.documents_without_schema > 0)
      parts.push_back(counted(counts.documents_without_schema, "other document"));
    if (parts.empty()) return {};
    return fmt::format("{} had no schema (see --list){}", fmt::join(parts, " and "),
                       survey.lacks_catalog() ? "; `assay fetch` gets a catalog for well-known files" : "");
  }

  void name_what_is_left_out(const Survey& survey) const {
    for (const SurveyedFile& file : survey.files()) {
      if (!file.choices) continue;
      for (const Choice& choice : file.choices->all()) {
        if (choice.is_surprise) complain(describe_choice(survey, file.path, choice));
      }
    }
    for (const std::string& path : options_.paths) {
      if (std::error_code error; !std::filesystem::is_directory(path, error)) continue;
      const std::string start = real_path(path) / "";
      const auto is_taken = [&](const SurveyedFile& file) {
        return (file.choices || file.refusal) && file.absolute.starts_with(start);
      };
      // A folder that is the only path is covered by "nothing was checked".
      if (options_.paths.size() > 1 && std::ranges::none_of(survey.files(), is_taken))
        complain(path + ": found no JSON, YAML or TOML file in this folder that is not ignored or excluded");
    }
    std::set<std::string> formats;
    for (const auto& [uri, schema] : survey.schemas()) {
      formats.insert(schema.unchecked_formats.begin(), schema.unchecked_formats.end());
    }
    note_unchecked_formats(std::vector(formats.begin(), formats.end()), options_.schemas, output_);
  }

  CommandLine line_;
  bool list_ = false;
  bool config_schema_ = false;
  OutputOptions output_;
  SurveyOptions options_;
};

}  // namespace

extern const CommandEntry scan_command{"scan", "Finds each file's schema and validates it",
                                       make_command<Scan>};

}  // namespace assay::cli
