// What the programs need that differs between Linux and macOS. The rest of them keeps to POSIX.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>

namespace assay::kit {

// The ends to read and to write, which no program that this one runs inherits. Throws std::system_error.
std::array<int, 2> open_pipe();

// The variables as NAME=VALUE, up to a null pointer.
char** environment_variables();

// Empty if the system does not say.
std::filesystem::path running_program();

// Asks for huge pages behind the first few megabytes of an allocation, where the system has them.
void ask_for_huge_pages(void* memory, std::size_t size);

}  // namespace assay::kit
