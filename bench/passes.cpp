#include "passes.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <future>
#include <iterator>
#include <map>
#include <stdexcept>
#include <utility>

#include "assay/assay.h"
#include "assay/json.h"
#include "assay/lint.h"
#include "authoring/compat.h"
#include "authoring/generator.h"
#include "kit/display.h"
#include "kit/values/values.h"

namespace assay::bench {

using Texts = std::vector<simdjson::padded_string>;

struct Fixture {
  struct Entry {
    explicit Entry(const Job& job)
        : options(job.options), schema(compile(job.schema, options)), validator(schema) {
      // Minified, so that a schema's indentation does not lengthen the yardstick.
      schema_text.emplace_back(json::Document(job.schema).root().to_json());
      for (const std::string& text : job.valid) valid.emplace_back(text);
      for (const std::string& text : job.invalid) invalid.emplace_back(text);
    }

    Options options;
    Schema schema;
    Validator validator;
    Texts schema_text, valid, invalid;
    std::string lines;  // the valid documents as JSON Lines; filled when a mode needs them
    // The valid documents, parsed; filled when a mode needs them.
    std::deque<simdjson::dom::document> tapes;
    std::vector<simdjson::dom::element> elements;
    std::vector<ParsedValue> owned_values;
    std::map<std::string_view, std::vector<Input>> values;  // by library
  };

  // A parser that is kept takes the place of what is freed, or the new buffers would lie where the old did.
  void renew() {
    release_memory();
    simdjson::dom::parser& filler = old_parsers.emplace_back();
    for (const Entry& entry : entries) {
      for (const simdjson::padded_string& text : entry.valid) benchmark::DoNotOptimize(filler.parse(text));
    }
    old_parsers.push_back(std::exchange(parser, simdjson::dom::parser()));
  }

  std::deque<Entry> entries;
  simdjson::dom::parser parser;
  std::vector<simdjson::dom::parser> old_parsers;
};

namespace {

using Entry = Fixture::Entry;

// Long enough that starting a thread is a small part of it.
constexpr std::size_t thread_rounds = 40;
constexpr std::size_t generated_documents = 20;

[[noreturn]] void wrong_answer(Outcome expected, Outcome actual, std::string_view document) {
  throw std::runtime_error(fmt::format("expected {}, got {} for {}", to_string(expected), to_string(actual),
                                       quote(clip(document))));
}

// Checks `documents`, which are the `texts` in any form.
template <class Documents>
void check_all(Validator& validator, const Documents& documents, const Texts& texts, Outcome expected) {
  for (const auto& document : documents) {
    const Outcome outcome = validator.check(document);
    if (outcome != expected) wrong_answer(expected, outcome, texts[&document - documents.data()]);
  }
}

void check_unpadded(Entry& entry) {
  for (const std::string_view text : entry.valid) {
    const Outcome outcome = entry.validator.check(text);
    if (outcome != Outcome::valid) wrong_answer(Outcome::valid, outcome, text);
  }
}

void check_from_schema(const Entry& entry) {
  for (const simdjson::padded_string& text : entry.valid) {
    const Outcome outcome = entry.schema.check(text);
    if (outcome != Outcome::valid) wrong_answer(Outcome::valid, outcome, text);
  }
}

void explain_all(Entry& entry) {
  for (const simdjson::padded_string& text : entry.invalid) {
    const Report report = entry.validator.explain(text);
    if (report.outcome != Outcome::invalid) wrong_answer(Outcome::invalid, report.outcome, text);
    if (report.errors.empty()) throw std::runtime_error("no errors for " + quote(clip(text)));
  }
}

void explain_valid(Entry& entry) {
  for (const simdjson::padded_string& text : entry.valid) {
    const Outcome outcome = entry.validator.explain(text).outcome;
    if (outcome != Outcome::valid) wrong_answer(Outcome::valid, outcome, text);
  }
}

// Real schemas have defaults that break them, so the filled document may be invalid.
void fill_all(const Entry& entry) {
  for (const simdjson::padded_string& text : entry.valid) {
    if (entry.schema.fill(text).text.size() < text.size())
      throw std::runtime_error("no filled document for " + quote(clip(text)));
  }
}

// The same work on any number of threads, each with its own validator.
void check_on_threads(const Entry& entry, std::size_t threads) {
  const auto share = [&] {
    Validator validator{entry.schema};
    for (std::size_t round = 0; round < thread_rounds / threads; ++round) {
      check_all(validator, entry.valid, entry.valid, Outcome::valid);
    }
  };
  std::vector<std::future<void>> others(threads - 1);
  for (std::future<void>& other : others) other = std::async(std::launch::async, share);
  share();
  for (std::future<void>& other : others) other.get();
}

// A pass that calls `work` on each entry, and so goes `rounds` times through each entry's `texts`.
template <class Work>
Pass pass_over(const std::shared_ptr<Fixture>& fixture, Texts Entry::*texts, Work work,
               std::size_t rounds = 1) {
  Pass pass{[=] {
              for (Entry& entry : fixture->entries) work(entry);
            },
            [=] { fixture->renew(); }};
  for (const Entry& entry : fixture->entries) {
    pass.items += rounds * (entry.*texts).size();
    for (const simdjson::padded_string& text : entry.*texts) pass.bytes += rounds * text.size();
  }
  return pass;
}

// The yardstick: simdjson alone, on the bytes that assay gets, with the parser reused.
Pass bare_parse(const std::shared_ptr<Fixture>& fixture, Texts Entry::*texts) {
  return pass_over(fixture, texts, [texts, parser = &fixture->parser](const Entry& entry) {
    for (const simdjson::padded_string& text : entry.*texts) {
      if (const auto error = parser->parse(text).error()) throw simdjson::simdjson_error(error);
    }
  });
}

Pass from_text(const std::shared_ptr<Fixture>& fixture, Texts Entry::*texts, Outcome expected) {
  return pass_over(fixture, texts,
                   [=](Entry& entry) { check_all(entry.validator, entry.*texts, entry.*texts, expected); });
}

Pass from_lines(const std::shared_ptr<Fixture>& fixture) {
  for (Entry& entry : fixture->entries) {
    for (const std::string_view text : entry.valid) {
      std::ranges::replace_copy(text, std::back_inserter(entry.lines), '\n', ' ');
      entry.lines += '\n';
    }
  }
  return pass_over(fixture, &Entry::valid, [](const Entry& entry) {
    const std::vector<Row> rows = entry.schema.check_lines(entry.lines);
    if (rows.size() != entry.valid.size()) throw std::runtime_error("the number of rows is wrong");
    for (const Row& row : rows) {
      if (row.outcome != Outcome::valid) wrong_answer(Outcome::valid, row.outcome, row.text);
    }
  });
}

Pass from_simdjson(const std::shared_ptr<Fixture>& fixture) {
  for (Entry& entry : fixture->entries) {
    for (const simdjson::padded_string& text : entry.valid) {
      entry.elements.push_back(fixture->parser.parse_into_document(entry.tapes.emplace_back(), text).value());
    }
  }
  return pass_over(fixture, &Entry::valid, [](Entry& entry) {
    check_all(entry.validator, entry.elements, entry.valid, Outcome::valid);
  });
}

Pass from_values(const std::shared_ptr<Fixture>& fixture, const ValueLibrary& library) {
  for (Entry& entry : fixture->entries) {
    for (const std::string_view text : entry.valid) {
      entry.values[library.name].push_back(
          entry.owned_values.emplace_back(library.parse(text).value()).input);
    }
  }
  return pass_over(fixture, &Entry::valid, [name = library.name](Entry& entry) {
    check_all(entry.validator, entry.values[name], entry.valid, Outcome::valid);
  });
}

Pass on_threads(const std::shared_ptr<Fixture>& fixture, std::size_t threads) {
  return pass_over(
      fixture, &Entry::valid, [=](const Entry& entry) { check_on_threads(entry, threads); }, thread_rounds);
}

void compile_schema(const Entry& entry) { compile(entry.schema_text.front(), entry.options); }

void lint_schema(const Entry& entry) {
  const LintReport report = lint(entry.schema_text.front(), entry.options);
  if (!report.message.empty()) throw std::runtime_error(report.message);
}

// The schema without the middle one of its `type` keywords.
Schema loosened(const Entry& entry) {
  authoring::Tree schema = authoring::Tree::parse(entry.schema_text.front());
  std::vector<authoring::Tree*> typed = schema.nodes();
  std::erase_if(typed, [](const authoring::Tree* part) { return part->at("type").type != Type::string; });
  if (!typed.empty()) typed[typed.size() / 2]->erase("type");
  return compile(schema.to_json(), entry.options);
}

void compare_versions(const Schema& before, const Schema& after) {
  for (const authoring::Break& found : authoring::CompatCheck(before, after).finish().breaks) {
    if (before.check(found.witness) != Outcome::valid)
      wrong_answer(Outcome::valid, before.check(found.witness), found.witness);
    if (after.check(found.witness) != Outcome::invalid)
      wrong_answer(Outcome::invalid, after.check(found.witness), found.witness);
  }
}

// In both directions, so that one is mostly a proof and the other a search for a witness.
Pass compat_pass(const std::shared_ptr<Fixture>& fixture) {
  std::map<const Entry*, Schema> looser;
  for (const Entry& entry : fixture->entries) looser.emplace(&entry, loosened(entry));
  const auto both_ways = [looser](const Entry& entry) {
    compare_versions(entry.schema, looser.at(&entry));
    compare_versions(looser.at(&entry), entry.schema);
  };
  return pass_over(fixture, &Entry::schema_text, both_ways, 2);
}

void generate_documents(const Entry& entry) {
  authoring::Generator generator(entry.schema);
  for (std::size_t made = 0; made < generated_documents; ++made) {
    if (!generator.valid()) throw std::runtime_error("found no document");
  }
}

class SilentReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>&) override {}
};

double nanoseconds_for(const Pass& pass, int times) {
  const auto start = std::chrono::steady_clock::now();
  for (int done = 0; done < times; ++done) pass.run();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

// Short passes are timed in batches, so that reading the clock does not count.
int batch_size(const Pass& pass) {
  pass.run();
  int batch = 1;
  while (nanoseconds_for(pass, batch) < 20'000) batch *= 2;
  return batch;
}

// One repetition. Whatever else the machine does only adds time, so the best pass is the steadiest figure.
Timing best_pass(benchmark::State& state, const Pass& pass, int batch) {
  pass.renew();
  pass.run();  // warms the caches
  const auto items = static_cast<double>(pass.items);
  Timing best{.bytes = static_cast<double>(pass.bytes) / items};
  while (state.KeepRunningBatch(batch)) {
    best.nanoseconds = std::min(best.nanoseconds, nanoseconds_for(pass, batch) / batch / items);
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(pass.items));
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(pass.bytes));
  state.counters["best_ns_per_item"] = best.nanoseconds;
  return best;
}

void initialize(const std::vector<std::string>& flags) {
  // Short repetitions in random order: a busy moment then spoils one repetition of several benchmarks, not
  // all of one. Later flags override these.
  static std::vector<std::string> arguments = {
      "assay-bench", "--benchmark_repetitions=6", std::string("--benchmark_min_time=0.002") + ASSAY_SECONDS,
      "--benchmark_enable_random_interleaving=true", "--benchmark_display_aggregates_only=true"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  std::vector<char*> argv(arguments.size());
  std::transform(arguments.begin(), arguments.end(), argv.begin(),
                 [](std::string& text) { return text.data(); });
  int argc = static_cast<int>(argv.size());
  benchmark::Initialize(&argc, argv.data());
  if (argc > 1) throw std::runtime_error(std::string("Google Benchmark has no option ") + argv[1]);
}

}  // namespace

std::shared_ptr<Fixture> make_fixture(const std::vector<Job>& jobs) {
  auto fixture = std::make_shared<Fixture>();
  for (const Job& job : jobs) fixture->entries.emplace_back(job);
  // Most modes see valid documents only, and would not notice a validator that accepts everything.
  from_text(fixture, &Entry::invalid, Outcome::invalid).run();
  return fixture;
}

Pass make_pass(const std::shared_ptr<Fixture>& fixture, std::string_view mode) {
  if (mode == "parse") return bare_parse(fixture, &Entry::valid);
  if (mode == "text") return from_text(fixture, &Entry::valid, Outcome::valid);
  if (mode == "unpadded") return pass_over(fixture, &Entry::valid, check_unpadded);
  if (mode == "lines") return from_lines(fixture);
  if (mode == "simdjson") return from_simdjson(fixture);
  if (mode == "schema") return pass_over(fixture, &Entry::valid, check_from_schema);
  for (const ValueLibrary& library : value_libraries()) {
    if (mode == library.name) return from_values(fixture, library);
  }
  if (mode == "invalid-parse") return bare_parse(fixture, &Entry::invalid);
  if (mode == "invalid") return from_text(fixture, &Entry::invalid, Outcome::invalid);
  if (mode == "explain") return pass_over(fixture, &Entry::invalid, explain_all);
  if (mode == "explain-valid") return pass_over(fixture, &Entry::valid, explain_valid);
  if (mode == "fill") return pass_over(fixture, &Entry::valid, fill_all);
  if (mode == "schema-parse") return bare_parse(fixture, &Entry::schema_text);
  if (mode == "compile") return pass_over(fixture, &Entry::schema_text, compile_schema);
  if (mode == "lint") return pass_over(fixture, &Entry::schema_text, lint_schema);
  if (mode == "compat") return compat_pass(fixture);
  if (mode == "generate")
    return pass_over(fixture, &Entry::schema_text, generate_documents, generated_documents);
  if (mode == "threads-1") return on_threads(fixture, 1);
  if (mode == "threads-2") return on_threads(fixture, 2);
  throw std::logic_error("unknown mode");
}

Results time_benchmarks(const std::vector<Benchmark>& benchmarks, const std::vector<std::string>& flags) {
  initialize(flags);
  Results results;
  if (benchmarks.empty()) return results;
  for (const Benchmark& one : benchmarks) {
    // Google Benchmark needs the same number of iterations, and so the same batch, in every repetition.
    benchmark::RegisterBenchmark(one.name.c_str(),
                                 [&, batch = batch_size(one.pass)](benchmark::State& state) {
                                   results.record(one.name, best_pass(state, one.pass, batch));
                                 });
  }
  SilentReporter silent;
  benchmark::RunSpecifiedBenchmarks(flags.empty() ? &silent : nullptr);
  benchmark::Shutdown();
  return results;
}

}  // namespace assay::bench
