#include "workloads/templates.h"

#include <fmt/format.h>

#include <array>

namespace assay::bench {
namespace {

constexpr std::array<std::string_view, 32> words = {
    "name",   "label",   "owner",  "path",    "version", "target", "source", "enabled",
    "port",   "timeout", "region", "image",   "command", "format", "level",  "mode",
    "prefix", "limit",   "cache",  "service", "token",   "branch", "output", "retries",
    "host",   "user",    "group",  "scope",   "policy",  "index",  "status", "description"};

// Replaces each "%" and the letter after it.
template <class Replacement>
std::string substitute(std::string_view text, Replacement replacement) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '%') {
      out += replacement(text[++at]);
    } else {
      out += text[at];
    }
  }
  return out;
}

}  // namespace

std::string property_name(std::size_t index) {
  const std::size_t count = words.size();
  return fmt::format("{}_{}", words[index % count], words[(index / count + index * 7 + 1) % count]);
}

std::string numbered(std::string_view text, std::size_t index) {
  return substitute(text, [&](char letter) -> std::string {
    switch (letter) {
      case 'i': return std::to_string(index);
      case 'j': return std::to_string(index + 1);
      case 'p': return property_name(index);
      default: return {'%', letter};
    }
  });
}

std::vector<std::string> each_numbered(std::string_view text, std::size_t count) {
  std::vector<std::string> texts(count);
  for (std::size_t index = 0; index < count; ++index) texts[index] = numbered(text, index);
  return texts;
}

std::string repeat(std::string_view text, std::size_t count) {
  return comma_separated(each_numbered(text, count));
}

std::string comma_separated(const std::vector<std::string>& texts) {
  std::string out;
  for (const std::string& text : texts) out.append(out.empty() ? "" : ",").append(text);
  return out;
}

std::string draw(const std::vector<std::string>& templates, Random& random) {
  return substitute(templates[random() % templates.size()], [&](char letter) -> std::string {
    const std::size_t number = random();
    switch (letter) {
      case 'n': return std::to_string(number % 999 + 1);
      case 'o': return std::to_string(number % 256);
      case 'm': return fmt::format("{:02}", number % 12 + 1);
      case 'x': return fmt::format("{:04x}", number % 0x10000);
      case 'w': return std::string(words[number % words.size()]);
      case 'b': return number % 2 == 0 ? "true" : "false";
      default: return {'%', letter};
    }
  });
}

std::string draw_array(const std::vector<std::string>& templates, std::size_t count, Random& random) {
  std::vector<std::string> items(count);
  for (std::string& item : items) item = draw(templates, random);
  return fmt::format("[{}]", comma_separated(items));
}

Job array_job(const Items& items, std::size_t items_per_document, std::size_t documents) {
  Random random;
  Job job{.schema = fmt::format(
              R"({{"$schema":"https://json-schema.org/draft/2020-12/schema","type":"array","items":{}}})",
              items.schema)};
  job.valid.resize(documents);
  for (std::string& document : job.valid) document = draw_array(items.valid, items_per_document, random);
  job.invalid = {draw_array({items.invalid}, 1, random)};
  return job;
}

void add_items(Workloads& workloads, std::string name, const Items& items) {
  workloads.push_back({std::move(name), check_modes, [items] { return std::vector{array_job(items)}; }});
}

}  // namespace assay::bench
