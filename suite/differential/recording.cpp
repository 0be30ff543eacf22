#include "differential/recording.h"

#include <algorithm>
#include <array>
#include <memory>
#include <sstream>
#include <stdexcept>

#include <bzlib.h>
#include <fmt/format.h>

#include "assay/json.h"
#include "cases/fields.h"
#include "kit/files.h"

namespace assay::suite {
namespace {

// Adds new keywords, quoted, to the table.
std::string write_testimony(const Testimony& testimony, std::vector<std::string>& keywords) {
  if (testimony.verdict == Testimony::Verdict::valid) return "true";
  if (testimony.verdict != Testimony::Verdict::invalid) return quote(to_string(testimony.verdict));
  std::vector<std::string> pairs;
  for (const auto& [location, keyword] : testimony.failures) {
    const std::size_t index = std::find(keywords.begin(), keywords.end(), quote(keyword)) - keywords.begin();
    if (index == keywords.size()) keywords.push_back(quote(keyword));
    pairs.push_back(fmt::format("{},{}", location, index));
  }
  return json_array(pairs);
}

Testimony read_testimony(Value answer, const std::vector<std::string>& keywords) {
  using Verdict = Testimony::Verdict;
  if (answer.type() == Type::array && answer.size() % 2 == 0) {
    std::vector<std::size_t> numbers;
    for (const Value& number : answer.items()) numbers.push_back(std::stoul(number.to_json()));
    Testimony testimony{Verdict::invalid};
    for (std::size_t i = 0; i < numbers.size(); i += 2)
      testimony.failures.emplace(numbers[i], keywords.at(numbers[i + 1]));
    return testimony;
  }
  const std::string text = answer.to_json(100);
  if (text == "true") return {Verdict::valid};
  for (const Verdict verdict : {Verdict::refused, Verdict::crashed, Verdict::skipped}) {
    if (text == quote(to_string(verdict))) return {verdict};
  }
  throw std::runtime_error(text + " is not an answer");
}

constexpr std::string_view version_line = R"({"version":1})";
constexpr std::size_t largest_case_file = std::size_t{1} << 30;

// bzip2 packs these texts a tenth tighter than xz does.
std::string compress(std::string text) {
  if (text.size() > largest_case_file) throw std::runtime_error("the cases take more than 1 GiB");
  auto size =
      static_cast<unsigned>(text.size() + text.size() / 100 + 600);  // the bound that its manual gives
  std::string bytes(size, '\0');
  if (BZ2_bzBuffToBuffCompress(bytes.data(), &size, text.data(), text.size(), 9, 0, 0) != BZ_OK) {
    throw std::runtime_error("cannot compress the cases");
  }
  return bytes.erase(size);
}

std::string decompress(std::string bytes) {
  bz_stream stream{};
  if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) throw std::bad_alloc();
  const std::unique_ptr<bz_stream, decltype(&BZ2_bzDecompressEnd)> owner(&stream, BZ2_bzDecompressEnd);
  stream.next_in = bytes.data();
  stream.avail_in = bytes.size();
  std::string text;
  std::array<char, 1 << 16> buffer;
  int status = BZ_OK;
  do {
    if (text.size() > largest_case_file) throw std::runtime_error("it holds more than 1 GiB");
    stream.next_out = buffer.data();
    stream.avail_out = buffer.size();
    status = BZ2_bzDecompress(&stream);
    text.append(buffer.data(), buffer.size() - stream.avail_out);
  } while (status == BZ_OK && stream.avail_out == 0);
  if (status != BZ_STREAM_END) throw std::runtime_error("it is not a whole bzip2 file");
  return text;
}

std::string write_registry(const Registry& registry) {
  Fields texts;
  for (const auto& [uri, text] : registry) texts.emplace_back(uri, quote(text));
  return json_object(texts);
}

Case read_heading(const std::string& line, std::shared_ptr<const Registry>& last_registry) {
  const json::Document document(line);
  const Value heading = document.root();
  Case read;
  read.file = string_member(heading, "file");
  read.description = string_member(heading, "description");
  const std::optional<Dialect> dialect = find_dialect(string_member(heading, "dialect"));
  if (!dialect) throw std::runtime_error("a case has an unknown dialect");
  read.dialect = *dialect;
  if (read.dialect == Dialect::v1 && read.file == "generated") read.group = Group::proposals;
  if (heading.find("formats")) read.formats = parse_formats(string_member(heading, "formats"));
  const std::optional<Value> texts = heading.find("registry");
  if (texts && texts->type() == Type::object) {
    Registry registry;
    for (const Member& text : texts->members()) registry.emplace(text.name, string_member(*texts, text.name));
    last_registry = std::make_shared<const Registry>(std::move(registry));
  }
  if (texts) read.registry = last_registry;
  return read;
}

std::vector<Case> read_cases(std::istream& lines) {
  std::string line;
  if (!std::getline(lines, line) || line != version_line) {
    throw std::runtime_error("it is not a file of cases, or is of a later version than this program reads");
  }
  std::vector<Case> cases;
  std::shared_ptr<const Registry> last_registry;
  while (std::getline(lines, line)) {
    Case& read = cases.emplace_back(read_heading(line, last_registry));
    std::getline(lines, read.schema);
    while (std::getline(lines, line) && !line.empty()) {
      read.tests.push_back({fmt::format("document {}", read.tests.size()), line});
    }
  }
  return cases;
}

}  // namespace

Recording Recording::parse(std::string_view text) {
  const json::Document document(text);
  const Value root = document.root();
  const std::string version = member(root, "version").to_json(100);
  if (version != "1" && version != "2") {
    throw std::runtime_error(fmt::format("it has version {}; this program reads 1 and 2", version));
  }
  std::vector<std::string> keywords;
  for (const Value& keyword : member(root, "keywords", Type::array).items()) {
    keywords.emplace_back(keyword.type() == Type::string ? keyword.string() : "");
  }
  Recording recording{member(root, "witness").to_json(), {}, std::stoi(version)};
  const Value sources = member(root, "sources", Type::object);
  for (const Member& source : sources.members()) {
    Cases& cases = recording.sources[std::string(source.name)];
    for (const auto& [hash, answers] : member(sources, source.name, Type::object).members()) {
      if (answers.type() != Type::array)
        throw std::runtime_error(quote(hash) + " must have an array of answers");
      std::vector<Testimony>& testimonies = cases[std::string(hash)];
      for (const Value& answer : answers.items()) testimonies.push_back(read_testimony(answer, keywords));
    }
  }
  return recording;
}

// One line for each case, so that a new case changes one line.
std::string Recording::to_json() const {
  std::vector<std::string> keywords;
  std::string body;
  for (const auto& [source, cases] : sources) {
    std::string lines;
    for (const auto& [hash, testimonies] : cases) {
      std::vector<std::string> answers;
      answers.reserve(testimonies.size());
      for (const Testimony& testimony : testimonies) answers.push_back(write_testimony(testimony, keywords));
      lines += fmt::format("{}\n{}:{}", lines.empty() ? "" : ",", quote(hash), json_array(answers));
    }
    body += fmt::format("{}\n{}:{{{}\n}}", body.empty() ? "" : ",", quote(source), lines);
  }
  return fmt::format("{{\"version\":{},\n\"witness\":{},\n\"sources\":{{{}}},\n\"keywords\":{}}}\n", version,
                     witness, body, json_array(keywords));
}

// 64-bit FNV-1a.
std::string hash_of(const Case& test_case) {
  std::uint64_t hash = 0xCBF29CE484222325;
  const auto add = [&](std::string_view text) {
    constexpr std::uint64_t prime = 0x100000001B3;
    for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * prime;
    hash = (hash ^ 0xFF) * prime;  // a byte that UTF-8 never has ends each part
  };
  add(to_string(test_case.dialect));
  add(test_case.formats ? to_string(*test_case.formats) : "");
  add(test_case.schema);
  for (const Test& test : test_case.tests) add(test.data);
  if (test_case.registry) {
    for (const auto& [uri, text] : *test_case.registry) {
      add(uri);
      // A checkout may change a file's line ends.
      std::string visible = text;
      std::erase_if(visible, [](char byte) { return byte == '\r'; });
      add(visible);
    }
  }
  return fmt::format("{:016x}", hash);
}

std::vector<Case> read_case_file(const std::filesystem::path& path) {
  std::string bytes = read_file(path);
  try {
    std::istringstream lines(decompress(std::move(bytes)));
    return read_cases(lines);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{}: {}", path.string(), error.what()));
  }
}

void write_case_file(const std::filesystem::path& path, std::span<const Case> cases) {
  std::string text = fmt::format("{}\n", version_line);
  const Registry* last_registry = nullptr;
  for (const Case& each : cases) {
    std::string registry;
    if (each.registry) {
      registry = each.registry.get() == last_registry ? quote("same") : write_registry(*each.registry);
      last_registry = each.registry.get();
    }
    text += json_object({{"file", quote(each.file)},
                         {"description", quote(each.description)},
                         {"dialect", quote(to_string(each.dialect))},
                         {"formats", each.formats ? quote(to_string(*each.formats)) : ""},
                         {"registry", registry}});
    text += fmt::format("\n{}\n", each.schema);
    for (const Test& test : each.tests) text += fmt::format("{}\n", test.data);
    text += '\n';
  }
  write_file(path, compress(std::move(text)));
}

}  // namespace assay::suite
