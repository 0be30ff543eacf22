// What is measured. A benchmark is a workload in a mode, and is named "<workload>/<mode>".
#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "assay/options.h"
#include "kit/values/values.h"

namespace assay::bench {

// A schema with documents whose outcomes are known.
struct Job {
  std::string schema;
  Options options = {};
  std::vector<std::string> valid = {};
  std::vector<std::string> invalid = {};
};

// Names of the ways to measure a workload; passes.cpp has their meaning.
using Modes = std::vector<std::string_view>;

inline Modes join(std::initializer_list<Modes> lists) {
  Modes all;
  for (const Modes& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

inline Modes value_modes() {
  Modes names;
  for (const ValueLibrary& library : value_libraries()) names.push_back(library.name);
  return names;
}

inline const Modes check_modes = {"parse", "text", "simdjson"};
inline const Modes compile_modes = {"schema-parse", "compile", "lint"};
inline const Modes thread_modes = {"threads-1", "threads-2"};
inline const Modes document_modes =
    join({check_modes,
          value_modes(),
          {"unpadded", "lines", "schema", "invalid-parse", "invalid", "explain", "explain-valid", "fill"}});
inline const Modes corpus_modes = join({document_modes, compile_modes, {"compat", "generate"}});

struct Workload {
  std::string name;
  Modes modes;
  std::function<std::vector<Job>()> load;  // called only if one of its benchmarks is selected
};

using Workloads = std::vector<Workload>;

// Generated, and the same on every platform.
void add_dispatch(Workloads& workloads);
void add_unevaluated(Workloads& workloads);
void add_patterns(Workloads& workloads, const Options& with_backends);
void add_strings(Workloads& workloads);
void add_samples(Workloads& workloads);
void add_sweeps(Workloads& workloads);

// Read from folders, whose layouts are in docs/benchmark-reference.md.
void add_corpora(Workloads& workloads, const std::filesystem::path& folder);
void add_mcp(Workloads& workloads, const std::filesystem::path& folder);
void add_a2ui(Workloads& workloads, const std::filesystem::path& folder);

// Writes a job as a corpus, with its invalid documents in invalid.jsonl.
void write_corpus(const Job& job, const std::filesystem::path& folder);
}  // namespace assay::bench
