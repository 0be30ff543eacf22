#include "cli/inputs/paths.h"

#include <uriparser/Uri.h>

#include <cstring>

#include "cli/inputs/files.h"
#include "support/uri.h"

namespace assay::cli {

bool path_exists(const std::string& path) {
  std::error_code error;
  return path == standard_input || std::filesystem::exists(std::filesystem::symlink_status(path, error));
}

Path real_path(const Path& path) {
  std::error_code error;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
}

Path named_path(const std::string& path) {
  const Path folder = Path(path).parent_path();
  return real_path(folder / ".") / Path(path).filename();
}

std::string short_path(const Path& absolute) {
  static const Path working_folder = real_path(".");
  const Path relative = absolute.lexically_relative(working_folder);
  return is_inside(absolute, working_folder) && relative != standard_input ? relative : absolute;
}

bool is_inside(const Path& path, const Path& folder) {
  const Path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::string path_to_uri(std::string_view path) {
  std::string uri(std::strlen("file://") + 3 * path.size() + 1, '\0');
  uriUnixFilenameToUriStringA(std::string(path).c_str(), uri.data());
  return uri.substr(0, uri.find('\0'));
}

std::string uri_to_path(std::string_view uri_path) { return percent_decode(uri_path); }

}  // namespace assay::cli
