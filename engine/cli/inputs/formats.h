// The formats that the command reads, and how a file's name chooses one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace assay::cli {

enum class InputFormat : std::uint8_t { json, jsonc, json5, jsonl, concatenated, yaml, toml };

// By the extension, or by a name that is known to hold comments; in either case. An archive's own extension
// is passed over.
std::optional<InputFormat> format_of(std::string_view path);

// Whether a schema says, as editors let it, that its documents have comments or trailing commas.
bool allows_comments(std::string_view schema_json);

// By its byte-order mark.
bool is_utf16(std::string_view text);
// Turns text that starts with UTF-16's byte-order mark into UTF-8. Throws Refusal if it is broken.
void decode_utf16(std::string& text);
// For the formats that must be UTF-8, where a parser would only complain of odd bytes. Throws Refusal.
void refuse_utf16(std::string_view text);

}  // namespace assay::cli
