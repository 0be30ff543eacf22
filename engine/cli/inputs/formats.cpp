#include "cli/inputs/formats.h"

#include <fnmatch.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "assay/json.h"
#include "cli/inputs/archives.h"
#include "cli/result.h"
#include "support/text.h"

namespace assay::cli {
namespace {

constexpr std::array<std::pair<std::string_view, InputFormat>, 8> extensions = {{
    {".json", InputFormat::json},
    {".jsonc", InputFormat::jsonc},
    {".json5", InputFormat::json5},
    {".jsonl", InputFormat::jsonl},
    {".ndjson", InputFormat::jsonl},
    {".yaml", InputFormat::yaml},
    {".yml", InputFormat::yaml},
    {".toml", InputFormat::toml},
}};

bool is_known_to_hold_comments(const std::filesystem::path& path) {
  const std::string name = path.filename();
  for (const char* pattern :
       {"tsconfig*.json", "jsconfig*.json", "devcontainer.json", ".devcontainer.json", ".eslintrc.json"}) {
    if (fnmatch(pattern, name.c_str(), FNM_CASEFOLD) == 0) return true;
  }
  // Absolute, since the working directory may be that folder.
  std::error_code error;
  const std::filesystem::path folder =
      std::filesystem::absolute(path, error).lexically_normal().parent_path();
  return equals_ignoring_case(folder.filename().native(), ".vscode");
}

}  // namespace

std::optional<InputFormat> format_of(std::string_view path) {
  path = without_archive_extension(path);
  const std::string_view written = path.substr(std::min(path.rfind('.'), path.size()));
  for (const auto& [extension, format] : extensions) {
    if (!equals_ignoring_case(written, extension)) continue;
    return format == InputFormat::json && is_known_to_hold_comments(path) ? InputFormat::jsonc : format;
  }
  return std::nullopt;
}

bool allows_comments(std::string_view schema_json) {
  const auto is_set = [schema_json](std::string_view name) {
    if (schema_json.find(name) == std::string_view::npos) return false;  // spares most schemas a parse
    const json::Document schema(schema_json, SIZE_MAX);
    const Value value = schema.root().find(name).value_or(Value());
    return value.type() == Type::boolean && value.boolean();
  };
  return is_set("allowComments") || is_set("allowTrailingCommas");
}

bool is_utf16(std::string_view text) { return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"); }

void refuse_utf16(std::string_view text) {
  if (is_utf16(text)) throw Refusal(Status::malformed, "the text is UTF-16; save it as UTF-8");
}

void decode_utf16(std::string& text) {
  if (!is_utf16(text)) return;
  if (text.size() > INT32_MAX) refuse_utf16(text);  // too long for ICU
  UErrorCode error = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open("UTF-16", &error));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &error);
  const icu::UnicodeString units(text.data(), static_cast<int32_t>(text.size()), converter.getAlias(), error);
  if (U_FAILURE(error) != 0) {
    throw Refusal(Status::malformed, "the text starts as UTF-16, but is cut short or has a lone surrogate");
  }
  text.clear();
  units.toUTF8String(text);
}

}  // namespace assay::cli
