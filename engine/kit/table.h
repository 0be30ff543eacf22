// Tables of figures, written for a terminal, as Markdown or as JSON. Text in a table always stays text.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace assay::table {

// A pattern or a subject, which is shown in quotes and cut short.
struct Quoted {
  std::string text;
};

// Text that lines up as numbers do, such as "1.5x".
struct Figure {
  std::string text;
};

using Cell = std::variant<std::monostate, std::string, Quoted, Figure, std::size_t, double>;

struct Table {
  std::string key;                   // in JSON
  std::string title;                 // may be empty
  std::vector<std::string> columns;  // in JSON, with "_" for " "
  std::vector<std::vector<Cell>> rows{};
};

enum class Output { text, markdown, json };

// In JSON, an array of an object for each row.
std::string write(const Table& table, Output output = Output::text);

// Those that have rows, each followed by a blank line. In JSON, an object of them all, by key, and a version.
std::string write(const std::vector<Table>& tables, Output output);

std::string escape_markdown(std::string_view text);

// Of the figures that exist; nothing if none does.
std::optional<double> geometric_mean(const std::vector<std::optional<double>>& figures);

}  // namespace assay::table
