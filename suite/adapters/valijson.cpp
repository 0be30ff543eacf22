// valijson behind the protocol of docs/protocol.md.
#include <string>

#include <valijson/adapters/rapidjson_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "protocol.h"

namespace {

using adapter::Json;
using valijson::SchemaParser;
using valijson::adapters::RapidJsonAdapter;

class Checker {
 public:
  Checker(const std::string& dialect, const Json& schema, const Json& registry) {
    const auto fetch = [&](const std::string& uri) -> const rapidjson::Document* {
      const auto found = registry.FindMember(uri.c_str());
      if (found == registry.MemberEnd()) return nullptr;
      return new rapidjson::Document(adapter::parse(adapter::to_json(found->value).c_str()));
    };
    SchemaParser parser(dialect.find("draft-04") != std::string::npos ? SchemaParser::kDraft4
                                                                      : SchemaParser::kDraft7);
    parser.populateSchema(RapidJsonAdapter(schema), schema_, fetch,
                          [](const rapidjson::Document* fetched) { delete fetched; });
  }

  bool accepts(const Json& instance) {
    return validator_.validate(schema_, RapidJsonAdapter(instance), nullptr);
  }

 private:
  valijson::Schema schema_;
  valijson::Validator validator_;
};

}  // namespace

int main() {
  adapter::serve<Checker>(R"({"language": "c++", "name": "valijson", "version": ")" VALIJSON_VERSION R"(",
    "dialects": ["http://json-schema.org/draft-04/schema#", "http://json-schema.org/draft-07/schema#"],
    "homepage": "https://github.com/tristanpenman/valijson",
    "issues": "https://github.com/tristanpenman/valijson/issues",
    "source": "https://github.com/tristanpenman/valijson"})");
}
