// The files of a folder that git does not ignore. git itself is asked, so the answer is the one users know.
#pragma once

#include <string>
#include <vector>

#include "cli/inputs/paths.h"

namespace assay::cli {

struct FolderEntry {
  std::string name;  // its path in the folder
  bool is_link = false;
  std::string failure = {};  // why it cannot be read or listed
};

// The regular files and links below a folder, with those of submodules, in sorted order. Links to folders are
// not followed. Outside a repository, .gitignore files count all the same. Throws std::runtime_error if git
// is needed and cannot be run.
std::vector<FolderEntry> list_repository(const Path& folder, bool with_ignored);

}  // namespace assay::cli
