#include "cli/shell.h"

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "paths.h"

namespace assay::test {

Sandbox::Sandbox() {
  std::string name = testing::TempDir() + "assay-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void Sandbox::write(const std::string& name, const std::string& text) const {
  std::filesystem::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << text;
}

ShellRun Sandbox::run(const std::string& command) const {
  setenv("FOLDER", folder_.c_str(), 1);
  setenv("PROGRAMS", program_path("assay").parent_path().c_str(), 1);
  setenv("CASES", source_path("suite/unit/cli").c_str(), 1);
  // The user's own cache, proxy and git settings stay out of it. fetch_server.py writes the certificate.
  setenv("ASSAY_CACHE_DIR", (folder_ / ".cache").c_str(), 1);
  setenv("CURL_CA_BUNDLE", (folder_ / "certificate.pem").c_str(), 1);
  // curl refuses this proxy before it connects, so a case that names another host by mistake reaches nothing.
  setenv("https_proxy", "refused://proxy", 1);
  setenv("no_proxy", "127.0.0.1", 1);
  unsetenv("NO_PROXY");
  // Within a git hook these name assay's own repository, which a case must not change.
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}) unsetenv(name);
  setenv("GIT_CONFIG_GLOBAL", "/dev/null", 1);
  setenv("COMMAND", command.c_str(), 1);
  FILE* pipe = popen(R"(cd "$FOLDER" && PATH="$PROGRAMS:$PATH" bash -c "$COMMAND" 2>&1 </dev/null)", "r");
  ShellRun run;
  for (int byte = std::fgetc(pipe); byte != EOF; byte = std::fgetc(pipe)) {
    run.output += static_cast<char>(byte);
  }
  const int status = pclose(pipe);
  run.status = WEXITSTATUS(status);
  return run;
}

}  // namespace assay::test
