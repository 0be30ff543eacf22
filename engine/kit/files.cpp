#include "kit/files.h"

#include <fstream>
#include <sstream>
#include <stdexcept>

#include "support/text.h"

namespace assay {

std::string read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || is_directory(path)) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::vector<std::string> read_lines(const std::filesystem::path& path) {
  std::vector<std::string> lines;
  std::istringstream text{std::string(without_byte_order_mark(read_file(path)))};
  for (std::string line; std::getline(text, line);) {
    if (line.find_first_not_of(" \t\r") != std::string::npos) lines.push_back(line);
  }
  return lines;
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  return equals_ignoring_case(path.extension().native(), extension);
}

}  // namespace assay
