// Standard output and standard error, and making users' text safe to show there.
#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <string_view>

namespace assay::cli {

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

// Appends well-formed UTF-8 that stays on its line and cannot steer a terminal: control characters and
// changes of writing direction become "\uXXXX", and stray bytes become U+FFFD.
void append_printable(std::string& out, std::string_view text);
std::string printable(std::string_view text);

// The terminal cells that printable text takes.
std::size_t display_width(std::string_view text);

// Appends a JSON string literal, also for text that is not UTF-8, as a file's name may be.
void append_json_string(std::string& out, std::string_view text);

}  // namespace assay::cli
