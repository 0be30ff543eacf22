#include "differential/replay.h"

#include <algorithm>
#include <ostream>
#include <stdexcept>

#include <fmt/format.h>

#include "assay/json.h"
#include "cases/fields.h"
#include "differential/compare.h"
#include "differential/recording.h"
#include "driver/locations.h"
#include "generate/generate.h"
#include "kit/display.h"
#include "kit/files.h"
#include "kit/table.h"

namespace assay::suite {
namespace {

// The dialects that ajv has, and how many generated schemas are recorded for each.
const std::map<Dialect, std::uint64_t> recorded_schemas = {{Dialect::draft4, 250},
                                                           {Dialect::draft6, 250},
                                                           {Dialect::draft7, 400},
                                                           {Dialect::draft2019_09, 500},
                                                           {Dialect::draft2020_12, 1'100}};
constexpr std::size_t recorded_documents = 20;  // for each of them
constexpr std::size_t most_faults_shown = 20;

std::vector<Dialect> chosen_dialects(const ReplayRequest& request) {
  std::vector<Dialect> dialects;
  for (const auto& [dialect, schemas] : recorded_schemas) {
    if (request.dialect.empty() || find_dialect(request.dialect) == dialect) dialects.push_back(dialect);
  }
  if (dialects.empty()) throw std::invalid_argument("recordings are for drafts 4, 6, 7, 2019-09 and 2020-12");
  return dialects;
}

std::filesystem::path recording_path(const ReplayRequest& request, Dialect dialect) {
  const auto folder = request.recordings.empty() ? data_folder() / "recorded" : request.recordings;
  return folder / (folder_name(dialect) + ".json");
}

std::filesystem::path cases_beside(std::filesystem::path recording) {
  return recording.replace_extension(".cases.bz2");
}

// All that version 0.1.0 recorded but for the official suite.
std::vector<Case> released_cases(Dialect dialect) {
  return read_case_file(data_folder() / "recorded" / "released" / (folder_name(dialect) + ".cases.bz2"));
}

using CasesBySource = std::map<std::string, std::vector<Case>>;

// The cases that people wrote.
class WrittenCases {
 public:
  WrittenCases() {
    const std::optional<OfficialSuite> official = find_official_suite();
    if (official && official->pinned) all_["official"] = load_suite(official->folder / "tests").cases;
    all_["own"] = load_suite(own_cases_folder()).cases;
    for (const Divergence& divergence : ajv_divergences()) all_["examples"].push_back(example_of(divergence));
  }

  bool has_official_suite() const { return all_.contains("official"); }

  CasesBySource of(Dialect dialect) const {
    CasesBySource chosen;
    for (const auto& [source, cases] : all_) {
      for (const Case& each : cases) {
        if (each.dialect == dialect && each.group <= Group::format) chosen[source].push_back(each);
      }
    }
    return chosen;
  }

 private:
  CasesBySource all_;
};

std::vector<Case> generated_cases(Dialect dialect, bool released) {
  std::vector<Case> cases;
  if (released) {
    cases = released_cases(dialect);
    std::erase_if(cases, [](const Case& each) { return each.file != "generated"; });
    return cases;
  }
  for (std::uint64_t seed = 0; seed < recorded_schemas.at(dialect); ++seed) {
    cases.push_back(generated_case(seed, dialect, authoring::Reach::portable, recorded_documents));
  }
  return cases;
}

class Replay {
 public:
  Replay(const ReplayRequest& request, std::ostream& out) : request_(request), out_(out) {}

  int run() {
    const std::vector<Dialect> dialects = chosen_dialects(request_);
    for (const Dialect dialect : dialects) replay_dialect(dialect);
    write_row("all", "", total_);
    out_ << table::write(table_) << notes_;
    write_divergences();
    if (request_.list) out_ << '\n' << listing_;
    for (std::size_t i = 0; i < std::min(faults_.size(), most_faults_shown); ++i)
      out_ << '\n' << faults_[i] << '\n';
    if (faults_.size() > most_faults_shown)
      out_ << fmt::format("\nand {} more\n", faults_.size() - most_faults_shown);
    if (!faults_.empty()) return 1;
    out_ << fmt::format("\nOf {} verdicts recorded from {}, {} agree and {} differ for a known reason.\n",
                        total_.pairs, "ajv", total_.agreed, total_.known());
    return 0;
  }

 private:
  void replay_dialect(Dialect dialect) {
    const std::filesystem::path path = recording_path(request_, dialect);
    Recording recording;
    std::map<std::string, Case> known;  // by hash
    const auto learn = [&](std::vector<Case> cases) {
      for (Case& each : cases) known.try_emplace(hash_of(each), std::move(each));
    };
    // The written cases come first, since they have descriptions and expected results.
    for (auto& [source, cases] : written_.of(dialect)) learn(std::move(cases));
    try {
      recording = Recording::parse(read_file(path));
      if (recording.version > 1) learn(read_case_file(cases_beside(path)));
      learn(released_cases(dialect));
    } catch (const std::exception& error) {
      return needs_recording(path, error.what());
    }
    for (const auto& [source, answers] : recording.sources) {
      Counts counts;
      std::size_t lost = 0;
      for (const auto& [hash, testimonies] : answers) {
        const auto found = known.find(hash);
        if (found == known.end() || found->second.tests.size() != testimonies.size()) {
          ++lost;
        } else {
          replay_case(found->second, testimonies, counts);
        }
      }
      if (lost > 0 && source == "official" && !written_.has_official_suite()) {
        notes_ += fmt::format("{} {}: skipped: the pinned suite is not here\n", to_string(dialect), source);
        continue;
      }
      write_row(to_string(dialect), source, counts);
      if (lost > 0) needs_recording(path, fmt::format("{} {} cases cannot be found", lost, source));
    }
    note_unrecorded(recording, dialect);
  }

  void note_unrecorded(Recording& recording, Dialect dialect) {
    for (const auto& [source, cases] : written_.of(dialect)) {
      const auto is_new = [&answers = recording.sources[source]](const Case& each) {
        return !answers.contains(hash_of(each));
      };
      if (const auto count = std::ranges::count_if(cases, is_new); count > 0) {
        notes_ +=
            fmt::format("{} {}: {} cases are newer than the recording\n", to_string(dialect), source, count);
      }
    }
  }

  void replay_case(const Case& test_case, const std::vector<Testimony>& testimonies, Counts& counts) {
    const std::vector<Comparison> comparisons = compare(test_case, testimonies, ajv_divergences());
    for (std::size_t i = 0; i < comparisons.size(); ++i) {
      const Comparison& comparison = comparisons[i];
      counts.add(comparison);
      total_.add(comparison);
      if (comparison.kind == Comparison::Kind::agreement) continue;
      const std::string line =
          printable(fmt::format("{} {}: {}: {}: {}", to_string(test_case.dialect), test_case.file,
                                test_case.description, test_case.tests[i].description, comparison.detail));
      if (comparison.unexplained()) {
        faults_.push_back(fmt::format("unexplained: {}\n  schema: {}\n  data: {}", line,
                                      clip(test_case.schema, 2'000), clip(test_case.tests[i].data, 2'000)));
      } else {
        listing_.append(line).append("\n");
      }
    }
  }

  void needs_recording(const std::filesystem::path& path, std::string_view why) {
    faults_.insert(faults_.begin(),
                   printable(fmt::format("{}: {}; run scripts/record-ajv", path.string(), why)));
  }

  void write_row(std::string_view dialect, std::string_view source, const Counts& counts) {
    table_.rows.push_back({std::string(dialect), std::string(source), counts.pairs, counts.agreed,
                           counts.known(), counts.unexplained});
  }

  void write_divergences() {
    out_ << "\nknown divergences\n";
    for (const Divergence& divergence : ajv_divergences()) {
      const std::size_t count = total_.divergences[std::string(divergence.name)];
      if (count > 0) out_ << fmt::format("{:>7}  {}\n", count, divergence.name);
      const bool example_ran =
          request_.dialect.empty() || find_dialect(request_.dialect) == divergence.dialect;
      if (count == 0 && example_ran)
        faults_.push_back(fmt::format("the divergence {} matches nothing", divergence.name));
    }
  }

  const ReplayRequest& request_;
  std::ostream& out_;
  WrittenCases written_;
  table::Table table_{"", "", {"dialect", "source", "verdicts", "agree", "known", "unexplained"}};
  std::string notes_;
  Counts total_;
  std::vector<std::string> faults_;
  std::string listing_;
};

}  // namespace

void record_command(const ReplayRequest& request, const std::string& implementation, std::ostream& out) {
  const WrittenCases written;
  if (request.compact && !written.has_official_suite()) {
    throw std::runtime_error("a compact recording needs the pinned official suite");
  }
  // A slow machine must not turn an answer into a recorded crash.
  BowtieClient client(implementation, std::chrono::minutes(5));
  const json::Document greeting(client.greeting());
  const std::string witness =
      json_object({{"name", quote(client.name())},
                   {"configuration", greeting.root().find("configuration").value_or(Value()).to_json()}});
  for (const Dialect dialect : chosen_dialects(request)) {
    Recording recording{witness, {}};
    CasesBySource sources = written.of(dialect);
    sources["generated"] = generated_cases(dialect, request.compact);
    std::vector<Case> stored;
    for (const auto& [source, cases] : sources) {
      for (const Case& each : cases) recording.sources[source][hash_of(each)] = hear(client, each);
      const bool kept_elsewhere = request.compact && (source == "official" || source == "generated");
      if (!kept_elsewhere) stored.insert(stored.end(), cases.begin(), cases.end());
    }
    const std::filesystem::path path = recording_path(request, dialect);
    write_case_file(cases_beside(path), stored);
    write_file(path, recording.to_json());
    out << "wrote " << path.string() << '\n';
  }
}

int diff_command(const ReplayRequest& request, std::ostream& out) { return Replay(request, out).run(); }

}  // namespace assay::suite
