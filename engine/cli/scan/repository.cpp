#include "cli/scan/repository.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "cli/scan/program.h"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;

ProgramRun ask_git(const Path& folder, const std::vector<std::string>& options) {
  // A repository's own configuration could name a program for core.fsmonitor.
  std::vector<std::string> arguments{"git", "-C", folder, "-c", "core.fsmonitor=false"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  arguments.insert(arguments.end(), {"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
  try {
    // Within a hook, git sets these for the repository that the commit is in, which may not be the folder's.
    return run_program(arguments, SIZE_MAX, {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"});
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::string(error.what()) + "; install it, or give --no-ignore");
  }
}

// git lists only the files of a repository, so the folder is lent an empty one (gitrepository-layout(5)).
ProgramRun ask_git_without_repository(const Path& folder) {
  std::string empty = fs::absolute(fs::temp_directory_path() / "assay-XXXXXX");
  if (mkdtemp(empty.data()) == nullptr) throw std::runtime_error("cannot make the folder " + empty);
  struct Remover {
    Path path;
    ~Remover() {
      std::error_code ignored;
      fs::remove_all(path, ignored);
    }
  } const repository{empty};
  fs::create_directory(repository.path / "objects");
  fs::create_directory(repository.path / "refs");
  std::ofstream(repository.path / "HEAD") << "ref: refs/heads/main\n";
  return ask_git(folder, {"--git-dir", empty, "--work-tree", "."});
}

// `below` is empty, or the way from the top folder to this one with a slash at its end.
void add_unignored_files(const Path& folder, const std::string& below, std::vector<FolderEntry>& files) {
  ProgramRun listing;
  if (find_above(folder, {".git"})) listing = ask_git(folder, {});
  // A folder that is ignored as a whole gives nothing, but whoever names it means it.
  if (!listing.succeeded || listing.output.empty()) listing = ask_git_without_repository(folder);
  if (!listing.succeeded) return files.push_back({below, false, "git cannot list it"});

  std::istringstream names(listing.output);
  for (std::string name; std::getline(names, name, '\0');) {
    struct stat about {};
    if (lstat((folder.native() + "/" + name).c_str(), &about) != 0) {
      // git also lists a file that has been deleted since the last commit.
      if (errno != ENOENT && errno != ENOTDIR) files.push_back({below + name, false, std::strerror(errno)});
    } else if (S_ISREG(about.st_mode) || S_ISLNK(about.st_mode)) {
      files.push_back({below + name, S_ISLNK(about.st_mode)});
    } else if (S_ISDIR(about.st_mode) && path_exists(folder / name / ".git")) {
      add_unignored_files(real_path(folder / name), Path(below + name) / "", files);
    }
  }
}

void add_all_files(const Path& folder, const std::string& below, std::vector<FolderEntry>& files) {
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    const std::string name = at->path().filename();
    if (at->is_symlink() || at->is_regular_file()) {
      files.push_back({below + name, at->is_symlink()});
    } else if (at->is_directory() && name != ".git") {
      add_all_files(at->path(), below + name + "/", files);
    }
  }
  if (error) files.push_back({below, false, error.message()});
}

}  // namespace

std::vector<FolderEntry> list_repository(const Path& folder, bool with_ignored) {
  std::vector<FolderEntry> files;
  (with_ignored ? add_all_files : add_unignored_files)(real_path(folder), "", files);
  std::sort(files.begin(), files.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  return files;
}

}  // namespace assay::cli
