// The only code in assay that opens a connection. curl does the work, with the user's proxy and certificates.
#pragma once

#include <atomic>
#include <cstddef>
#include <set>
#include <string>

namespace assay::cli {

// Once the hosts are all allowed, threads may share it.
class Downloader {
 public:
  // Allows the host of a URL, with its port. Any other URI allows nothing.
  void allow_host_of(const std::string& url);

  // The JSON or YAML at a URL. Throws std::runtime_error if it, or a redirect on the way, is not on an
  // allowed host over HTTPS, or if the answer is too large, too slow or neither JSON nor YAML.
  std::string get(const std::string& url);

 private:
  std::string checked_address(const std::string& url) const;

  std::set<std::string> hosts_;
  std::atomic<std::size_t> requests_ = 0;
};

}  // namespace assay::cli
