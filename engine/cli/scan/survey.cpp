#include "cli/scan/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <stdexcept>
#include <unordered_set>
#include <utility>

#include "assay/json.h"
#include "cli/outputs/console.h"
#include "cli/scan/repository.h"
#include "cli/workers.h"
#include "support/uri.h"

namespace assay::cli {
namespace {

constexpr std::string_view default_catalog = "https://www.schemastore.org/api/json/catalog.json";

// Downloads mostly wait, so more of them than there are cores run at once.
constexpr unsigned fetching_jobs = 8;

bool is_folder(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error);
}

// `assay scan ../other` is about that project. Any other run is about the one that it is in.
Path start_folder(const SurveyOptions& options) {
  return real_path(options.paths.size() == 1 && is_folder(options.paths[0]) ? options.paths[0] : ".");
}

bool has_vocabulary(std::string_view schema) {
  return schema.find("\"$vocabulary\"") != schema.npos &&  // which spares most schemas a parse
         json::Document(schema, SIZE_MAX).root().find("$vocabulary");
}

}  // namespace

void add_survey_options(CommandLine& line, SurveyOptions& options) {
  line.arguments("PATH", options.paths, "Files and folders; the working directory by default");
  line.text("--config", "FILE", options.config, "In place of the project's .assay.yaml");
  line.repeated("--catalog", "FILE|URL", options.catalogs, "In place of SchemaStore's catalog; repeatable");
  line.repeated("--exclude", "PATTERN", options.excluded, "Leaves out files or folders; repeatable");
  line.flag("--no-ignore", options.no_ignore, "Also takes the files that git ignores");
  line.flag("--update", options.update, "Downloads everything again, and accepts what has changed");
  line.flag("--allow-empty-schema", options.allow_empty_schema, "Accepts a schema that can reject nothing");
  add_jobs_option(line, options.jobs);
  add_schema_options(line, options.schemas);
}

Config apply_config(CommandLine& line, const SurveyOptions& options,
                    std::span<const std::string_view> lacked) {
  const Path usual = project_folder(start_folder(options)) / config_name;
  if (options.config.empty() && !path_exists(usual)) return {};
  const std::string path = options.config.empty() ? short_path(usual) : options.config;
  Config config = read_config(path);
  std::erase_if(config.options,
                [&](const auto& option) { return std::ranges::count(lacked, option.first) > 0; });
  line.apply_defaults(config.options, path);
  return config;
}

Survey::Survey(const SurveyOptions& options, Config config)
    : options_(options),
      config_(std::move(config)),
      project_(project_folder(start_folder(options))),
      schema_files_(options.schemas, project_) {
  References& references = schema_files_.references();
  references.allow(project_);
  for (const std::string& path : options.paths) {
    references.allow(is_folder(path) ? real_path(path) : named_path(path).parent_path());
  }
  // git lists the files while the catalogs are read.
  std::future<std::vector<SurveyedFile>> listing = std::async([this] { return list_files(); });
  options.fetch ? start_fetching() : schema_files_.cache().read_lock();
  read_catalogs();
  files_ = listing.get();
  choose_schemas();
}

// Only the configuration and the catalogs allow hosts, and never a file that is being checked.
void Survey::start_fetching() {
  for (const ConfigRule& rule : config_.rules) downloader_.allow_host_of(rule.schema);
  for (const std::string& host : config_.hosts) downloader_.allow_host_of("https://" + host);
  schema_files_.cache().start_fetching([this](const std::string& url) { return downloader_.get(url); },
                                       options_.update);
}

void Survey::read_catalog(const std::string& uri, bool is_default) {
  downloader_.allow_host_of(uri);
  const std::optional<Path> path = is_file_uri(uri) ? file_uri_to_path(uri) : schema_files_.cache().find(uri);
  if (!path) {
    if (!is_default) throw std::runtime_error("it has not been fetched; run `assay fetch`");
    lacks_catalog_ = true;
    return;
  }
  std::string text = File(*path).read_all(UINT32_MAX);
  decode_utf16(text);
  const Catalog& catalog = catalogs_.emplace_back(text, uri);
  if (!options_.fetch) return;
  for (const std::string& url : catalog.all_urls()) downloader_.allow_host_of(url);
}

void Survey::read_catalogs() {
  std::vector<std::string> uris = options_.catalogs;
  for (std::string& uri : uris)
    uri = is_url(uri) || is_file_uri(uri) ? normalize_uri(uri) : file_uri(named_path(uri));
  const bool is_default = uris.empty() && !config_.catalogs;
  if (uris.empty()) uris = config_.catalogs.value_or(std::vector{std::string(default_catalog)});
  for (const std::string& uri : uris) {
    try {
      read_catalog(uri, is_default);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("the catalog {} cannot be used: {}", show_uri(uri), error.what()) +
                               (is_default ? " (`catalog: []` in .assay.yaml does without it)" : ""));
    }
  }
}

std::vector<SurveyedFile> Survey::list_files() const {
  std::vector<SurveyedFile> files;
  if (options_.paths.empty()) add_input(".", files);
  for (const std::string& path : options_.paths) add_input(path, files);
  // Some CI systems keep a cache only if it is within the project.
  const std::string cache = cache_folder().empty() ? Path() : real_path(cache_folder()) / "";
  std::unordered_set<std::string> seen{config_.path, project_ / config_name};
  std::erase_if(files, [&](const SurveyedFile& file) {
    return !seen.insert(file.absolute).second || (!cache.empty() && file.absolute.starts_with(cache));
  });
  return files;
}

void Survey::add_input(const std::string& path, std::vector<SurveyedFile>& files) const {
  if (path == standard_input) throw std::invalid_argument("standard input has no name to choose a schema by");
  const Path folder = is_folder(path) ? real_path(path) : named_path(path).parent_path();
  Globs excluded;
  for (const std::string& pattern : options_.excluded) {
    excluded.add_below(real_path("."), pattern);
    excluded.add_below(folder, pattern);
  }
  const auto is_excluded = [&](const std::string& absolute) {
    if (excluded.all().empty() && config_.excluded.all().empty()) return false;
    const PathNames names = split_path(absolute);
    return excluded.match(names) != nullptr || config_.excluded.match(names) != nullptr;
  };
  const auto cannot_read = [](const std::string& why) {
    return Refusal(Status::unreadable, "cannot read it: " + why);
  };

  if (!is_folder(path)) {
    SurveyedFile file{{path, named_path(path), true}};
    if (is_excluded(file.absolute)) return complain(path + ": left out, since it is excluded");
    if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
      file.refusal = cannot_read(error ? error.message() : "it is not a regular file");
    }
    return files.push_back(std::move(file));
  }
  const std::string absolute_start = folder / "";
  std::string shown_start = Path(path) / "";
  if (shown_start.starts_with("./")) shown_start.erase(0, shown_start.find_first_not_of('/', 1));
  for (const FolderEntry& entry : list_repository(folder, options_.no_ignore)) {
    SurveyedFile file{{shown_start + entry.name, absolute_start + entry.name, false, entry.is_link}};
    if (is_excluded(file.absolute)) continue;
    if (file.path.empty() || file.path == standard_input) file.path.insert(0, "./");
    if (!entry.failure.empty()) file.refusal = cannot_read(entry.failure);
    files.push_back(std::move(file));
  }
}

void Survey::choose_schemas() {
  References& references = schema_files_.references();
  // A folder that nothing marks as a project's top may be any part of one, such as .github/workflows.
  const bool is_top = path_exists(project_ / ".git") || path_exists(project_ / config_name);
  const ChoiceContext context{config_, catalogs_, options_.schemas, references, is_top ? project_ / "" : "/"};
  share_work(options_.jobs, files_.size(), [&]() -> Task {
    return [&](std::size_t index) {
      if (!files_[index].refusal) files_[index].choices.emplace(files_[index], context);
    };
  });
  std::erase_if(files_, [](const SurveyedFile& file) { return file.choices && file.choices->all().empty(); });

  for (const SurveyedFile& file : files_) {
    if (file.choices && !file.choices->id().empty() && !file.is_link) {
      references.add_own_schema(file.choices->id(), file.absolute);
    }
  }
  for (const SurveyedFile& file : files_) {
    if (!file.choices) continue;
    for (const Choice& choice : file.choices->all()) {
      const bool is_preflight = choice.kind == Choice::Kind::preflight;
      if (!is_preflight && choice.kind != Choice::Kind::schema) continue;
      SurveyedSchema& schema = schemas_[key_of(file, choice)];
      if (is_preflight || schema.shown.empty()) schema.shown = is_preflight ? file.path : show(choice);
      schema.is_used = schema.is_used || !is_preflight;
      if (is_preflight || choice.source == Choice::Source::config ||
          choice.source == Choice::Source::local_catalog) {
        schema.is_confined = false;
      }
    }
  }
}

// A file may name one of the project's own schemas by its `$id`. What the configuration or a catalog names is
// never taken from there, or a file under review could stand in for it.
std::string Survey::uri_of(const Choice& choice) const {
  if (choice.source != Choice::Source::file || choice.kind != Choice::Kind::schema) return choice.schema;
  const std::string id(split_fragment(choice.schema).document);
  const std::span<const Path> own = schema_files_.references().own_schemas(id);
  return own.size() == 1 ? file_uri(own[0]) + choice.schema.substr(id.size()) : choice.schema;
}

std::string Survey::key_of(const SurveyedFile& file, const Choice& choice) const {
  return choice.kind == Choice::Kind::preflight ? file_uri(file.absolute) : uri_of(choice);
}

const SurveyedSchema& Survey::schema_of(const SurveyedFile& file, const Choice& choice) const {
  return schemas_.at(key_of(file, choice));
}

std::string Survey::show(const Choice& choice) const { return show_uri(uri_of(choice)); }

std::string Survey::load_schemas() {
  std::vector<std::pair<const std::string, SurveyedSchema>*> wanted;
  wanted.reserve(schemas_.size());
  for (auto& entry : schemas_) wanted.push_back(&entry);
  share_work(std::max(options_.jobs, options_.fetch ? fetching_jobs : 1), wanted.size(), [&]() -> Task {
    return [&](std::size_t index) { load(wanted[index]->first, wanted[index]->second); };
  });
  if (!options_.fetch) return {};
  const auto is_valid = [](const auto* entry) { return entry->second.result.status == Status::valid; };
  const bool saw_all = options_.paths.size() <= 1 && start_folder(options_) == project_ &&
                       std::ranges::all_of(options_.paths, is_folder) && options_.excluded.empty() &&
                       std::ranges::all_of(wanted, is_valid);
  return schema_files_.cache().finish_fetching(options_.update && saw_all);
}

void Survey::load(const std::string& uri, SurveyedSchema& schema) {
  const auto work = [&schema](const OpenSchema& open) {
    try {
      LoadedSchema loaded = open.load();
      if (!schema.is_used) return;
      schema.unchecked_formats = loaded.schema.unchecked_formats();
      schema.loaded = std::move(loaded);
      schema.is_meta_schema = has_vocabulary(open.document().json);
    } catch (const UnusableSchema& unusable) {
      const auto is_missing = [](const Problem& problem) { return is_url(problem.missing_document); };
      schema.lacks_document = std::ranges::any_of(unusable.problems(), is_missing);
      throw;
    }
  };
  const bool is_plain_path = is_file_uri(uri) && !schema.is_confined;
  schema.result =
      is_plain_path ? schema_files_.use(schema.shown, work) : schema_files_.use_uri(uri, schema.shown, work);
  if (is_url(uri) && schema.result.status == Status::unreadable) schema.lacks_document = true;
}

Result Survey::preflight(const SurveyedFile& file) {
  return schema_files_.use(file.path, [](const OpenSchema& open) { open.load(); });
}

}  // namespace assay::cli
