// Workloads of real schemas and documents, read from folders.
#include <algorithm>
#include <map>
#include <stdexcept>

#include "assay/assay.h"
#include "assay/json.h"
#include "kit/display.h"
#include "kit/files.h"
#include "workloads/templates.h"

namespace assay::bench {
namespace {

namespace fs = std::filesystem;

std::string read_text(const fs::path& path) { return std::string(without_byte_order_mark(read_file(path))); }

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::vector<fs::path> entries(fs::directory_iterator{folder}, fs::directory_iterator{});
  std::sort(entries.begin(), entries.end());
  return entries;
}

// The folder if it holds the file, else its subfolders that do.
std::vector<fs::path> folders_with(const std::string& file, const fs::path& folder) {
  if (fs::exists(folder / file)) return {fs::canonical(folder)};
  std::vector<fs::path> found = sorted_entries(folder);
  std::erase_if(found, [&](const fs::path& entry) { return !fs::exists(entry / file); });
  if (found.empty()) throw std::runtime_error("no " + file + " in " + folder.string() + " or its subfolders");
  return found;
}

Value member_of(Value object, const std::string& name) {
  const std::optional<Value> found = object.find(name);
  if (!found) throw std::runtime_error("a line has no member " + quote(name));
  return *found;
}

// The document with a number in place of one of its string values.
std::string mutate(std::string document, Random& random) {
  std::vector<std::pair<std::size_t, std::size_t>> strings;
  for (std::size_t start = document.find('"'); start < document.size();) {
    std::size_t end = start + 1;
    while (end < document.size() && document[end] != '"') end += document[end] == '\\' ? 2 : 1;
    const std::size_t next = document.find_first_not_of(" \t\r", end + 1);
    if (next != std::string::npos && document[next] != ':') strings.emplace_back(start, end + 1 - start);
    start = document.find('"', end + 1);
  }
  if (strings.empty()) return document;
  const auto [start, length] = strings[random() % strings.size()];
  return document.replace(start, length, "-12.5");
}

// Up to 100 mutations that the plain walk rejects. The plan's answers are then checked
// against that walk.
void add_mutations(Job& job) {
  Validator validator{compile(job.schema, job.options)};
  Random random;
  for (int tries = 0; tries < 200 && job.invalid.size() < 100 && !job.valid.empty(); ++tries) {
    std::string document = mutate(job.valid[random() % job.valid.size()], random);
    const Report report = validator.explain(document, {.plain_walk = true});
    if (report.outcome == Outcome::invalid) job.invalid.push_back(std::move(document));
  }
}

std::vector<Job> load_corpus(const fs::path& folder) {
  Job job{.schema = read_text(folder / "schema.json"), .valid = read_lines(folder / "instances.jsonl")};
  job.options.formats = Formats::annotate;  // as the corpora's labels and the peers assume
  add_mutations(job);
  return {job};
}

// With the default options, under which most dialects check formats. What they reject is left out.
std::vector<Job> load_with_defaults(const fs::path& folder) {
  Job job{.schema = read_text(folder / "schema.json"), .valid = read_lines(folder / "instances.jsonl")};
  const Schema schema = compile(job.schema);
  std::erase_if(job.valid, [&](const std::string& document) {
    return schema.explain(document, {.plain_walk = true}).outcome != Outcome::valid;
  });
  return {job};
}

std::vector<Job> load_mcp_tools(const fs::path& file) {
  std::vector<Job> jobs;
  for (const std::string& line : read_lines(file)) {
    const json::Document tool(line);
    for (const char* key : {"inputSchema", "outputSchema"}) {
      if (const auto schema = tool.root().find(key)) jobs.push_back({schema->to_json(), Options::mcp()});
    }
  }
  return jobs;
}

std::vector<Job> load_mcp_examples(const fs::path& revision) {
  std::vector<Job> jobs;
  for (const fs::path& type : sorted_entries(revision / "examples")) {
    Job& job = jobs.emplace_back(Job{read_text(revision / "schema.json")});
    job.options.fragment = "/$defs/" + type.filename().string();
    for (const fs::path& example : sorted_entries(type)) job.valid.push_back(read_text(example));
    add_mutations(job);
  }
  return jobs;
}

Job a2ui_job(const fs::path& revision, const fs::path& schema, const fs::path& catalog) {
  Job job{read_text(revision / schema), Options::a2ui()};
  job.options.formats = Formats::assert;
  job.options.name = schema.filename();
  job.options.registry["catalog.json"] = read_text(revision / catalog);
  for (const fs::path& file : sorted_entries(revision / "json")) {
    job.options.registry[file.filename()] = read_text(file);
  }
  return job;
}

std::vector<Job> load_a2ui(const fs::path& revision) {
  std::vector<Job> jobs;
  std::map<std::pair<fs::path, fs::path>, std::size_t> job_index;
  for (const std::string& line : read_lines(revision / "flat.jsonl")) {
    const json::Document message(line);
    const fs::path schema = member_of(message.root(), "schema").string();
    const fs::path catalog = member_of(message.root(), "catalog").string();
    const auto [entry, is_new] = job_index.try_emplace({schema, catalog}, jobs.size());
    if (is_new) jobs.push_back(a2ui_job(revision, schema, catalog));
    Job& job = jobs[entry->second];
    auto& documents = member_of(message.root(), "valid").boolean() ? job.valid : job.invalid;
    documents.push_back(member_of(message.root(), "data").to_json());
  }
  return jobs;
}

void write_lines(const fs::path& path, const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).append("\n");
  write_file(path, text);
}

}  // namespace

void add_corpora(Workloads& workloads, const fs::path& folder) {
  for (const fs::path& corpus : folders_with("instances.jsonl", folder)) {
    workloads.push_back(
        {"corpus/" + corpus.filename().string(), corpus_modes, [=] { return load_corpus(corpus); }});
    workloads.push_back({"default-options/" + corpus.filename().string(), {"parse", "text"}, [=] {
                           return load_with_defaults(corpus);
                         }});
  }
}

void add_mcp(Workloads& workloads, const fs::path& folder) {
  workloads.push_back({"mcp/tools", compile_modes, [=] { return load_mcp_tools(folder / "tools.jsonl"); }});
  for (const fs::path& revision : folders_with("examples", folder / "schema")) {
    workloads.push_back(
        {"mcp/" + revision.filename().string(), document_modes, [=] { return load_mcp_examples(revision); }});
  }
}

void add_a2ui(Workloads& workloads, const fs::path& folder) {
  for (const fs::path& revision : folders_with("flat.jsonl", folder)) {
    workloads.push_back({"a2ui/" + revision.filename().string(), join({document_modes, {"compile"}}),
                         [=] { return load_a2ui(revision); }});
  }
}

void write_corpus(const Job& job, const fs::path& folder) {
  fs::create_directories(folder);
  write_file(folder / "schema.json", job.schema);
  write_lines(folder / "instances.jsonl", job.valid);
  write_lines(folder / "invalid.jsonl", job.invalid);
}

}  // namespace assay::bench
