#include "differential/fuzz.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <ostream>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "assay/assay.h"
#include "differential/findings.h"
#include "generate/generate.h"
#include "kit/display.h"

namespace assay::suite {
namespace {

// Enough to make compiling a small part of the cost.
constexpr std::size_t documents_per_generated_schema = 50;
constexpr std::size_t documents_per_real_schema = 500;

class Fuzzer {
 public:
  explicit Fuzzer(const FuzzRequest& request) : request_(request), known_(request.known_failures) {
    if (!request.implementation.empty()) {
      client_.emplace(request.implementation, request.timeout_seconds);
      divergences_ = divergences_of(client_->name());
    }
    if (!request.corpus.empty()) corpora_ = Corpus::load(request.corpus);
    for (const Dialect dialect : chosen_dialects(request.dialects)) {
      // The later dialects have more for the plan to get wrong.
      const std::size_t weight = dialect == Dialect::draft2020_12 ? 6 : dialect >= Dialect::draft7 ? 2 : 1;
      if (!client_ || client_->supports(dialect)) dialects_.insert(dialects_.end(), weight, dialect);
    }
    if (dialects_.empty()) throw std::invalid_argument("the implementation has none of those dialects");
    if (!request.schema.empty()) {
      own_.emplace(request.schema, request.dialects.empty() ? Dialect::draft2020_12 : dialects_[0],
                   request.seed);
      if (client_ && !client_->supports(own_->dialect()))
        throw std::invalid_argument("the implementation lacks the schema's dialect");
    }
    for (const std::string& line : known_.listed()) known_causes_.try_emplace(line, Cause::parse(line), 0);
  }

  void run() {
    const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(request_.seconds);
    const auto has_more = [&] {
      if (request_.known_failures.write.empty() && findings_.size() >= request_.findings) return false;
      return request_.pairs > 0 ? pairs_made_ < request_.pairs : std::chrono::steady_clock::now() < end;
    };
    do {
      play();
    } while (has_more());
    if (counts_.pairs == 0) throw std::runtime_error("every generated case was skipped or left out");
  }

  int report(std::ostream& out, std::ostream& err) {
    std::ranges::stable_sort(findings_, std::greater(), &Finding::schemas);
    out << '[';
    for (const Finding& finding : findings_)
      out << (&finding == findings_.data() ? "\n" : ",\n") << finding.to_json();
    if (!(out << (findings_.empty() ? "]\n" : "\n]\n") << std::flush))
      throw std::runtime_error("cannot write the findings");

    err << counts_text();
    bool accepted = true;
    if (!findings_.empty()) err << "new causes, with the number of schemas that showed each:\n";
    for (const Finding& finding : findings_) {
      err << fmt::format("{:>9}  {}\n", finding.schemas, finding.cause.to_text());
      accepted = known_.fails(finding.cause.to_text()) && accepted;
    }
    if (!known_causes_.empty()) err << "known failures, with the number of schemas that showed each:\n";
    for (const auto& [line, known] : known_causes_) {
      err << fmt::format("{:>9}  {}{}\n", known.second, line, known.second == 0 ? " (it may be mended)" : "");
    }
    err << known_.finish();
    return accepted ? 0 : 1;
  }

 private:
  // One schema with its documents. Only its first disagreement is looked into.
  void play() {
    Case test_case = make_case(rounds_++);
    pairs_made_ += test_case.tests.size();
    if (!exclude_keywords(test_case)) {
      ++schemas_left_out_;
      return;
    }
    const std::vector<Comparison> comparisons = compare_all(test_case);
    for (const Comparison& comparison : comparisons) counts_.add(comparison);
    if (!comparisons.empty() && comparisons[0].lacks_plan) ++schemas_without_plan_;
    const auto found = std::ranges::find_if(comparisons, &Comparison::unexplained);
    if (found == comparisons.end()) return;
    test_case.tests = {Test(test_case.tests[found - comparisons.begin()])};
    // A fault of assay's that needs a warm validator is a fault all the same.
    const bool is_theirs = found->kind >= Comparison::Kind::verdicts_differ;
    const auto compare_case = [this](const Case& smaller) { return compare_all(smaller); };
    Finding finding =
        make_finding(test_case, *found, compare_case, is_theirs && satisfies_meta_schema(test_case));
    if (count_if_seen(finding.cause)) return;
    if (is_theirs) client_->restart();
    if (!is_theirs || compare_all(finding.minimal)[0].kind == finding.comparison.kind)
      return add(std::move(finding));
    unrepeated_ +=
        printable(fmt::format("not reported, since it did not happen again alone: {} {}: {}",
                              to_string(test_case.dialect), test_case.description, found->detail)) +
        '\n';
  }

  Case make_case(std::uint32_t round) {
    if (own_) return own_->next_case(documents_per_real_schema);
    const std::uint64_t seed = (std::uint64_t{request_.seed} << 28) + round;
    const Reach reach = client_ ? Reach::portable : Reach::everything;
    if (!corpora_.empty())
      return corpora_[round % corpora_.size()].mutated_case(seed, reach, documents_per_real_schema);
    return generated_case(seed, dialects_[round % dialects_.size()], reach, documents_per_generated_schema);
  }

  // False if the schema cannot do without them, as when a reference loses its target.
  bool exclude_keywords(Case& test_case) {
    if (request_.excluded_keywords.empty()) return true;
    Tree schema = Tree::parse(test_case.schema);
    // The innermost come first, since erasing a keyword moves the subschemas beside it.
    const std::vector<Tree*> subschemas = subschemas_of(schema);
    for (auto subschema = subschemas.rbegin(); subschema != subschemas.rend(); ++subschema) {
      for (const std::string& keyword : request_.excluded_keywords) {
        if ((*subschema)->has(keyword)) keywords_met_.insert(keyword);
        (*subschema)->erase(keyword);
      }
    }
    test_case.schema = schema.to_json();
    try {
      compile(test_case.schema, options_for(test_case));
    } catch (const UnusableSchema&) {
      return false;
    }
    return satisfies_meta_schema(test_case);
  }

  std::vector<Comparison> compare_all(const Case& test_case) {
    return client_ ? compare(test_case, hear(*client_, test_case), divergences_) : compare(test_case);
  }

  bool count_if_seen(const Cause& cause) {
    bool is_known = false;
    for (auto& [line, known] : known_causes_) {
      if (!known.first.explains(cause)) continue;
      ++known.second;
      is_known = true;
    }
    if (is_known) return true;
    const auto same =
        std::ranges::find_if(findings_, [&](const Finding& each) { return each.cause.explains(cause); });
    if (same != findings_.end()) ++same->schemas;
    return same != findings_.end();
  }

  // It takes the place of earlier findings that turn out to be its more elaborate forms.
  void add(Finding finding) {
    const auto is_covered = [&](const Finding& each) { return finding.cause.explains(each.cause); };
    for (const Finding& each : findings_) finding.schemas += is_covered(each) ? each.schemas : 0;
    std::erase_if(findings_, is_covered);
    findings_.push_back(std::move(finding));
  }

  std::string counts_text() const {
    std::string text = unrepeated_;
    for (const std::string& keyword : request_.excluded_keywords) {
      if (!keywords_met_.contains(keyword))
        text += fmt::format("no schema had the excluded keyword {}\n", printable(keyword));
    }
    if (schemas_left_out_ > 0)
      text += fmt::format("{} schemas needed an excluded keyword and were left out\n", schemas_left_out_);
    if (counts_.skipped > 0) text += fmt::format("the implementation skipped {} pairs\n", counts_.skipped);
    text +=
        fmt::format("{} pairs from {} schemas, {}% valid: {} agree, {} known divergences, {} unexplained\n",
                    counts_.pairs, own_ ? 1 : rounds_, counts_.valid * 100 / counts_.pairs, counts_.agreed,
                    counts_.known(), counts_.unexplained);
    for (const auto& [name, count] : counts_.divergences) text += fmt::format("{:>9}  {}\n", count, name);
    return text + fmt::format("{} schemas got no plan, so {} pairs compared the plain walk with itself\n",
                              schemas_without_plan_, counts_.without_plan);
  }

  const FuzzRequest& request_;
  KnownFailures known_;
  std::optional<BowtieClient> client_;
  std::span<const Divergence> divergences_;
  std::vector<Corpus> corpora_;
  std::optional<OwnSchema> own_;
  std::vector<Dialect> dialects_;  // taken in turn

  std::uint32_t rounds_ = 0;
  std::size_t pairs_made_ = 0;
  std::size_t schemas_left_out_ = 0;
  std::size_t schemas_without_plan_ = 0;
  Counts counts_;
  std::set<std::string> keywords_met_;
  std::string unrepeated_;
  std::vector<Finding> findings_;
  std::map<std::string, std::pair<Cause, std::size_t>>
      known_causes_;  // by line, with the schemas that showed it
};

}  // namespace

int fuzz_command(const FuzzRequest& request, std::ostream& out, std::ostream& err) {
  Fuzzer fuzzer(request);
  fuzzer.run();
  return fuzzer.report(out, err);
}

}  // namespace assay::suite
