#include "cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "assay/assay.h"
#include "assay/json.h"
#include "assay/regex.h"
#include "authoring/pattern_strings.h"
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

// Notes each string, and leaves the answer to "auto". For one thread only.
class RecordingBackend : public RegexBackend {
 public:
  explicit RecordingBackend(Recording& recording) : recording_(recording) {}
  std::string_view name() const override { return "recording"; }
  std::unique_ptr<RegexMatcher> compile(const RegexTree& pattern) const override {
    return std::make_unique<Matcher>(recording_[pattern.source], pattern.source);
  }

 private:
  class Matcher : public RegexMatcher {
   public:
    Matcher(std::set<std::string>& met, std::string_view pattern) : met_(met), regex_(pattern) {}
    bool matches(std::string_view subject, RegexBudget& /*budget*/) const override {
      met_.emplace(subject);
      const std::optional<bool> answer = regex_.matches(subject);
      if (!answer) RegexBudget::give_up();
      return *answer;
    }

   private:
    std::set<std::string>& met_;
    Regex regex_;
  };

  Recording& recording_;
};

bool is_json_lines(const fs::path& file) {
  return has_extension(file, ".jsonl") || has_extension(file, ".ndjson");
}

void read_documents(const fs::path& file, std::vector<std::string>& documents) {
  const std::string text = read_file(file);
  const auto add = [&](const std::string& document) {
    const json::Document checked(document);
    documents.push_back(document);
  };
  if (is_json_lines(file)) return for_each_line(file.string(), text, add);
  try {
    add(text);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{} is not JSON: {}", file.string(), error.what()));
  }
}

std::vector<fs::path> files_in(const fs::path& path) {
  if (!is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    if (entry.is_regular_file() && (has_extension(entry, ".json") || is_json_lines(entry))) {
      files.push_back(entry);
    }
  }
  if (files.empty()) throw std::runtime_error(fmt::format("{} holds no JSON files", path.string()));
  return files;
}

// `ecma` says what is right, or "auto" where `ecma` would backtrack for long.
void label(const std::string& pattern, std::vector<Subject>& subjects) {
  Options briefly;
  briefly.regex = "ecma";
  briefly.limits.work = 10;
  for (const Options& options : {briefly, Options()}) {
    const Regex regex(pattern, options);
    for (Subject& subject : subjects) {
      if (!subject.matches) subject.matches = regex.matches(subject.text);
    }
  }
}

}  // namespace

Cases read_cases(const fs::path& file) { return parse_cases(file.string(), read_file(file)); }

Cases bundled_cases() {
  return parse_cases("the bundled patterns",
#include "bundled_patterns.inc"
  );
}

Corpus read_corpus(const fs::path& schema, const std::vector<fs::path>& documents, Options options) {
  options.name = schema.filename().string();
  Corpus corpus{read_file(schema), std::move(options)};
  for (const fs::path& path : documents) {
    for (const fs::path& file : files_in(path)) {
      const std::size_t before = corpus.documents.size();
      read_documents(file, corpus.documents);
      if (corpus.documents.size() == before) throw std::runtime_error(file.string() + " holds no documents");
    }
  }
  return corpus;
}

Cases collect_cases(const Corpus& corpus) {
  Recording recording;
  Options options = corpus.options;
  options.regex = "recording";
  options.regex_backends.push_back(std::make_shared<RecordingBackend>(recording));
  Validator validator(compile(corpus.schema, options));
  for (auto& [pattern, met] : recording) met.clear();  // the schema's own property names, met while compiling
  std::size_t stopped = 0;
  for (const std::string& document : corpus.documents) {
    if (validator.check(document) == Outcome::undecided) ++stopped;
  }
  if (stopped > 0) {
    fmt::print(stderr, "assay-regex: a limit stopped {} of the documents, so strings may be missing\n",
               stopped);
  }

  Cases cases;
  for (const auto& [pattern, met] : recording) {
    cases.push_back({.pattern = pattern, .is_met = !met.empty()});
    for (const std::string& text : met) cases.back().subjects.push_back({text, std::nullopt});
  }
  return cases;
}

void complete_cases(Cases& cases, std::size_t count) {
  const bool has_strings =
      std::any_of(cases.begin(), cases.end(), [](const Case& test) { return !test.subjects.empty(); });
  for (Case& test : cases) {
    try {
      authoring::Random random(1);
      for (std::string& text : authoring::PatternStrings(test.pattern).probes(random, count)) {
        (has_strings ? test.generated : test.subjects).push_back({std::move(text), std::nullopt});
      }
      label(test.pattern, test.subjects);
      label(test.pattern, test.generated);
    } catch (const UnusablePattern&) {
      continue;  // the comparison says whether it should be
    }
  }
}

}  // namespace assay::regex_bench
