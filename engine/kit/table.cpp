#include "kit/table.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "assay/json.h"
#include "kit/display.h"

namespace assay::table {
namespace {

constexpr int json_version = 1;
constexpr std::size_t shown_characters = 48;

std::string after_backslashes(std::string_view text, std::string_view characters) {
  std::string out;
  for (const char c : text) {
    if (characters.find(c) != std::string_view::npos) out += '\\';
    out += c;
  }
  return out;
}

std::string words(std::string_view text, Output output) {
  if (output == Output::text) return printable(text);
  if (output == Output::markdown) return escape_markdown(text);
  std::string literal;
  append_json_string(literal, text);
  return literal;
}

std::string cell_text(const Cell& cell, Output output) {
  const bool json = output == Output::json;
  if (const auto* count = std::get_if<std::size_t>(&cell)) return std::to_string(*count);
  if (const auto* number = std::get_if<double>(&cell)) {
    return fmt::format("{:.{}f}", *number, json || *number < 10 ? 2 : *number < 100 ? 1 : 0);
  }
  if (const auto* text = std::get_if<std::string>(&cell)) return words(*text, output);
  if (const auto* figure = std::get_if<Figure>(&cell)) return words(figure->text, output);
  const auto* quoted = std::get_if<Quoted>(&cell);
  if (quoted == nullptr) return json ? "null" : "-";
  if (json) return words(quoted->text, output);
  const std::string text = words(quote(clip(quoted->text, shown_characters)), output);
  // A subject is often an address, which must not become a link or a mention.
  return output == Output::markdown ? after_backslashes(text, "@:.") : text;
}

bool is_numeric(const Table& table, std::size_t column) {
  return std::ranges::any_of(table.rows, [&](const std::vector<Cell>& row) {
    const Cell& cell = row[column];
    return holds_alternative<std::size_t>(cell) || holds_alternative<double>(cell) ||
           holds_alternative<Figure>(cell);
  });
}

std::string json_table(const Table& table) {
  json::Writer out;
  out.open('[');
  for (const auto& row : table.rows) {
    out.open('{');
    for (std::size_t i = 0; i < row.size(); ++i) {
      out.name(escaped(table.columns[i], {{' ', "_"}})).literal(cell_text(row[i], Output::json));
    }
    out.close('}');
  }
  return out.close(']').take();
}

std::string markdown_table(const Table& table) {
  std::string out = table.title.empty() ? "|" : fmt::format("### {}\n\n|", escape_markdown(table.title));
  for (const std::string& column : table.columns) out += fmt::format(" {} |", escape_markdown(column));
  out += "\n|";
  for (std::size_t i = 0; i < table.columns.size(); ++i) out += is_numeric(table, i) ? "--:|" : "---|";
  for (const auto& row : table.rows) {
    out += "\n|";
    for (const Cell& cell : row) out += fmt::format(" {} |", cell_text(cell, Output::markdown));
  }
  return out + '\n';
}

// Under a title, the table is indented.
std::string terminal_table(const Table& table) {
  std::vector<std::string> lines(table.rows.size() + 1);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::vector<std::string> texts{printable(table.columns[column])};
    for (const auto& row : table.rows) texts.push_back(cell_text(row[column], Output::text));
    std::size_t width = 0;
    for (const std::string& text : texts) width = std::max(width, display_width(text));
    const bool right = is_numeric(table, column);
    const std::string_view gap = column == 0 && table.title.empty() ? "" : "  ";
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string padding(width - display_width(texts[i]), ' ');
      lines[i].append(gap).append(right ? padding + texts[i] : texts[i] + padding);
    }
  }
  std::string out = table.title.empty() ? "" : printable(table.title) + '\n';
  for (const std::string& line : lines) out += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return out;
}

}  // namespace

std::string write(const Table& table, Output output) {
  if (output == Output::json) return json_table(table);
  return output == Output::markdown ? markdown_table(table) : terminal_table(table);
}

std::string write(const std::vector<Table>& tables, Output output) {
  if (output == Output::json) {
    json::Writer out;
    out.open('{').name("version").number(json_version);
    for (const Table& table : tables) out.name(table.key).literal(json_table(table));
    return out.close('}').take() + '\n';
  }
  std::string out;
  for (const Table& table : tables) {
    if (!table.rows.empty()) out += write(table, output) + '\n';
  }
  return out;
}

std::string escape_markdown(std::string_view text) {
  return after_backslashes(printable(text), "\\`*_[]<>|&~!#$");
}

std::optional<double> geometric_mean(const std::vector<std::optional<double>>& figures) {
  double sum = 0;
  double count = 0;
  for (const std::optional<double>& figure : figures) {
    if (!figure) continue;
    sum += std::log(*figure);
    ++count;
  }
  if (count == 0) return std::nullopt;
  return std::exp(sum / count);
}

}  // namespace assay::table
