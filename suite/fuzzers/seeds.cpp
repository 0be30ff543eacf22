// fuzz-seeds FOLDER FILE...: turns files of test cases into first inputs, in FOLDER/<fuzzer>/.
#include <filesystem>
#include <string>

#include <fmt/format.h>

#include "assay/json.h"
#include "fuzzers/separator.h"
#include "kit/files.h"

namespace assay::fuzzers {
namespace {

class Seeder {
 public:
  explicit Seeder(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void add_case(Value test_case) {
    data_.clear();
    if (const auto data = test_case.find("data")) data_.push_back(*data);
    if (const auto tests = test_case.find("tests")) {
      for (const Value test : tests->items()) data_.push_back(test.find("data").value_or(Value()));
    }
    std::string documents;
    for (const Value data : data_) {
      if (data.type() == Type::string) write("formats", std::string(data.string()));
      write("text", data.to_json());
      documents += "," + data.to_json();
    }
    if (const auto schema = test_case.find("schema")) {
      write("validate", "[" + std::to_string(++cases_) + "," + schema->to_json() + documents + "]");
      add_keywords(*schema, "https://example.com/a/b.json");
    }
  }

 private:
  void add_keywords(Value schema, std::string base) {
    if (schema.type() == Type::array) {
      for (const Value item : schema.items()) add_keywords(item, base);
    }
    if (schema.type() != Type::object) return;
    for (const auto& [name, value] : schema.members()) {
      if (value.type() == Type::number) add_number(value);
      if (value.type() == Type::string) {
        const std::string text(value.string());
        if (name == "pattern") add_pattern(text);
        if (name == "$id" || name == "$ref")
          write("references", fmt::format("{0}{1}{2}{1}{2}", base, separator, text));
        if (name == "$id") base = text;
      }
      add_keywords(value, base);
    }
  }

  void add_number(Value bound) {
    for (const Value data : data_) {
      if (data.type() == Type::number) write("numbers", data.to_json() + separator + bound.to_json());
    }
  }

  void add_pattern(std::string seed) {
    for (const Value data : data_) {
      if (data.type() == Type::string) (seed += separator) += data.string();
    }
    write("patterns", seed + separator + "ab a");
  }

  void write(const char* fuzzer, const std::string& seed) const {
    create_directories(folder_ / fuzzer);
    write_file(folder_ / fuzzer / std::to_string(std::hash<std::string>()(seed)), seed);
  }

  std::filesystem::path folder_;
  std::vector<Value> data_;
  std::size_t cases_ = 0;
};

}  // namespace
}  // namespace assay::fuzzers

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  assay::fuzzers::Seeder seeder(argv[1]);
  for (int i = 2; i < argc; ++i) {
    const assay::json::Document cases(assay::read_file(argv[i]));
    if (cases.root().type() != assay::Type::array) continue;
    for (const assay::Value test_case : cases.root().items()) seeder.add_case(test_case);
  }
}
