// Standard output and standard error.
#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace assay::cli {

// Fills each standard descriptor that is closed with one that cannot be used. Otherwise the next file to be
// opened would take its number, and get the output.
void reserve_standard_descriptors();

// False, with `errno` set, if it fails.
bool write_all(int descriptor, std::string_view text);
// Writes all of the text or ends the process: quietly if the pipe is closed, else with a message.
void write_output(std::string_view text);
void write_error(std::string_view text);

// Writes "assay: <message>" to standard error.
void complain(std::string_view message);
// Does that and ends the process with status 2, whatever other threads are waiting for.
[[noreturn]] void fail(std::string_view message);
[[noreturn]] void fail(const std::exception& error);

// Whether the file descriptor is a terminal that understands escape sequences.
bool is_terminal(int descriptor);
bool wants_colour(int descriptor);

}  // namespace assay::cli
