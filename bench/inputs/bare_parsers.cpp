#include "bare_parsers.h"

#include <libfyaml.h>
#include <toml++/toml.h>

namespace assay::bench {

bool parse_bare_yaml(std::string_view text) {
  fy_parse_cfg settings{};
  settings.flags = static_cast<fy_parse_cfg_flags>(FYPCF_DEFAULT_VERSION_1_2 | FYPCF_JSON_NONE);
  fy_parser* parser = fy_parser_create(&settings);
  if (parser == nullptr || fy_parser_set_string(parser, text.data(), text.size()) != 0) return false;
  while (fy_event* event = fy_parser_parse(parser)) fy_parser_event_free(parser, event);
  const bool is_parsed = !fy_parser_get_stream_error(parser);
  fy_parser_destroy(parser);
  return is_parsed;
}

bool parse_bare_toml(std::string_view text) {
  try {
    return !toml::parse(text).empty();
  } catch (const toml::parse_error&) {
    return false;
  }
}

}  // namespace assay::bench
