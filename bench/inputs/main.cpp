// assay-bench-inputs: times the assay command from start to exit on large files of each kind.
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "bare_parsers.h"
#include "kit/files.h"
#include "kit/table.h"
#include "orders.h"

namespace assay::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* usage =
    "Usage: assay-bench-inputs [all|exports|formats [MEGABYTES]]\n\n"
    "Times the assay command on generated files in the temporary folder: an export of 1000 MB, unless "
    "MEGABYTES\n"
    "says otherwise, and a fiftieth of that in each other format.\n";

struct Cost {
  double seconds = std::numeric_limits<double>::infinity();
  double megabytes = 0;  // of memory, at the peak
};

// The best time of a few runs, each in a process of its own, which must end with the status.
Cost measure(const std::string& name, int expected_status, const std::function<int()>& work) {
  Cost cost;
  for (int run = 0; run < 3; ++run) {
    for (const char* output : {"valid.jsonl", "invalid.jsonl"}) fs::remove(output);
    const auto start = std::chrono::steady_clock::now();
    const pid_t child = fork();
    if (child == 0) std::_Exit(work());
    int status = 0;
    rusage usage{};
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || !WIFEXITED(status) ||
        WEXITSTATUS(status) != expected_status) {
      throw std::runtime_error(fmt::format("{} did not end with status {}", name, expected_status));
    }
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    cost = {std::min(cost.seconds, time.count()),
            std::max(cost.megabytes, static_cast<double>(usage.ru_maxrss) * 1024 / 1e6)};
  }
  return cost;
}

Cost validate(std::vector<const char*> arguments, int expected_status = 0) {
  arguments.insert(arguments.begin(), {"assay", "validate"});
  const std::string name = fmt::format("{}", fmt::join(arguments, " "));
  arguments.push_back(nullptr);
  return measure(name, expected_status, [&] {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    return execv(ASSAY_COMMAND, const_cast<char* const*>(arguments.data()));
  });
}

std::string read_whole(const char* path) {
  std::string text(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(text.size()));
  return text;
}

Cost bare_parse(bool (*parse)(std::string_view), const char* path) {
  return measure(path, 0, [=] { return parse(read_whole(path)) ? 0 : 1; });
}

// What it costs just to put the file's bytes into another.
Cost bare_copy(const char* path) {
  return measure(path, 0, [=] { return fs::copy_file(path, "valid.jsonl") ? 0 : 1; });
}

class Bench {
 public:
  explicit Bench(std::size_t bytes) : bytes_(bytes) { write_file("order.json", order_schema()); }

  void run_exports() {
    const char* file = make("good.jsonl", Layout::lines, bytes_);
    const Cost lines = note("JSON Lines", validate({"order.json", file}));
    file = make("array.json", Layout::array, bytes_);
    const Cost each = note("--each", validate({"order.json", file, "--each", "/orders"}));
    add_target("--each / JSON Lines", each.seconds / lines.seconds, 2);
    add_target("--each, MB of memory", each.megabytes, 64);
    file = make("indented.json", Layout::indented, bytes_ / 2);
    note("--each, indented", validate({"order.json", file, "--each", "/orders"}));
    file = make("values.json", Layout::concatenated, bytes_ / 2);
    note("concatenated", validate({"order.json", file, "--input-format", "concatenated"}));

    file = make("mixed.jsonl", Layout::lines, bytes_, true);
    const Cost quiet = note("3% bad, --quiet", validate({"order.json", file, "-q"}, 1));
    const Cost summary = note("3% bad, --summary", validate({"order.json", file, "--summary"}, 1));
    const Cost split = note("3% bad, split", validate({"order.json", file, "-q", "--valid-to", "valid.jsonl",
                                                       "--invalid-to", "invalid.jsonl"},
                                                      1));
    note("a plain copy of that file", bare_copy(file));
    add_target("--summary / --quiet", summary.seconds / quiet.seconds, 1.5);
    add_target("split / --quiet", split.seconds / quiet.seconds, 1.5);
  }

  void run_formats() {
    const std::size_t bytes = bytes_ / 50;
    const char* const all = "order.json#/$defs/all";
    note("JSON", validate({all, make("a.json", Layout::indented, bytes)}));
    note("JSONC", validate({all, make("a.jsonc", Layout::jsonc, bytes)}));
    note("JSON5", validate({all, make("a.json5", Layout::json5, bytes)}));

    const char* file = make("a.yaml", Layout::yaml, bytes);
    const Cost yaml = note("YAML", validate({all, file}));
    add_target("YAML / bare events",
               yaml.seconds / note("libfyaml", bare_parse(parse_bare_yaml, file)).seconds, 1.4);
    add_target("YAML, memory / file", yaml.megabytes / file_megabytes(), 8);

    file = make("stream.yaml", Layout::yaml_stream, bytes);
    note("YAML stream", validate({"order.json", file}));
    const Cost stream = note("YAML stream, one core", validate({"order.json", file, "-j1"}));
    add_target("YAML stream, one core / bare events",
               stream.seconds / note("libfyaml", bare_parse(parse_bare_yaml, file)).seconds, 1.4);

    file = make("a.toml", Layout::toml, bytes);
    const Cost toml = note("TOML", validate({all, file}));
    const Cost bare = note("toml++", bare_parse(parse_bare_toml, file));
    add_target("TOML / bare parse", toml.seconds / bare.seconds, 1.3);
    add_target("TOML, memory / bare parse", toml.megabytes / bare.megabytes, 1.3);
  }

  std::string text() const { return table::write({runs_, targets_}, table::Output::text); }

 private:
  // It takes the place of the last file.
  const char* make(const char* name, Layout layout, std::size_t bytes, bool has_bad_rows = false) {
    if (!file_.empty()) fs::remove(file_);
    file_ = name;
    write_orders(file_, layout, bytes, has_bad_rows);
    const int descriptor = open(name, O_RDONLY);
    fsync(descriptor);  // or the system would write it out during a run
    close(descriptor);
    return name;
  }

  double file_megabytes() const { return static_cast<double>(fs::file_size(file_)) / 1e6; }

  Cost note(const std::string& name, Cost cost) {
    runs_.rows.push_back(
        {name, file_megabytes(), cost.seconds * 1000, file_megabytes() / cost.seconds, cost.megabytes});
    return cost;
  }

  void add_target(const std::string& name, double measured, double limit) {
    targets_.rows.push_back(
        {name, measured, fmt::format("at most {}", limit), measured <= limit ? "met" : "MISSED"});
  }

  std::size_t bytes_;
  fs::path file_;
  table::Table runs_{"", "", {"Run", "file, MB", "ms", "MB/s", "memory, MB"}};
  table::Table targets_{"", "", {"Targets", "measured", "target", ""}};
};

}  // namespace
}  // namespace assay::bench

int main(int argc, char** argv) {
  using namespace assay::bench;
  const std::string group = argc > 1 ? argv[1] : "all";
  const std::size_t megabytes = argc > 2 ? std::strtoul(argv[2], nullptr, 10) : 1000;
  if (argc > 3 || megabytes == 0 || (group != "all" && group != "exports" && group != "formats")) {
    fmt::print(group == "--help" ? stdout : stderr, "{}", usage);
    return group == "--help" ? 0 : 2;
  }
  int status = 0;
  std::string folder;
  try {
    folder = fs::absolute(fs::temp_directory_path() / "assay-XXXXXX");
    if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
    fs::current_path(folder);
    Bench bench(megabytes * 1'000'000);
    if (group != "formats") bench.run_exports();
    if (group != "exports") bench.run_formats();
    fmt::print("{}", bench.text());
  } catch (const std::exception& error) {
    fmt::print(stderr, "assay-bench-inputs: {}\n", error.what());
    status = 1;
  }
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  return status;
}
