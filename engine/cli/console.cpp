#include "cli/console.h"

#include <fmt/core.h>
#include <poll.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>

#include "support/text.h"

namespace assay::cli {
namespace {

constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {  // some CI runners hand down a non-blocking pipe
      pollfd writable{descriptor, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Written without an early exit, so that it is vectorised.
bool is_printable_ascii(std::string_view text) {
  unsigned char others = 0;
  for (const char byte : text) others |= static_cast<unsigned char>(byte - ' ') >= 95 ? 1 : 0;
  return others == 0;
}

// Calls `visit` with each code point, negative for stray bytes, and its text.
template <class Visit>
void for_each_code_point(std::string_view text, Visit visit) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t end = 0; end < text.size();) {
    const std::size_t start = end;
    UChar32 code_point = 0;
    U8_NEXT(bytes, end, text.size(), code_point);  // NOLINT
    visit(code_point, text.substr(start, end - start));
  }
}

bool is_unprintable(UChar32 code_point) {
  const auto categories = U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK;
  return (U_GET_GC_MASK(code_point) & categories) != 0 ||
         u_hasBinaryProperty(code_point, UCHAR_BIDI_CONTROL) || code_point == 0xFFFE ||
         code_point == 0xFFFF;  // XML forbids these two
}

}  // namespace

void write_output(std::string_view text) {
  if (write_all(STDOUT_FILENO, text)) return;
  if (errno == EPIPE) std::_Exit(128 + SIGPIPE);
  fail(fmt::format("cannot write the output: {}", std::strerror(errno)));
}

void write_error(std::string_view text) { write_all(STDERR_FILENO, text); }

void complain(std::string_view message) { write_error("assay: " + printable(message) + "\n"); }

void fail(std::string_view message) {
  complain(message);
  std::_Exit(2);
}

void fail(const std::exception& error) {
  fail(dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what());
}

bool is_terminal(int descriptor) { return isatty(descriptor) == 1 && environment("TERM") != "dumb"; }

bool wants_colour(int descriptor) { return is_terminal(descriptor) && environment("NO_COLOR").empty(); }

void append_printable(std::string& out, std::string_view text) {
  if (is_printable_ascii(text)) {
    out += text;
    return;
  }
  for_each_code_point(text, [&out](UChar32 code_point, std::string_view character) {
    if (code_point < 0) {
      out += replacement_character;
    } else if (is_unprintable(code_point)) {
      out += fmt::format("\\u{:04x}", code_point);
    } else {
      out += character;
    }
  });
}

std::string printable(std::string_view text) {
  std::string out;
  append_printable(out, text);
  return out;
}

std::size_t display_width(std::string_view text) {
  if (is_printable_ascii(text)) return text.size();
  std::size_t width = 0;
  for_each_code_point(text, [&width](UChar32 code_point, std::string_view) {
    if ((U_GET_GC_MASK(code_point) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return;
    const int east_asian = u_getIntPropertyValue(code_point, UCHAR_EAST_ASIAN_WIDTH);
    width += east_asian == U_EA_WIDE || east_asian == U_EA_FULLWIDTH ? 2 : 1;
  });
  return width;
}

void append_json_string(std::string& out, std::string_view text) {
  if (is_printable_ascii(text)) return append_quoted(out, text);
  std::string well_formed;
  for_each_code_point(text, [&well_formed](UChar32 code_point, std::string_view character) {
    well_formed += code_point < 0 ? replacement_character : character;
  });
  append_quoted(out, well_formed);
}

}  // namespace assay::cli
