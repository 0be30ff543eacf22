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
