#include "cli/outputs/split.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "cli/inputs/archives.h"
#include "cli/inputs/files.h"
#include "cli/inputs/paths.h"
#include "cli/outputs/console.h"

namespace assay::cli {
namespace {

constexpr std::string_view standard_output = "-";

// What a path leads to, by whatever name or link.
class FileIdentity {
 public:
  // "-" stands for the descriptor.
  FileIdentity(const std::string& path, int descriptor)
      : exists_((path == "-" ? fstat(descriptor, &about_) : stat(path.c_str(), &about_)) == 0),
        path_(exists_ ? Path() : real_path(path)) {}

  // A terminal or /dev/null can be shared.
  bool clashes_with(const FileIdentity& other) const {
    if (!exists_ || !other.exists_) return !path_.empty() && path_ == other.path_;
    return about_.st_dev == other.about_.st_dev && about_.st_ino == other.about_.st_ino &&
           !S_ISCHR(about_.st_mode);
  }

 private:
  struct stat about_ {};
  bool exists_;
  Path path_;
};

void check_target(const std::string& path, std::span<const std::string> inputs, bool prints_results) {
  const auto refuse = [&](std::string_view why) {
    throw std::invalid_argument(fmt::format("will not write rows to {}: {}", path, why));
  };
  const FileIdentity target(path, STDOUT_FILENO);
  for (const std::string& input : inputs) {
    if (target.clashes_with({input, STDIN_FILENO})) refuse("this run reads that file");
  }
  if (prints_results && (path == standard_output || target.clashes_with({"-", STDOUT_FILENO}))) {
    refuse("the results go there; --quiet leaves them out");
  }
  if (without_archive_extension(path) != path) {
    refuse("they are not compressed; name a plain file, or pipe them to a compressor");
  }
}

std::string cannot_write(const std::string& path) {
  return fmt::format("cannot write {}: {}", path == standard_output ? "the output" : path,
                     std::strerror(errno));
}

int open_target(const std::string& path) {
  const int descriptor =
      path == standard_output ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_CREAT, 0666);
  if (descriptor < 0) throw std::invalid_argument(cannot_write(path));
  return descriptor;
}

}  // namespace

Split::Split(const std::optional<std::string>& valid_to, const std::optional<std::string>& invalid_to,
             std::span<const std::string> inputs, bool prints_results) {
  if (valid_to) check_target(*valid_to, inputs, prints_results);
  if (invalid_to) check_target(*invalid_to, inputs, prints_results);
  if (valid_to) valid_ = {*valid_to, open_target(*valid_to)};
  if (invalid_to) invalid_ = {*invalid_to, open_target(*invalid_to)};
  if (valid_to && invalid_to &&
      FileIdentity("-", valid_.descriptor).clashes_with({"-", invalid_.descriptor})) {
    throw std::invalid_argument("--valid-to and --invalid-to name the same file");
  }
  for (const Target* target : {&valid_, &invalid_}) {
    struct stat about {};
    const bool has_content =
        fstat(target->descriptor, &about) == 0 && S_ISREG(about.st_mode) && about.st_size > 0;
    if (has_content && target->path != standard_output && ftruncate(target->descriptor, 0) != 0) {
      throw std::invalid_argument(cannot_write(target->path));
    }
  }
}

void Split::write(std::string_view valid, std::string_view invalid, bool ends_row) {
  const auto write_to = [](const Target& target, std::string_view text) {
    if (!write_all(target.descriptor, text)) fail(cannot_write(target.path));
  };
  write_to(valid_, valid);
  write_to(invalid_, invalid);
  if (!invalid.empty()) is_in_row_ = !invalid.ends_with('\n');
  if (ends_row && is_in_row_) write_to(invalid_, "\n");
  is_in_row_ = is_in_row_ && !ends_row;
}

// Some file systems report a failed write only now.
void Split::close() {
  for (const Target* target : {&valid_, &invalid_}) {
    if (target->descriptor >= 0 && ::close(target->descriptor) != 0) fail(cannot_write(target->path));
  }
}

}  // namespace assay::cli
