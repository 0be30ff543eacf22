// What the programs need that differs between Linux and macOS. The rest of them keeps to POSIX.
#pragma once

#include <array>
#include <filesystem>

namespace assay::kit {

// The ends to read and to write, which no program that this one runs inherits. Throws std::system_error.
std::array<int, 2> open_pipe();

// The variables as NAME=VALUE, up to a null pointer.
char** environment_variables();

// Empty if the system does not say.
std::filesystem::path running_program();

}  // namespace assay::kit
