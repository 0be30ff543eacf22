#include "cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "assay/assay.h"
#include "assay/json.h"
#include "assay/regex.h"
#include "kit/files.h"

namespace assay::regex_bench {
namespace {

namespace fs = std::filesystem;

// Calls `visit` on each line that is not blank, and adds the line's place to what it throws.
template <class Visit>
void for_each_line(const std::string& name, const std::string& text, Visit visit) {
  std::istringstream lines(text);
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    try {
      // A line that is blank but for a byte-order mark is blank.
      if (line.find_first_not_of(" \t\r\xEF\xBB\xBF") != std::string::npos) visit(line);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("{}:{}: {}", name, number, error.what()));
    }
  }
}

Case parse_case(Value line) {
  const auto pattern = line.find("pattern");
  if (!pattern || pattern->type() != Type::string) {
    throw std::runtime_error(R"(the line has no string "pattern"; to read documents, give --schema)");
  }
  Case result{std::string(pattern->string()), !line.find("error")};
  for (const bool matches : {true, false}) {
    const auto subjects = line.find(matches ? "match" : "miss");
    if (!subjects) continue;
    constexpr const char* shape = R"("match" and "miss" must be arrays of strings)";
    if (subjects->type() != Type::array) throw std::runtime_error(shape);
    for (const Value subject : subjects->items()) {
      if (subject.type() != Type::string) throw std::runtime_error(shape);
      result.subjects.push_back({std::string(subject.string()), matches});
    }
  }
  return result;
}

Cases parse_cases(const std::string& name, const std::string& text) {
  Cases cases;
  for_each_line(name, text,
                [&](const std::string& line) { cases.push_back(parse_case(json::Document(line).root())); });
  return cases;
}

using Recording = std::map<std::string, std::set<std::string>>;

// Notes each string, and leaves the answer to `ecma`. For one thread only.
class RecordingBackend : public RegexBackend {
 public:
  explicit RecordingBackend(Recording& recording) : recording_(recording) {}
  std::string_view name() const override { return "recording"; }
  std::unique_ptr<RegexMatcher> compile(const RegexTree& pattern) const override {
    return std::make_unique<Matcher>(recording_[pattern.source],
                                     find_regex_backend("ecma")->compile(pattern));
  }

 private:
  class Matcher : public RegexMatcher {
   public:
    Matcher(std::set<std::string>& met, std::unique_ptr<RegexMatcher> ecma)
        : met_(met), ecma_(std::move(ecma)) {}
    bool matches(std::string_view subject, RegexBudget& budget) const override {
      met_.emplace(subject);
      return ecma_->matches(subject, budget);
    }

   private:
    std::set<std::string>& met_;
    std::unique_ptr<RegexMatcher> ecma_;
  };

  Recording& recording_;
};

bool is_json_lines(const fs::path& file) {
  return has_extension(file, ".jsonl") || has_extension(file, ".ndjson");
}

void validate_file(Validator& validator, const fs::path& file) {
  const std::string text = read_file(file);
  const auto validate = [&](const std::string& document) {
    const Outcome outcome = validator.check(document);
    if (outcome == Outcome::malformed) throw json::Malformed(validator.explain(document).message);
    if (outcome == Outcome::undecided) {
      fmt::print(stderr, "assay-regex: {}: a limit stopped a document, so some strings may be missing\n",
                 file.string());
    }
  };
  if (is_json_lines(file)) return for_each_line(file.string(), text, validate);
  try {
    validate(text);
  } catch (const json::Malformed& error) {
    throw std::runtime_error(fmt::format("{} is not JSON: {}", file.string(), error.what()));
  }
}

void validate_path(Validator& validator, const fs::path& path) {
  if (!is_directory(path)) return validate_file(validator, path);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    if (entry.is_regular_file() && (has_extension(entry, ".json") || is_json_lines(entry)))
      validate_file(validator, entry);
  }
}

}  // namespace

Cases read_cases(const fs::path& file) { return parse_cases(file.string(), read_file(file)); }

Cases bundled_cases() {
  return parse_cases("the bundled patterns",
#include "bundled_patterns.inc"
  );
}

Cases collect_cases(const fs::path& schema, const std::vector<fs::path>& documents, Options options) {
  Recording recording;
  options.name = schema.filename().string();
  options.regex = "recording";
  options.regex_backends.push_back(std::make_shared<RecordingBackend>(recording));
  Validator validator(compile(read_file(schema), options));
  for (auto& [pattern, met] : recording) met.clear();  // the schema's own property names, met while compiling
  for (const fs::path& path : documents) validate_path(validator, path);

  Cases cases;
  for (const auto& [pattern, met] : recording) {
    cases.push_back({pattern});
    for (const std::string& text : met) cases.back().subjects.push_back({text, std::nullopt});
  }
  return cases;
}

}  // namespace assay::regex_bench
