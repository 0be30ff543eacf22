#include "cases/cases.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "assay/json.h"
#include "cases/fields.h"
#include "kit/files.h"
#include "report/messages.h"
#include "support/text.h"

namespace assay::suite {
namespace {

namespace fs = std::filesystem;

// Sorted. Leaves out folders that hold no tests.
std::vector<fs::path> json_files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != end(entry); ++entry) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "remotes" || name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() && has_extension(entry->path(), ".json")) {
      files.push_back(entry->path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

// The suite's "remotes" are in the given folder, or beside the "tests" folder that holds it.
Registry load_remotes(const fs::path& path) {
  fs::path remotes = (is_directory(path) ? path : path.parent_path()) / "remotes";
  for (fs::path above = path; !is_directory(remotes); above = above.parent_path()) {
    if (!above.has_relative_path()) return {};
    if (above.filename() == "tests") remotes = above.parent_path() / "remotes";
  }
  Registry registry;
  for (const fs::path& file : json_files_below(remotes)) {
    registry.emplace("http://localhost:1234/" + file.lexically_relative(remotes).string(), read_file(file));
  }
  return registry;
}

void register_document(Case& test_case, std::string_view uri, Value document) {
  auto registry = std::make_shared<Registry>(test_case.registry ? *test_case.registry : Registry());
  registry->insert_or_assign(std::string(uri), document.to_json());
  test_case.registry = registry;
}

std::optional<Dialect> dialect_of_folder(const fs::path& name) {
  for (const Dialect dialect : all_dialects) {
    if (name == folder_name(dialect)) return dialect;
  }
  return std::nullopt;
}

// Says whether an annotation case is for a dialect. `ranges` reads like "6,<=2019"; 9999 is the next release.
bool is_compatible(std::string_view ranges, Dialect dialect) {
  constexpr int releases[] = {3, 4, 6, 7, 2019, 2020, 9999};
  const int release = releases[static_cast<int>(dialect)];
  while (!ranges.empty()) {
    std::string_view range = take_until(ranges, ',');
    const bool has_no_start = take(range, '<');
    const bool has_end = take(range, '=');
    const int bound = std::stoi(std::string(range));
    if ((!has_no_start && release < bound) || (has_end && release > bound)) return false;
  }
  return true;
}

Test read_test(Value entry) {
  Test test{string_or_empty(entry, "description"), member(entry, "data").to_json()};
  if (entry.find("output")) {
    for (const auto& [format, schema] : member(entry, "output", Type::object).members()) {
      test.outputs.push_back({std::string(format), schema.to_json()});
    }
  }
  if (test.outputs.empty() || entry.find("valid"))
    test.valid = member(entry, "valid", Type::boolean).boolean();
  return test;
}

Test read_annotation_test(Value entry) {
  const Value instance = member(entry, "instance");
  Test test{instance.to_json(60), instance.to_json()};
  for (const Value assertion : member(entry, "assertions", Type::array).items()) {
    test.assertions.push_back({string_member(assertion, "location"), string_member(assertion, "keyword"),
                               member(assertion, "expected", Type::object).to_json()});
  }
  if (test.assertions.empty()) throw std::runtime_error("a test has no assertions");
  return test;
}

// Turns one file into cases.
class FileReader {
 public:
  FileReader(const fs::path& path, Case defaults, bool schema_is_optional, Suite& suite)
      : path_(path), defaults_(std::move(defaults)), schema_is_optional_(schema_is_optional), suite_(suite) {
    read_path();
  }

  // What it throws quotes none of the file, since the data of a test may hold a secret.
  void read() {
    try {
      read_entries();
    } catch (const json::Malformed& malformed) {
      std::string message = malformed.what();
      report::hide_quotations(message);
      throw std::runtime_error(message);
    } catch (const BadMember& bad) {
      const std::string pointer = defaults_.pointer + test_pointer_;
      throw std::runtime_error(pointer.empty() ? bad.cause : bad.cause + " in " + pointer);
    }
  }

 private:
  void read_entries() {
    const json::Document document(read_file(path_));
    const Value root = document.root();
    // A case whose "tests" is misspelt must not pass unseen. One with "usable" is for the preflight.
    const auto is_case = [](Value entry) {
      return entry.find("tests") ||
             (entry.find("schema") && entry.find("description") && !entry.find("usable"));
    };
    std::size_t index = 0;
    if (root.find("suite")) {
      for (const Value entry : member(root, "suite", Type::array).items()) {
        defaults_.pointer = fmt::format("/suite/{}", index++);
        read_annotation_case(entry);
      }
    } else if (is_case(root)) {
      read_case(root);
    } else if (root.type() == Type::array) {
      bool has_tests = false;
      for (const Value entry : root.items()) has_tests = has_tests || is_case(entry) || entry.find("rfc");
      if (!has_tests) return suite_.ignored.push_back(defaults_.file);
      for (const Value entry : root.items()) {
        defaults_.pointer = fmt::format("/{}", index++);
        entry.find("rfc") ? read_format_row(entry) : read_case(entry);
      }
    }
  }

  // As in "tests/draft7/optional/format/date.json".
  void read_path() {
    Group group = Group::required;
    fs::path parent;
    for (const fs::path& name : path_) {
      // Folders called "v1" are common, and most have nothing to do with the dialect.
      const bool in_suite = parent == "tests" || parent == "output-tests" || name != "v1";
      if (const auto dialect = dialect_of_folder(name); dialect && in_suite) {
        folder_dialect_ = dialect;
        group = Group::required;
      }
      if (name == "optional") group = Group::optional;
      if (name == "proposals") group = Group::proposals;
      if (name == "format" || (name == "format.json" && parent == "optional")) group = Group::format;
      parent = name;
    }
    if (!folder_dialect_) return;
    defaults_.group = group;
    // The suite leaves it to the runner to switch these behaviours on.
    const fs::path optional_file = group == Group::optional ? path_.stem() : "";
    if (group == Group::format || optional_file == "content") defaults_.formats = Formats::assert;
    if (optional_file == "format-annotation") defaults_.formats = Formats::annotate;
  }

  Case start_case(Value entry) const {
    Case test_case = defaults_;
    test_case.description = string_or_empty(entry, "description");
    if (!schema_is_optional_ || entry.find("schema")) test_case.schema = member(entry, "schema").to_json();
    for (const std::string_view name : {"registry", "externalSchemas"}) {
      if (!entry.find(name)) continue;
      for (const auto& [uri, schema] : member(entry, name, Type::object).members()) {
        register_document(test_case, uri, schema);
      }
    }
    return test_case;
  }

  std::vector<Test> read_tests(Value entry, Test (*read_one)(Value)) {
    std::vector<Test> tests;
    for (const Value test : member(entry, "tests", Type::array).items()) {
      test_pointer_ = fmt::format("/tests/{}", tests.size());
      tests.push_back(read_one(test));
    }
    test_pointer_.clear();
    return tests;
  }

  void read_case(Value entry) {
    Case test_case = start_case(entry);
    const auto declared = find_dialect(string_or_empty(entry.find("schema").value_or(Value{}), "$schema"));
    test_case.dialect = folder_dialect_.value_or(declared.value_or(defaults_.dialect));
    if (entry.find("formats")) {
      test_case.formats = parse_formats(string_member(entry, "formats"));
      if (test_case.formats != Formats::annotate) test_case.group = Group::format;
    }
    test_case.tests = read_tests(entry, read_test);
    for (const Test& test : test_case.tests) {
      if (!test.outputs.empty()) test_case.group = Group::output;
    }
    if (test_case.tests.empty()) throw std::runtime_error(quote(test_case.description) + " has no tests");
    const fs::path output_schema = path_.parent_path().parent_path() / "output-schema.json";
    if (test_case.group == Group::output && exists(output_schema)) {
      const json::Document document(read_file(output_schema));
      register_document(test_case, string_member(document.root(), "$id"), document.root());
    }
    suite_.cases.push_back(std::move(test_case));
  }

  // One case for each dialect that it is compatible with.
  void read_annotation_case(Value entry) {
    Case test_case = start_case(entry);
    test_case.group = Group::annotations;
    test_case.tests = read_tests(entry, read_annotation_test);
    for (const Dialect dialect : all_dialects) {
      test_case.dialect = dialect;
      if (is_compatible(string_or_empty(entry, "compatibility"), dialect)) suite_.cases.push_back(test_case);
    }
  }

  // {"format", "data", "rfc", "ajv"}: one string, and its verdicts under `assert` and, if given, under `ajv`.
  void read_format_row(Value row) {
    const std::string format = string_member(row, "format");
    const std::string data = member(row, "data").to_json();
    for (const auto& [column, mode] : {std::pair{"rfc", Formats::assert}, {"ajv", Formats::ajv}}) {
      if (!row.find(column)) continue;
      Case test_case = defaults_;
      test_case.description = fmt::format("{} ({})", format, column);
      test_case.schema = json_object({{"format", quote(format)}});
      test_case.dialect = find_dialect(string_or_empty(row, "dialect")).value_or(Dialect::draft2020_12);
      test_case.group = Group::format;
      test_case.formats = mode;
      test_case.tests = {{data, data, member(row, column, Type::boolean).boolean()}};
      suite_.cases.push_back(std::move(test_case));
    }
  }

  fs::path path_;
  Case defaults_;
  std::string test_pointer_;  // from its case to the test that is being read
  std::optional<Dialect> folder_dialect_;
  bool schema_is_optional_;
  Suite& suite_;
};

}  // namespace

std::string folder_name(Dialect dialect) {
  return fmt::format("{}{}", dialect == Dialect::v1 ? "" : "draft", to_string(dialect));
}

std::vector<Dialect> chosen_dialects(const std::vector<std::string>& names) {
  if (names.empty()) return {std::begin(all_dialects), std::end(all_dialects)};
  std::vector<Dialect> dialects;
  for (const std::string& name : names) {
    const auto dialect = find_dialect(name.starts_with("draft") ? name.substr(5) : name);
    if (!dialect || std::ranges::count(all_dialects, *dialect) == 0) {
      throw std::invalid_argument(
          fmt::format("{} is not a dialect; they are 3, 4, 6, 7, 2019-09, 2020-12 and v1", quote(name)));
    }
    if (std::ranges::count(dialects, *dialect) == 0) dialects.push_back(*dialect);
  }
  return dialects;
}

std::string_view to_string(Group group) {
  constexpr std::string_view names[] = {"required",  "optional",    "format",
                                        "proposals", "annotations", "output"};
  return names[static_cast<int>(group)];
}

std::string_view to_string(Formats formats) {
  constexpr std::string_view names[] = {"annotate", "assert", "ajv"};
  return names[static_cast<int>(formats)];
}

Formats parse_formats(std::string_view name) {
  for (const Formats formats : {Formats::annotate, Formats::assert, Formats::ajv}) {
    if (name == to_string(formats)) return formats;
  }
  throw std::invalid_argument(fmt::format("formats must be annotate, assert or ajv, not {}", quote(name)));
}

Options options_for(const Case& test_case) {
  Options options;
  options.dialect = to_string(test_case.dialect);
  options.formats = test_case.formats;
  options.assert_formats_up_to_draft7 = false;  // a case that wants formats checked says so
  options.property_dependencies = test_case.group == Group::proposals;
  if (test_case.registry) options.registry = *test_case.registry;
  return options;
}

Registry load_schemas(const std::vector<std::string>& paths) {
  Registry schemas;
  for (const fs::path path : paths) {
    for (const fs::path& file : is_directory(path) ? json_files_below(path) : std::vector{path}) {
      const std::string name = file == path ? file.filename() : file.lexically_relative(path);
      if (!schemas.emplace(name, read_file(file)).second)
        throw std::runtime_error("--ref gives two files the name " + name);
    }
  }
  return schemas;
}

Suite load_suite(const fs::path& path, Dialect fallback, Registry schemas, bool schema_is_optional) {
  if (!exists(path)) throw std::runtime_error(fmt::format("{} does not exist", path.string()));
  const fs::path root = canonical(path);
  Case defaults;
  defaults.dialect = fallback;
  schemas.merge(load_remotes(root));
  if (!schemas.empty()) defaults.registry = std::make_shared<Registry>(std::move(schemas));
  Suite suite;
  for (const fs::path& file : is_directory(root) ? json_files_below(root) : std::vector{root}) {
    defaults.file = file == root ? file.filename() : file.lexically_relative(root);
    try {
      FileReader(file, defaults, schema_is_optional, suite).read();
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("{}: {}", file.string(), error.what()));
    }
  }
  return suite;
}

}  // namespace assay::suite
