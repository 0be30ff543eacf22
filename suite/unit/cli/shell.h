// Runs the built programs as a user would: from a shell, in a folder of the test's own.
#pragma once

#include <filesystem>
#include <string>

namespace assay::test {

struct ShellRun {
  std::string output;  // of both streams
  int status = 0;
};

// An empty folder, removed with all it holds when the test ends.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  const std::filesystem::path& folder() const { return folder_; }
  // Makes the folders on the way too.
  void write(const std::string& name, const std::string& text) const;
  ShellRun run(const std::string& command) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace assay::test
