#include "compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "measure.h"

namespace assay::regex_bench {
namespace {

constexpr std::size_t wrong_patterns_shown = 10;  // for each backend
constexpr std::size_t costly_patterns_shown = 10;

struct Result {
  const Case* test;
  std::vector<Measurement> by_backend;
};
using Results = std::vector<Result>;

// Over the results in which the backend has that time.
double mean_time(const Results& results, std::size_t backend, double Measurement::*time) {
  std::vector<std::optional<double>> times;
  for (const Result& result : results) {
    if (const double nanoseconds = result.by_backend[backend].*time; nanoseconds > 0)
      times.emplace_back(nanoseconds);
  }
  return table::geometric_mean(times).value_or(0);
}

Cell time_cell(double time) { return time == 0 ? Cell() : Cell(time); }

// A backend's counts, over all the patterns.
struct Totals {
  std::size_t supported = 0;
  std::size_t declined = 0;
  std::size_t answers = 0;
  std::size_t wrong = 0;
  std::size_t wrong_patterns = 0;
  std::size_t limits_hit = 0;
  std::size_t limited_patterns = 0;
};

Totals totals_of(const Results& results, std::size_t backend) {
  Totals totals;
  for (const Result& result : results) {
    const Measurement& measured = result.by_backend[backend];
    totals.supported += measured.supported ? 1 : 0;
    totals.declined += measured.declined ? 1 : 0;
    totals.answers += measured.answers;
    totals.wrong += measured.wrong.size();
    totals.wrong_patterns += measured.wrong.empty() ? 0 : 1;
    totals.limits_hit += measured.limits_hit;
    totals.limited_patterns += measured.limits_hit > 0 ? 1 : 0;
  }
  return totals;
}

Table summary(const Results& results, const std::vector<Options>& backends) {
  Table table{"backends",
              "Backends (times are geometric means over the patterns that each supports)",
              {"backend", "patterns", "supported", "answers", "wrong", "wrong patterns", "limits hit",
               "declined", "compile ns", "first use ns", "match ns"}};
  for (std::size_t b = 0; b < backends.size(); ++b) {
    const Totals totals = totals_of(results, b);
    auto& row = table.rows.emplace_back(std::vector<Cell>{backends[b].regex, results.size(), totals.supported,
                                                          totals.answers, totals.wrong, totals.wrong_patterns,
                                                          totals.limits_hit, totals.declined});
    for (const auto time : {&Measurement::compile, &Measurement::first_use, &Measurement::match}) {
      row.push_back(time_cell(mean_time(results, b, time)));
    }
  }
  return table;
}

// The worst that is known of a backend on this schema.
std::string remark_on(const Totals& totals, const DocumentMeasurement& documents, std::size_t patterns) {
  if (!documents.usable) return fmt::format("declines {} of {} patterns", totals.declined, patterns);
  if (totals.wrong > 0) return fmt::format("is wrong on {} of {} patterns", totals.wrong_patterns, patterns);
  if (documents.changed > 0)
    return fmt::format("changes the outcome for {} of the documents", documents.changed);
  if (totals.limits_hit == 0) return "";
  return fmt::format("reaches a limit on {} of {} patterns", totals.limited_patterns, patterns);
}

Table whole_documents(const Results& results, const std::vector<Options>& backends,
                      const std::vector<DocumentMeasurement>& measured) {
  Table table{"documents",
              "The schema under each backend (one declined pattern makes it unusable)",
              {"backend", "usable", "document ns", "relative", "remark"}};
  double fastest = 0;
  for (const DocumentMeasurement& each : measured) {
    if (each.usable && (fastest == 0 || each.nanoseconds < fastest)) fastest = each.nanoseconds;
  }
  for (std::size_t b = 0; b < backends.size(); ++b) {
    const double time = measured[b].nanoseconds;
    table.rows.push_back({backends[b].regex, measured[b].usable ? "yes" : "no", time_cell(time),
                          time_cell(fastest == 0 ? 0 : time / fastest),
                          remark_on(totals_of(results, b), measured[b], results.size())});
  }
  return table;
}

Table declined_patterns(const Results& results, const std::vector<Options>& backends) {
  Table table{"declined", "Declined patterns", {"backend", "pattern", "reason"}};
  for (std::size_t b = 0; b < backends.size(); ++b) {
    for (const Result& result : results) {
      const std::optional<std::string>& reason = result.by_backend[b].declined;
      if (reason) table.rows.push_back({backends[b].regex, Quoted{result.test->pattern}, *reason});
    }
  }
  return table;
}

Table unmet_patterns(const Cases& cases, const Corpus& corpus) {
  Table table{"unmet",
              "Patterns that met no string in the documents, and were tried only on generated ones",
              {"pattern"}};
  for (const Case& test : cases) {
    if (!test.is_met && !corpus.documents.empty()) table.rows.push_back({Quoted{test.pattern}});
  }
  return table;
}

Table wrong_answers(const Results& results, const std::vector<Options>& backends) {
  Table table{"wrong",
              fmt::format("Answers that differ from ECMA-262 (one each for a backend's first {} patterns)",
                          wrong_patterns_shown),
              {"backend", "pattern", "subject", "answer"}};
  for (std::size_t b = 0; b < backends.size(); ++b) {
    std::size_t shown = 0;
    for (const Result& result : results) {
      const auto& wrong = result.by_backend[b].wrong;
      if (wrong.empty() || ++shown > wrong_patterns_shown) continue;
      table.rows.push_back(
          {backends[b].regex, Quoted{result.test->pattern}, Quoted{wrong[0].subject}, wrong[0].answer});
    }
  }
  return table;
}

// `ranked` holds the indexes of the backends that take part.
Table ranking(Results results, const std::vector<Options>& backends, const std::vector<std::size_t>& ranked) {
  std::erase_if(results, [&](const Result& result) {
    return std::any_of(ranked.begin(), ranked.end(),
                       [&](std::size_t b) { return result.by_backend[b].match == 0; });
  });
  Table table{"ranking",
              "Ranking, over the patterns that all of these answered in full",
              {"backend", "patterns", "match ns", "relative"}};
  if (results.empty()) return table;
  std::vector<std::pair<double, std::string>> times;
  times.reserve(ranked.size());
  for (const std::size_t b : ranked)
    times.emplace_back(mean_time(results, b, &Measurement::match), backends[b].regex);
  std::sort(times.begin(), times.end());
  for (const auto& [time, backend] : times)
    table.rows.push_back({backend, results.size(), time, time / times[0].first});
  return table;
}

Table costliest(Results results, const std::vector<Options>& backends) {
  const auto cost = [](const Result& result) {
    return result.by_backend[0].match * static_cast<double>(result.test->subjects.size());
  };
  std::erase_if(results, [&](const Result& result) { return cost(result) == 0; });
  std::sort(results.begin(), results.end(),
            [&](const Result& a, const Result& b) { return cost(a) > cost(b); });
  results.resize(std::min(results.size(), costly_patterns_shown));

  Table table{"costliest",
              fmt::format("The patterns whose strings cost {} most (ns a match)", backends[0].regex),
              {"pattern", "strings"}};
  for (const Options& backend : backends) table.columns.push_back(backend.regex);
  for (const Result& result : results) {
    auto& row = table.rows.emplace_back(
        std::vector<Cell>{Quoted{result.test->pattern}, result.test->subjects.size()});
    for (const Measurement& measured : result.by_backend) row.push_back(time_cell(measured.match));
  }
  return table;
}

bool all_right(const std::vector<Measurement>& by_backend, const std::vector<Options>& backends) {
  for (std::size_t b = 0; b < backends.size(); ++b) {
    if (!by_backend[b].wrong.empty() && !is_raw(backends[b].regex)) return false;
  }
  return true;
}

// The subject is `fill` up to the length, and then "!".
struct WorstCase {
  const char* pattern;
  char fill;
  bool matches;
};

constexpr WorstCase worst_cases[] = {
    {"^(a+)+$", 'a', false},              // exponential for backtracking
    {"^(?=a)(a+)+$", 'a', false},         // the same, closed to RE2
    {"^(?:(?=a)a+)+$", 'a', false},       // the same, with a lookahead in each round
    {"\\s+$", ' ', false},                // quadratic for backtracking
    {"^(?:a|b)*!$", 'a', true},           // a choice to remember for each character
    {"^\\p{L}{1,2000000}!$", 'a', true},  // too large to unroll
    {"a{1000000}", 'a', false},           // more states than a DFA keeps
};

Cell worst_case_cell(const Measurement& measured) {
  if (!measured.wrong.empty()) return "wrong";
  if (measured.limits_hit > 0) return "limit";
  return time_cell(measured.match / 1000);
}

}  // namespace

Comparison compare(const Cases& cases, const std::optional<Corpus>& corpus,
                   const std::vector<Options>& backends, bool timed) {
  Comparison comparison;
  Results results;
  for (const Case& test : cases) {
    results.push_back({&test, measure(test, backends, timed)});
    comparison.all_right = comparison.all_right && all_right(results.back().by_backend, backends);
  }
  // A backend that cannot run the schema is not ranked on a part of it.
  std::vector<std::size_t> ranked;
  for (std::size_t b = 0; b < backends.size(); ++b) {
    if (!corpus || totals_of(results, b).declined == 0) ranked.push_back(b);
  }
  std::vector<Table>& tables = comparison.tables;
  tables = {summary(results, backends), wrong_answers(results, backends), ranking(results, backends, ranked),
            costliest(results, backends)};
  tables.insert(corpus ? tables.begin() : tables.end(), declined_patterns(results, backends));
  if (corpus) {
    tables.insert(tables.begin(), whole_documents(results, backends, measure(*corpus, backends, timed)));
    tables.push_back(unmet_patterns(cases, *corpus));
  }
  return comparison;
}

Comparison compare_worst_cases(const std::vector<Options>& backends) {
  Comparison comparison;
  Table table{
      "worst_cases", "Worst cases (microseconds a match; - is unsupported)", {"pattern", "characters"}};
  for (const Options& backend : backends) table.columns.push_back(backend.regex);
  for (const WorstCase& worst : worst_cases) {
    for (const std::size_t length : {10, 100, 10'000, 100'000}) {
      const Subject subject{std::string(length - 1, worst.fill) + '!', worst.matches};
      const auto by_backend = measure({worst.pattern, true, {subject}}, backends, true);
      comparison.all_right = comparison.all_right && all_right(by_backend, backends);
      auto& row = table.rows.emplace_back(std::vector<Cell>{Quoted{worst.pattern}, length});
      for (const Measurement& measured : by_backend) row.push_back(worst_case_cell(measured));
    }
  }
  comparison.tables = {table};
  return comparison;
}

}  // namespace assay::regex_bench
