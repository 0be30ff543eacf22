#include "cli/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uriparser/Uri.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <set>

#include "cli/result.h"
#include "support/characters.h"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;

Refusal cannot_read() {
  return {Status::unreadable, fmt::format("cannot read it: {}", std::generic_category().message(errno))};
}

// Links to folders are followed; `seen` ends their loops.
void list_folder(const fs::path& folder, bool any_extension, std::set<fs::path>& seen,
                 std::vector<std::string>& files) {
  std::error_code error;
  if (!seen.insert(fs::canonical(folder, error)).second) return;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
  if (error) files.push_back(folder);
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_directory(error)) {
      if (entry.path().filename() != ".git") list_folder(entry.path(), any_extension, seen, files);
    } else if (!entry.is_other(error) && (any_extension || format_of(entry.path().native()))) {
      files.push_back(entry.path());
    }
  }
}

}  // namespace

std::optional<InputFormat> format_of(std::string_view path) {
  std::string extension(path.substr(std::min(path.rfind('.'), path.size())));
  for (char& c : extension) c = to_lower(c);
  if (extension == ".json") return InputFormat::json;
  if (extension == ".jsonl" || extension == ".ndjson") return InputFormat::jsonl;
  if (extension == ".yaml" || extension == ".yml") return InputFormat::yaml;
  if (extension == ".toml") return InputFormat::toml;
  return std::nullopt;
}

std::vector<std::string> list_files(const std::string& path, bool any_extension) {
  std::error_code error;
  if (path == standard_input || !fs::is_directory(path, error)) return {path};
  std::set<fs::path> seen;
  std::vector<std::string> files;
  list_folder(path, any_extension, seen, files);
  for (std::string& file : files) file.erase(0, file.starts_with("./") && file != "./-" ? 2 : 0);
  return files;
}

std::string_view display_name(std::string_view path) { return path == standard_input ? "<stdin>" : path; }

std::string path_to_uri(std::string_view path) {
  std::string uri(std::strlen("file://") + 3 * path.size() + 1, '\0');
  uriUnixFilenameToUriStringA(std::string(path).c_str(), uri.data());
  return uri.substr(0, uri.find('\0'));
}

std::string uri_to_path(std::string_view uri_path) {
  std::string path(uri_path);
  path.resize(uriUnescapeInPlaceA(path.data()) - path.data());
  return path;
}

File::File(const std::string& path)
    : descriptor_(path == standard_input ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) {
  if (descriptor_ < 0) throw cannot_read();
}

File::~File() { close(descriptor_); }

std::size_t File::read(char* into, std::size_t size) const {
  const ssize_t count = ::read(descriptor_, into, size);
  if (count < 0) throw cannot_read();
  return count;
}

std::string File::read_all(std::uint64_t max_size) const {
  const auto check_size = [max_size](std::uint64_t size) {
    if (size > max_size) throw Refusal::too_large(max_size);
  };
  struct stat about {};
  const std::size_t expected = fstat(descriptor_, &about) == 0 && S_ISREG(about.st_mode) ? about.st_size : 0;
  check_size(expected);

  std::string text(expected + 1 + text_padding, '\0');
  std::size_t size = 0;
  while (const std::size_t count = read(&text[size], text.size() - text_padding - size)) {
    size += count;
    check_size(size);
    if (size + text_padding == text.size()) text.resize(2 * text.size());
  }
  text.resize(size);
  return text;
}

void refuse_utf16(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw Refusal(Status::malformed, "the text is UTF-16; save it as UTF-8");
  }
}

}  // namespace assay::cli
