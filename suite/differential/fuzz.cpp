#include "differential/fuzz.h"

#include <chrono>
#include <ostream>
#include <stdexcept>

#include <fmt/format.h>

#include "assay/json.h"
#include "authoring/shrink.h"
#include "cases/fields.h"
#include "differential/compare.h"
#include "generate/generate.h"

namespace assay::suite {
namespace {

using authoring::Pair;

// Enough to make compiling a small part of the cost.
constexpr std::size_t documents_per_generated_schema = 50;
constexpr std::size_t documents_per_real_schema = 500;

class Fuzzer {
 public:
  explicit Fuzzer(const FuzzRequest& request) : request_(request) {
    if (!request.implementation.empty()) client_.emplace(request.implementation);
    if (client_ && client_->name().starts_with("ajv ")) divergences_ = ajv_divergences();
    if (!request.corpus.empty()) corpora_ = Corpus::load(request.corpus);
    for (const Dialect dialect : all_dialects) {
      if (!request.dialect.empty() && find_dialect(request.dialect) != dialect) continue;
      // The later dialects have more for the plan to get wrong.
      const std::size_t weight = dialect == Dialect::draft2020_12 ? 6 : dialect >= Dialect::draft7 ? 2 : 1;
      if (!client_ || client_->supports(dialect)) dialects_.insert(dialects_.end(), weight, dialect);
    }
    if (dialects_.empty())
      throw std::invalid_argument("there is no such dialect, or the implementation lacks it");
  }

  // Returns the round's first disagreement, shrunk.
  std::optional<std::string> play(std::uint32_t round) {
    const Case test_case = make_case(round);
    const std::vector<Comparison> comparisons = compare_all(test_case);
    for (const Comparison& comparison : comparisons) counts.add(comparison);
    if (!comparisons.empty() && comparisons[0].lacks_plan) ++schemas_without_plan;
    for (std::size_t i = 0; i < comparisons.size(); ++i) {
      if (comparisons[i].unexplained()) return minimal_case(test_case, test_case.tests[i], comparisons[i]);
    }
    return std::nullopt;
  }

  Counts counts;
  std::size_t schemas_without_plan = 0;

 private:
  Case make_case(std::uint32_t round) const {
    const std::uint64_t seed = (std::uint64_t{request_.seed} << 28) + round;
    const auto reach = client_ ? authoring::Reach::portable : authoring::Reach::everything;
    if (!corpora_.empty())
      return corpora_[round % corpora_.size()].mutated_case(seed, reach, documents_per_real_schema);
    return generated_case(seed, dialects_[round % dialects_.size()], reach, documents_per_generated_schema);
  }

  std::vector<Comparison> compare_all(const Case& test_case) {
    return client_ ? compare(test_case, hear(*client_, test_case), divergences_) : compare(test_case);
  }

  std::string minimal_case(Case test_case, const Test& test, Comparison found) {
    const auto shows_fault = [&](const Pair& pair) {
      test_case.schema = pair.schema.to_json();
      test_case.tests = {{"", pair.document.to_json()}};
      // Asking assay first saves the other validator the many schemas that shrinking breaks.
      Comparison again = compare(test_case)[0];
      if (!again.unexplained()) again = compare_all(test_case)[0];
      const bool same = again.kind == found.kind && again.outcome.has_value() == found.outcome.has_value();
      if (!same || (again.kind == Comparison::Kind::no_verdict && again.detail != found.detail)) return false;
      found = again;
      return true;
    };
    Pair pair = authoring::shrink(
        {authoring::Tree::parse(test_case.schema), authoring::Tree::parse(test.data)}, shows_fault);
    if (pair.schema.type == Type::object) {
      pair.schema["$schema"] = authoring::Tree::string(std::string(meta_schema_uri(test_case.dialect)));
    }
    const std::string shrunk_test =
        json_object({{"description", quote(found.detail)},
                     {"data", pair.document.to_json()},
                     {"valid", found.outcome == Outcome::valid ? "true" : "false"}});
    return json_object({{"description", quote(fmt::format("{}: {}", test_case.file, test_case.description))},
                        {"schema", pair.schema.to_json()},
                        {"tests", json_array({shrunk_test})}});
  }

  const FuzzRequest& request_;
  std::optional<BowtieClient> client_;
  std::span<const Divergence> divergences_;
  std::vector<Corpus> corpora_;
  std::vector<Dialect> dialects_;
};

}  // namespace

int fuzz_command(const FuzzRequest& request, std::ostream& out, std::ostream& err) {
  Fuzzer fuzzer(request);
  const Counts& counts = fuzzer.counts;
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(request.seconds);
  const auto has_more = [&] {
    return request.pairs > 0 ? counts.pairs + counts.skipped < request.pairs
                             : std::chrono::steady_clock::now() < end;
  };
  std::uint32_t rounds = 0;
  std::size_t findings = 0;
  out << '[';
  do {
    if (const auto found = fuzzer.play(rounds++))
      out << (findings++ > 0 ? ",\n" : "\n") << *found << std::flush;
  } while (findings < request.findings && has_more());
  out << (findings > 0 ? "\n]\n" : "]\n");

  if (counts.pairs == 0) throw std::runtime_error("the implementation skipped every test");
  if (counts.skipped > 0) err << fmt::format("the implementation skipped {} pairs\n", counts.skipped);
  err << fmt::format("{} pairs from {} schemas, {}% valid: {} agree, {} known divergences, {} unexplained\n",
                     counts.pairs, rounds, counts.valid * 100 / counts.pairs, counts.agreed, counts.known(),
                     counts.unexplained);
  err << fmt::format("{} schemas got no plan, so {} pairs compared the plain walk with itself\n",
                     fuzzer.schemas_without_plan, counts.without_plan);
  for (const auto& [name, count] : counts.divergences) err << fmt::format("{:>9}  {}\n", count, name);
  return findings > 0 ? 1 : 0;
}

}  // namespace assay::suite
