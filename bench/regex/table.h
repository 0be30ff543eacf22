// Tables, written for a terminal, as Markdown or as JSON.
#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

namespace assay::regex_bench {

// A pattern or a subject. It is the user's text, so it is always quoted and escaped.
struct Quoted {
  std::string text;
};

using Cell = std::variant<std::monostate, std::string, Quoted, std::size_t, double>;

struct Table {
  std::string key;  // in JSON
  std::string title;
  std::vector<std::string> columns;  // in JSON, with "_" for " "
  std::vector<std::vector<Cell>> rows{};
};

enum class Output { table, markdown, json };

std::string write(const std::vector<Table>& tables, Output output);

}  // namespace assay::regex_bench
