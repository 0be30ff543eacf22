#include "table.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace assay::regex_bench {
namespace {

constexpr int json_version = 1;
constexpr std::size_t shown_characters = 48;

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&~$!@#:.").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string cell_text(const Cell& cell, Output output) {
  const bool json = output == Output::json;
  if (const auto* count = std::get_if<std::size_t>(&cell)) return std::to_string(*count);
  if (const auto* number = std::get_if<double>(&cell))
    return fmt::format("{:.{}f}", *number, json || *number < 10 ? 2 : *number < 100 ? 1 : 0);
  if (const auto* word = std::get_if<std::string>(&cell)) return json ? quote(*word) : *word;
  const auto* quoted = std::get_if<Quoted>(&cell);
  if (quoted == nullptr) return json ? "null" : "-";
  const std::string text = quote(json ? quoted->text : clip(quoted->text, shown_characters));
  return output == Output::markdown ? escape_markdown(text) : text;
}

std::string json_table(const Table& table) {
  std::string out;
  for (const auto& row : table.rows) {
    out += out.empty() ? "\n{" : ",\n{";
    for (std::size_t i = 0; i < row.size(); ++i) {
      std::string key = table.columns[i];
      std::replace(key.begin(), key.end(), ' ', '_');
      out += fmt::format("{}{}:{}", i == 0 ? "" : ",", quote(key), cell_text(row[i], Output::json));
    }
    out += '}';
  }
  return fmt::format(",\n{}:[{}]", quote(table.key), out);
}

bool is_numeric(const Table& table, std::size_t column) {
  return std::any_of(table.rows.begin(), table.rows.end(), [&](const auto& row) {
    return std::holds_alternative<std::size_t>(row[column]) || std::holds_alternative<double>(row[column]);
  });
}

std::string markdown_table(const Table& table) {
  std::string out = fmt::format("### {}\n\n|", table.title);
  for (const std::string& column : table.columns) out += fmt::format(" {} |", column);
  out += "\n|";
  for (std::size_t i = 0; i < table.columns.size(); ++i) out += is_numeric(table, i) ? "--:|" : "---|";
  for (const auto& row : table.rows) {
    out += "\n|";
    for (const Cell& cell : row) out += fmt::format(" {} |", cell_text(cell, Output::markdown));
  }
  return out + "\n\n";
}

std::string terminal_table(const Table& table) {
  std::vector<std::string> lines(table.rows.size() + 1);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::vector<std::string> texts{table.columns[column]};
    for (const auto& row : table.rows) texts.push_back(cell_text(row[column], Output::table));
    std::size_t width = 0;
    for (const std::string& text : texts) width = std::max(width, count_code_points(text));
    const bool right = is_numeric(table, column);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string padding(width - count_code_points(texts[i]), ' ');
      lines[i].append("  ").append(right ? padding + texts[i] : texts[i] + padding);
    }
  }
  std::string out = table.title + '\n';
  for (const std::string& line : lines) out += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return out + '\n';
}

}  // namespace

std::string write(const std::vector<Table>& tables, Output output) {
  std::string out;
  for (const Table& table : tables) {
    if (output == Output::json) {
      out += json_table(table);
    } else if (!table.rows.empty()) {
      out += output == Output::markdown ? markdown_table(table) : terminal_table(table);
    }
  }
  return output == Output::json ? fmt::format("{{\"version\":{}{}}}\n", json_version, out) : out;
}

}  // namespace assay::regex_bench
