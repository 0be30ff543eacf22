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

// How many generated schemas are recorded for each dialect.
const std::map<Dialect, std::uint64_t> recorded_schemas = {
    {Dialect::draft3, 250}, {Dialect::draft4, 250},       {Dialect::draft6, 250},
    {Dialect::draft7, 400}, {Dialect::draft2019_09, 500}, {Dialect::draft2020_12, 1'100},
    {Dialect::v1, 500}};
constexpr std::size_t recorded_documents = 20;  // for each of them
constexpr std::size_t most_faults_shown = 20;

std::filesystem::path recording_path(const ReplayRequest& request, Dialect dialect) {
  const auto folder = request.recordings.empty() ? data_folder() / "recorded" : request.recordings;
  return folder / (folder_name(dialect) + ".json");
}

std::filesystem::path cases_beside(std::filesystem::path recording) {
  return recording.replace_extension(".cases.bz2");
}

bool has_released_cases(Dialect dialect) { return dialect != Dialect::draft3 && dialect != Dialect::v1; }

// All that version 0.1.0 recorded but for the official suite.
std::vector<Case> released_cases(Dialect dialect) {
  if (!has_released_cases(dialect)) return {};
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

  // Our own cases and examples hold choices of assay's, which only the rules for ajv allow for.
  CasesBySource of(Dialect dialect, bool for_ajv = true) const {
    CasesBySource chosen;
    for (const auto& [source, cases] : all_) {
      if (!for_ajv && source != "official") continue;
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
  if (released && has_released_cases(dialect)) {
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
  Replay(const ReplayRequest& request, std::ostream& out)
      : request_(request), out_(out), known_(request.known_failures) {}

  int run() {
    dialects_ = chosen_dialects(request_.dialects);
    if (request_.dialects.empty()) {
      std::erase_if(dialects_, [&](Dialect dialect) { return !exists(recording_path(request_, dialect)); });
    }
    if (dialects_.empty()) throw std::runtime_error("the folder holds no recording, such as draft7.json");
    for (const Dialect dialect : dialects_) replay_dialect(dialect);
    write_row("all", "", total_);
    out_ << table::write(table_) << notes_;
    write_divergences();
    if (request_.list) out_ << '\n' << listing_;
    for (std::size_t i = 0; i < std::min(faults_.size(), most_faults_shown); ++i)
      out_ << '\n' << faults_[i] << '\n';
    if (faults_.size() > most_faults_shown)
      out_ << fmt::format("\nand {} more\n", faults_.size() - most_faults_shown);
    if (total_.pairs > 0) out_ << known_.finish();
    if (!faults_.empty()) return 1;
    out_ << fmt::format("\nOf {} verdicts recorded from {}, {} agree and {} differ for a known reason.\n",
                        total_.pairs, printable(witness_), total_.agreed, total_.known());
    return 0;
  }

 private:
  void replay_dialect(Dialect dialect) {
    const std::filesystem::path path = recording_path(request_, dialect);
    Recording recording;
    std::map<std::string, Case> known;  // by hash
    const auto learn = [&](std::vector<Case>&& cases) {
      for (Case& each : cases) known.try_emplace(hash_of(each), std::move(each));
    };
    // The written cases come first, since they have descriptions and expected results.
    for (auto& [source, cases] : written_.of(dialect)) learn(std::move(cases));
    try {
      recording = Recording::parse(read_file(path));
      if (recording.version > 1) learn(read_case_file(cases_beside(path)));
      learn(released_cases(dialect));
      witness_ = string_or_empty(json::Document(recording.witness).root(), "name");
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
          replay_case(found->second, hash, testimonies, counts);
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
    for (const auto& [source, cases] : written_.of(dialect, is_ajv(witness_))) {
      const auto is_new = [&answers = recording.sources[source]](const Case& each) {
        return !answers.contains(hash_of(each));
      };
      if (const auto count = std::ranges::count_if(cases, is_new); count > 0) {
        notes_ +=
            fmt::format("{} {}: {} cases are not in the recording\n", to_string(dialect), source, count);
      }
    }
  }

  void replay_case(const Case& test_case, std::string_view hash, const std::vector<Testimony>& testimonies,
                   Counts& counts) {
    std::vector<Comparison> comparisons = compare(test_case, testimonies, divergences_of(witness_));
    for (std::size_t i = 0; i < comparisons.size(); ++i) {
      Comparison& comparison = comparisons[i];
      if (request_.known_failures.any()) {
        const std::string name = fmt::format("{} | {} | case {} | document {}",
                                             folder_name(test_case.dialect), test_case.file, hash, i);
        if (!comparison.unexplained()) known_.passes(name);
        if (comparison.unexplained() && known_.fails(name)) {
          comparison = {Comparison::Kind::known_divergence, comparison.outcome, "known failure"};
        }
      }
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
                   printable(fmt::format("{}: {}; record it again{}", path.string(), why,
                                         request_.recordings.empty() ? " with scripts/record-ajv" : "")));
  }

  void write_row(std::string_view dialect, std::string_view source, const Counts& counts) {
    table_.rows.push_back({std::string(dialect), std::string(source), counts.pairs, counts.agreed,
                           counts.known(), counts.unexplained});
  }

  void write_divergences() {
    if (!total_.divergences.empty()) out_ << "\nknown divergences\n";
    for (const auto& [name, count] : total_.divergences) out_ << fmt::format("{:>7}  {}\n", count, name);
    if (!is_ajv(witness_)) return;
    for (const Divergence& divergence : ajv_divergences()) {
      const bool example_ran = std::ranges::count(dialects_, divergence.dialect) > 0;
      if (example_ran && !total_.divergences.contains(std::string(divergence.name)))
        faults_.push_back(fmt::format("the divergence {} matches nothing", divergence.name));
    }
  }

  const ReplayRequest& request_;
  std::ostream& out_;
  KnownFailures known_;
  std::vector<Dialect> dialects_;
  std::string witness_;  // the recorded validator's name and version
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
  BowtieClient client(implementation, 300);
  if (request.recordings.empty() && !is_ajv(client.name())) {
    throw std::invalid_argument("the default folder holds ajv's answers; name another with --recordings");
  }
  std::vector<Dialect> dialects = chosen_dialects(request.dialects);
  for (const Dialect dialect : request.dialects.empty() ? std::vector<Dialect>() : dialects) {
    if (!client.supports(dialect))
      throw std::invalid_argument(fmt::format("{} lacks the dialect {}", client.name(), to_string(dialect)));
  }
  std::erase_if(dialects, [&](Dialect dialect) { return !client.supports(dialect); });
  if (dialects.empty()) throw std::runtime_error(client.name() + " has no dialect that assay knows");
  if (!written.has_official_suite()) out << "the pinned official suite is not here, and is left out\n";
  if (!request.recordings.empty()) create_directories(request.recordings);
  const json::Document greeting(client.greeting());
  const std::string witness =
      json_object({{"name", quote(client.name())},
                   {"configuration", greeting.root().find("configuration").value_or(Value()).to_json()}});
  for (const Dialect dialect : dialects) {
    Recording recording{witness, {}};
    CasesBySource sources = written.of(dialect, is_ajv(client.name()));
    sources["generated"] = generated_cases(dialect, request.compact);
    std::vector<Case> stored;
    for (const auto& [source, cases] : sources) {
      for (const Case& each : cases) recording.sources[source][hash_of(each)] = hear(client, each);
      const bool kept_elsewhere =
          request.compact && (source == "official" || (source == "generated" && has_released_cases(dialect)));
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
