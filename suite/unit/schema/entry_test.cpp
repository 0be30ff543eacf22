// What a Schema says about its entry point.
#include <gmock/gmock.h>

#include "schema/helpers.h"

namespace assay::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(EntryPoint, ChecksNothingOnlyIfItRejectsNothingAndHoldsMore) {
  for (const char* schema : {
           R"({"$defs": {"a": {"type": "null"}}})",
           R"({"name": "ci", "jobs": {}})",
           R"({"name": "x", "required": [], "minLength": 0, "properties": {"a": {"title": "a"}}})",
           R"({"name": "x", "if": {"type": "null"}})",
           R"({"$ref": "#/$defs/any", "$defs": {"any": {}}})",
           R"({"$schema": "http://json-schema.org/draft-04/schema#", "const": 1})",
       }) {
    EXPECT_TRUE(compile(schema).checks_nothing()) << schema;
  }
  for (const char* schema : {
           "{}",
           "true",
           "false",
           R"({"title": "Anything", "default": 1, "$defs": {}})",
           R"({"name": "x", "required": ["a"]})",
           R"({"name": "x", "pattern": "a"})",
           R"({"name": "x", "oneOf": [{}, {}]})",
           R"({"name": "x", "additionalProperties": false})",
           R"({"items": {"$ref": "#/$defs/a"}, "$defs": {"a": {"type": "null"}}})",
       }) {
    EXPECT_FALSE(compile(schema).checks_nothing()) << schema;
  }
}

TEST(EntryPoint, SuggestsTheSchemasWithin) {
  EXPECT_THAT(compile(R"({"$defs": {"a/b": {"$defs": {"c": {}}}}, "definitions": {"d": {}}})").entry_points(),
              ElementsAre("#/$defs/a~1b", "#/definitions/d"));
  EXPECT_THAT(compile(R"({"spec": {"versions": [{"schema": {"openAPIV3Schema": {"type": "object"}}}]}})")
                  .entry_points(),
              ElementsAre("#/spec/versions/0/schema/openAPIV3Schema"));
  EXPECT_THAT(compile(R"({"name": "ci", "jobs": {"a": {"type": "build"}}})").entry_points(), IsEmpty());
  Options options;
  options.fragment = "/components";
  EXPECT_THAT(
      compile(R"({"openapi": "3.0.3", "components": {"schemas": {"A": {"type": "object"}}}})", options)
          .entry_points(),
      ElementsAre("#/components/schemas/A"));
}

TEST(EntryPoint, NamesTheKnownFormatsThatItReachesAndDoesNotCheck) {
  const char* schema = R"({"prefixItems": [{"format": "uri"}, {"format": "date"}, {"format": "phone"}],
                           "items": {"format": "uri"}, "$defs": {"unused": {"format": "email"}}})";
  EXPECT_THAT(compile(schema).unchecked_formats(), ElementsAre("date", "uri"));
  Options options;
  options.formats = Formats::assert;
  EXPECT_THAT(compile(schema, options).unchecked_formats(), IsEmpty());
}

}  // namespace
}  // namespace assay::test
