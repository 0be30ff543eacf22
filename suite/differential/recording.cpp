#include "differential/recording.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "assay/json.h"
#include "driver/fields.h"
#include "support/text.h"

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

}  // namespace assay::suite
