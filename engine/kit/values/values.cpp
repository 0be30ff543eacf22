#include "kit/values/values.h"

#include <nlohmann/json.hpp>

#ifdef ASSAY_RAPIDJSON
#include "assay/views/rapidjson.h"
#endif
#ifdef ASSAY_BOOST_JSON
#include <boost/json/src.hpp>

#include "assay/views/boost_json.h"
#endif

namespace assay {
namespace {

template <class Json>
std::optional<ParsedValue> parse_nlohmann(std::string_view text) {
  const auto value = std::make_shared<Json>(Json::parse(text, nullptr, false));
  return value->is_discarded() ? std::nullopt : std::optional(ParsedValue(value));
}

#ifdef ASSAY_RAPIDJSON
std::optional<ParsedValue> parse_rapidjson(std::string_view text) {
  const auto value = std::make_shared<rapidjson::Document>();
  value->Parse<rapidjson::kParseFullPrecisionFlag>(text.data(), text.size());
  return value->HasParseError() ? std::nullopt : std::optional(ParsedValue(value));
}
#endif

#ifdef ASSAY_BOOST_JSON
std::optional<ParsedValue> parse_boost(std::string_view text) {
  boost::json::parse_options options;
  options.max_depth = 1024;
  options.numbers = boost::json::number_precision::precise;
  std::error_code error;
  const auto value = std::make_shared<boost::json::value>(boost::json::parse(text, error, {}, options));
  return error ? std::nullopt : std::optional(ParsedValue(value));
}
#endif

}  // namespace

const std::vector<ValueLibrary>& value_libraries() {
  static const std::vector<ValueLibrary> libraries = {
      {"nlohmann", false, parse_nlohmann<nlohmann::json>},
      {"ordered-json", false, parse_nlohmann<nlohmann::ordered_json>},
#ifdef ASSAY_RAPIDJSON
      {"rapidjson", true, parse_rapidjson},
#endif
#ifdef ASSAY_BOOST_JSON
      {"boost-json", false, parse_boost},
#endif
  };
  return libraries;
}

}  // namespace assay
