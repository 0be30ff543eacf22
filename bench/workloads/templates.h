// Makes schemas and documents from JSON text with placeholders.
//
// In a document, %n is a number from 1 to 999, %o one from 0 to 255, %m one from 01 to 12, %x four
// hexadecimal digits, %w a word and %b a boolean.
#pragma once

#include <cstddef>
#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/workload.h"

namespace assay::bench {

// The standard fixes this engine's output but not that of the distributions, so they are not used.
using Random = std::minstd_rand;

// A different name for each index below 1,024, such as "label_owner".
std::string property_name(std::size_t index);

// Replaces %i by the index, %j by the next one and %p by its property name.
std::string numbered(std::string_view text, std::size_t index);
// The text numbered from 0 to `count` - 1.
std::vector<std::string> each_numbered(std::string_view text, std::size_t count);
// The same, separated by commas.
std::string repeat(std::string_view text, std::size_t count);
std::string comma_separated(const std::vector<std::string>& texts);

// One of the templates, with its placeholders filled.
std::string draw(const std::vector<std::string>& templates, Random& random);
// An array of `count` of them.
std::string draw_array(const std::vector<std::string>& templates, std::size_t count, Random& random);

// A schema for one item, and templates of items. A reference starts with "#/items".
struct Items {
  std::string schema;
  std::vector<std::string> valid;
  std::string invalid;
};

// Arrays of those items: in a long document, the cost of a call does not hide the cost of the keyword.
Job array_job(const Items& items, std::size_t items_per_document = 100, std::size_t documents = 20);
void add_items(Workloads& workloads, std::string name, const Items& items);

}  // namespace assay::bench
