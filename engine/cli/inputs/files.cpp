#include "cli/inputs/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <set>

#include "cli/outputs/console.h"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;

Refusal cannot_read(std::error_code error = {errno, std::generic_category()}) {
  return {Status::unreadable, fmt::format("cannot read it: {}", error.message())};
}

// Links to folders are followed; `seen` ends their loops.
void list_folder(const fs::path& folder, const FileFilter& filter, std::set<fs::path>& seen,
                 std::vector<ListedFile>& files) {
  std::error_code error;
  const fs::path real = fs::canonical(folder, error);
  if (!error && !seen.insert(real).second) return;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    entries.push_back(*at);
  }
  if (error) files.push_back({folder, cannot_read(error)});
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    const std::string& path = entry.path().native();
    if (entry.is_directory(error)) {
      if (entry.path().filename() != ".git") list_folder(path, filter, seen, files);
    } else if (error == std::errc::permission_denied) {
      files.push_back({path, cannot_read(error)});  // it may be a folder
    } else if (filter.accepts(path) && entry.is_other(error)) {
      complain(path + ": left out, since it is not a regular file");
    } else if (filter.accepts(path)) {
      files.push_back({path});
    }
  }
}

}  // namespace

std::vector<ListedFile> list_files(const std::string& path, const FileFilter& filter) {
  std::error_code error;
  if (path == standard_input || !fs::is_directory(path, error)) return {{path}};
  std::set<fs::path> seen;
  std::vector<ListedFile> files;
  list_folder(path, filter, seen, files);
  if (files.empty()) return {{path, Refusal(Status::unreadable, filter.none_found)}};
  for (ListedFile& file : files)
    file.path.erase(0, file.path.starts_with("./") && file.path != "./-" ? 2 : 0);
  return files;
}

std::string_view display_name(std::string_view path) { return path == standard_input ? "<stdin>" : path; }

File::File(const std::string& path)
    : decompressor_(decompressor_for(path)),
      descriptor_(path == standard_input ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) {
  if (descriptor_ < 0) throw cannot_read();
  struct stat about {};
  if (!decompressor_ && fstat(descriptor_, &about) == 0 && S_ISREG(about.st_mode))
    expected_size_ = about.st_size;
}

File::~File() { close(descriptor_); }

// Whatever comes before a fault in an archive is given out first.
std::size_t File::read(char* into, std::size_t size) {
  if (!decompressor_) return read_bytes(into, size);
  while (decompressor_->fault() == nullptr) {
    if (const std::size_t count = decompressor_->decompress(unread_, {into, size})) return count;
    if (!unread_.empty() || decompressor_->fault() != nullptr) continue;
    compressed_.resize(std::size_t{128} << 10);
    unread_ = std::string_view(compressed_).substr(0, read_bytes(compressed_.data(), compressed_.size()));
    if (unread_.empty() && decompressor_->may_end()) return 0;
    if (unread_.empty()) throw Refusal(Status::unreadable, "the archive is cut short");
  }
  throw Refusal(Status::unreadable, fmt::format("cannot decompress it: {}", decompressor_->fault()));
}

std::size_t File::read_bytes(char* into, std::size_t size) const {
  while (true) {
    const ssize_t count = ::read(descriptor_, into, size);
    if (count >= 0) return count;
    if (errno != EAGAIN && errno != EINTR) throw cannot_read();
    pollfd readable{descriptor_, POLLIN, 0};  // some CI runners hand down a non-blocking pipe
    poll(&readable, 1, -1);
  }
}

std::string File::read_all(std::uint64_t max_size, const std::function<bool(std::string_view)>& is_enough) {
  if (expected_size_ > max_size && !is_enough) throw Refusal::too_large(max_size);
  // Room that is only reserved costs no memory, so the text is cleared a step at a time.
  constexpr std::size_t step = std::size_t{256} << 10;
  std::string text;
  text.reserve((expected_size_ > max_size ? step : expected_size_) + 1 + text_padding);
  std::size_t size = 0;
  while (true) {
    const std::size_t wanted = size <= expected_size_ ? std::min(expected_size_ - size + 1, step) : step;
    text.resize(size + wanted + text_padding);
    const std::size_t count = read(&text[size], wanted);
    size += count;
    if (size > max_size) throw Refusal::too_large(max_size);
    if (count == 0 || (is_enough && is_enough(std::string_view(text).substr(0, size)))) break;
    if (expected_size_ > max_size) throw Refusal::too_large(max_size);
  }
  text.resize(size);
  return text;
}

}  // namespace assay::cli
