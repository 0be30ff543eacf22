// RapidJSON's validator behind the protocol of docs/protocol.md.
#include <map>
#include <memory>
#include <string>

#include <rapidjson/schema.h>

#include "protocol.h"

namespace {

using adapter::Json;

class Remotes : public rapidjson::IRemoteSchemaDocumentProvider {
 public:
  explicit Remotes(const Json& registry) : registry_(registry) {}

  // Some versions count the "#" or leave the last character out, so `length` is not used.
  const rapidjson::SchemaDocument* GetRemoteDocument(const char* reference, rapidjson::SizeType) override {
    const std::string uri = std::string(reference).substr(0, std::string(reference).find('#'));
    const auto found = registry_.FindMember(uri.c_str());
    if (found == registry_.MemberEnd()) return nullptr;
    const auto [entry, is_new] = compiled_.try_emplace(uri);
    if (is_new) entry->second = std::make_unique<rapidjson::SchemaDocument>(found->value, this);
    return entry->second.get();
  }

 private:
  const Json& registry_;
  std::map<std::string, std::unique_ptr<rapidjson::SchemaDocument>> compiled_;
};

class Checker {
 public:
  Checker(const std::string&, const Json& schema, const Json& registry)
      : remotes_(registry), schema_(schema, &remotes_), validator_(schema_) {}

  bool accepts(const Json& instance) {
    validator_.Reset();
    return instance.Accept(validator_) && validator_.IsValid();
  }

 private:
  Remotes remotes_;
  rapidjson::SchemaDocument schema_;
  rapidjson::SchemaValidator validator_;
};

}  // namespace

int main() {
  adapter::serve<Checker>(R"({"language": "c++", "name": "rapidjson", "version": ")" RAPIDJSON_VERSION_STRING
                          R"(",
    "dialects": ["http://json-schema.org/draft-04/schema#"],
    "homepage": "https://rapidjson.org/",
    "issues": "https://github.com/Tencent/rapidjson/issues",
    "source": "https://github.com/Tencent/rapidjson"})");
}
