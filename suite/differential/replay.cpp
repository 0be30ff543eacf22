#include "differential/replay.h"

#include <ostream>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "differential/compare.h"
#include "differential/inputs.h"
#include "differential/recording.h"
#include "driver/fields.h"
#include "driver/locations.h"
#include "driver/report.h"
#include "json/document.h"
#include "support/display.h"
#include "support/files.h"
#include "support/text.h"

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
  const auto folder =
      request.recordings.empty() ? own_cases_folder().parent_path() / "recorded" : request.recordings;
  return folder / (folder_name(dialect) + ".json");
}

// The cases that are recorded, by the name of their source.
class Sources {
 public:
  Sources() {
    const std::optional<OfficialSuite> official = find_official_suite();
    if (official && official->pinned) written_["official"] = load_suite(official->folder / "tests").cases;
    written_["own"] = load_suite(own_cases_folder()).cases;
    for (const Divergence& divergence : ajv_divergences())
      written_["examples"].push_back(example_of(divergence));
  }

  bool has_official_suite() const { return written_.contains("official"); }

  std::map<std::string, std::vector<Case>> of(Dialect dialect) const {
    std::map<std::string, std::vector<Case>> sources;
    for (const auto& [source, cases] : written_) {
      std::vector<Case>& chosen = sources[source];
      for (const Case& test_case : cases) {
        if (test_case.dialect == dialect && test_case.group <= Group::format) chosen.push_back(test_case);
      }
    }
    for (std::uint64_t seed = 0; seed < recorded_schemas.at(dialect); ++seed) {
      sources["generated"].push_back(
          generated_case(seed, dialect, generate::Reach::portable, recorded_documents));
    }
    return sources;
  }

 private:
  std::map<std::string, std::vector<Case>> written_;
};

class Replay {
 public:
  Replay(const ReplayRequest& request, std::ostream& out) : request_(request), out_(out) {}

  int run() {
    const std::vector<Dialect> dialects = chosen_dialects(request_);
    out_ << fmt::format(row, "dialect", "source", "verdicts", "agree", "known", "unexplained");
    for (const Dialect dialect : dialects) replay_dialect(dialect);
    write_row("all", "", total_);
    write_divergences();
    if (request_.list) out_ << '\n' << listing_;
    for (std::size_t i = 0; i < std::min(faults_.size(), most_faults_shown); ++i)
      out_ << '\n' << faults_[i] << '\n';
    if (faults_.size() > most_faults_shown)
      out_ << fmt::format("\nand {} more\n", faults_.size() - most_faults_shown);
    return faults_.empty() ? 0 : 1;
  }

 private:
  static constexpr std::string_view row = "{:<9}{:<11}{:>9}{:>9}{:>7}{:>13}\n";

  void replay_dialect(Dialect dialect) {
    const std::filesystem::path path = recording_path(request_, dialect);
    Recording recording;
    try {
      recording = Recording::parse(read_file(path));
    } catch (const std::exception& error) {
      return needs_recording(path, error.what());
    }
    for (const auto& [source, cases] : sources_.of(dialect)) {
      const Recording::Cases& recorded = recording.sources[source];
      Counts counts;
      std::set<std::string> used;
      std::vector<std::string> missing;
      for (const Case& test_case : cases) {
        const auto found = recorded.find(hash_of(test_case));
        if (found == recorded.end() || found->second.size() != test_case.tests.size()) {
          missing.push_back(fmt::format("{}: {}", test_case.file, test_case.description));
          continue;
        }
        used.insert(found->first);
        replay_case(test_case, found->second, counts);
      }
      if (counts.pairs > 0) write_row(to_string(dialect), source, counts);
      if (!missing.empty()) {
        needs_recording(
            path, fmt::format("{} {} cases are missing, such as {}", missing.size(), source, missing[0]));
      } else if (used.size() < recorded.size()) {
        needs_recording(path, fmt::format("{} {} cases are stale", recorded.size() - used.size(), source));
      }
    }
    if (!sources_.has_official_suite()) {
      out_ << fmt::format("{:<9}{:<11}  skipped: the pinned suite is not here\n", to_string(dialect),
                          "official");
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
    out_ << fmt::format(row, dialect, source, counts.pairs, counts.agreed, counts.known(),
                        counts.unexplained);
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
  Sources sources_;
  Counts total_;
  std::vector<std::string> faults_;
  std::string listing_;
};

}  // namespace

void record_command(const ReplayRequest& request, const std::string& implementation, std::ostream& out) {
  const Sources sources;
  if (!sources.has_official_suite()) throw std::runtime_error("recording needs the pinned official suite");
  // A slow machine must not turn an answer into a recorded crash.
  BowtieClient client(implementation, std::chrono::minutes(5));
  const json::Document greeting(client.greeting());
  const std::string witness =
      json_object({{"name", quote(client.name())},
                   {"configuration", greeting.root().find("configuration").value_or(Value()).to_json()}});
  for (const Dialect dialect : chosen_dialects(request)) {
    Recording recording{witness, {}};
    for (const auto& [source, cases] : sources.of(dialect)) {
      for (const Case& test_case : cases)
        recording.sources[source][hash_of(test_case)] = hear(client, test_case);
    }
    const std::filesystem::path path = recording_path(request, dialect);
    write_file(path, recording.to_json());
    out << "wrote " << path.string() << '\n';
  }
}

int diff_command(const ReplayRequest& request, std::ostream& out) { return Replay(request, out).run(); }

}  // namespace assay::suite
