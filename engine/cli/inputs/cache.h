// The schemas that `assay fetch` downloaded.
//
// A project's assay.lock says which bytes each URL stands for, and the user's cache holds files under their
// hashes. So projects can share the cache, and a file in it is either whole or not there.
//
//   assay.lock   {"version": 1, "files": {"https://example.com/a.json": {"sha256": "9f86..."}}}
//   the cache    v1/9f86....json
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "cli/inputs/paths.h"

namespace assay::cli {

inline constexpr const char* config_name = ".assay.yaml";

// The nearest folder, from this real one up, that has .assay.yaml or .git, or else assay.lock; or else this
// one.
Path project_folder(const Path& start);
// Empty if the environment names none.
Path cache_folder();
// By its extension. Any other URL must give JSON.
bool is_yaml_url(const std::string& url);

// Threads may share it.
class Cache {
 public:
  // Gives the bytes at a URL, or throws std::runtime_error.
  using Download = std::function<std::string(const std::string& url)>;

  // Reads nothing until it is asked for a file.
  explicit Cache(Path project) : project_(std::move(project)) {}
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  ~Cache();

  // `find` does this when it first needs to. Throws std::runtime_error if the lock cannot be used.
  void read_lock();

  // From now on, `find` downloads what is missing or, with `update`, everything. This waits for any other
  // fetch in the project to end.
  void start_fetching(Download download, bool update);
  // Writes assay.lock, without the URLs that were not asked for if `prune` is set. Says what was done.
  std::string finish_fetching(bool prune);

  // The file that holds the URL's bytes, or nothing if the lock does not have it and nothing is being
  // fetched. Throws std::runtime_error if it cannot be had, or differs from the lock.
  std::optional<Path> find(const std::string& url);

 private:
  struct Answer {
    std::once_flag once;
    std::optional<Path> path;
    std::string failure;
  };

  std::optional<Path> obtain(const std::string& url, const std::string& locked_hash);

  Path project_;
  Download download_;
  bool update_ = false;
  int guard_ = -1;  // the project's folder, locked while fetching

  std::mutex mutex_;
  bool is_lock_read_ = false;
  std::map<std::string, std::string> hashes_;  // by URL
  std::map<std::string, Answer> answers_;
  std::size_t downloads_ = 0;
  bool has_changed_ = false;
};

}  // namespace assay::cli
