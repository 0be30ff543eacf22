// `assay-suite bowtie`: what it answers, and that its answers satisfy the protocol's own schemas.
#include <sstream>

#include <gmock/gmock.h>

#include "assay/assay.h"
#include "assay/json.h"
#include "cases/fields.h"
#include "driver/bowtie_server.h"
#include "kit/files.h"
#include "paths.h"

namespace assay::suite {
namespace {

struct Exchange {
  std::string_view request;
  std::string_view part_of_response;
};

constexpr Exchange session[] = {
    {R"({"cmd":"start","version":1})", R"("name":"assay")"},
    {R"({"cmd":"dialect","dialect":"http://json-schema.org/draft-04/schema#"})", R"({"ok":true})"},
    {R"({"cmd":"run","seq":"a","output":"flag","case":{"description":"","schema":{"type":"integer"},)"
     R"("tests":[{"description":"","instance":1},{"description":"","instance":1.0}]}})",
     R"({"seq":"a","results":[{"valid":true},{"valid":false}]})"},
    {R"({"cmd":"dialect","dialect":"urn:unknown"})", R"({"ok":false})"},
    {R"({"cmd":"dialect","dialect":"https://json-schema.org/draft/2020-12/schema"})", R"({"ok":true})"},
    {R"({"cmd":"run","seq":1,"output":"flag","case":{"description":"","schema":{"$ref":"urn:a"},)"
     R"("registry":{"urn:a":{"const":1e400}},"tests":[{"description":"","instance":10e399}]}})",
     R"({"seq":1,"results":[{"valid":true}]})"},
    {R"({"cmd":"run","seq":2,"output":"annotations","case":{"description":"","schema":)"
     R"({"$id":"https://a.example/a","$ref":"b","$defs":{"^":{"$id":"b","title":"T"}}},)"
     R"("tests":[{"description":"","instance":1}]}})",
     R"({"keyword":"title","instanceLocation":"","keywordLocation":"#/$defs/%5E/title","annotation":"T"})"},
    {R"({"cmd":"run","seq":3,"output":"flag","case":{"description":"","schema":{"type":1},)"
     R"("tests":[{"description":"","instance":1}]}})",
     R"({"seq":3,"errored":true)"},
    {R"({"cmd":"run","seq":4,"output":"flag","case":{"description":"","schema":{"not":{"$ref":"#"}},)"
     R"("tests":[{"description":"","instance":1}]}})",
     R"("errored":true)"},
};

std::string serve(std::string_view requests) {
  std::istringstream in{std::string(requests)};
  std::ostringstream out;
  serve_bowtie(in, out, {});
  return out.str();
}

std::vector<std::string> session_responses() {
  std::string requests;
  for (const Exchange& exchange : session) requests.append(exchange.request).append("\r\n\n");
  std::istringstream lines(serve(requests));
  std::vector<std::string> responses;
  for (std::string line; std::getline(lines, line);) responses.push_back(line);
  return responses;
}

TEST(Bowtie, AnswersEachRequest) {
  const std::vector<std::string> responses = session_responses();
  ASSERT_EQ(responses.size(), std::size(session));
  for (std::size_t i = 0; i < responses.size(); ++i) {
    EXPECT_THAT(responses[i], testing::HasSubstr(session[i].part_of_response));
  }
}

TEST(Bowtie, GoesOnAfterRubbishAndEndsAtStop) {
  const std::string responses =
      serve("oops\n{\"cmd\":\"dialect\",\"dialect\":\"7\"}\n{\"cmd\":\"stop\"}\noops\n");
  EXPECT_THAT(responses, testing::StartsWith(R"({"seq":null,"errored":true)"));
  EXPECT_THAT(responses, testing::EndsWith("\n{\"ok\":true}\n"));
}

TEST(Bowtie, OffersV1OnlyOnRequest) {
  const std::string start = R"({"cmd":"start","version":1})";
  const std::string v1(meta_schema_uri(Dialect::v1));
  EXPECT_THAT(serve(start), testing::Not(testing::HasSubstr(v1)));
  std::istringstream in(start);
  std::ostringstream out;
  serve_bowtie(in, out, {.offers_v1 = true});
  EXPECT_THAT(out.str(), testing::HasSubstr(v1));
}

// The manual's exchange, in which a time may be any number.
TEST(Bowtie, AnswersAsTheManualShows) {
  std::string requests;
  std::vector<std::string> shown;
  for (const std::string& line : read_lines(test::source_path("docs/protocol.md"))) {
    if (line.starts_with("> ")) requests.append(line.substr(2)).append("\n");
    if (line.starts_with("< ")) shown.push_back(line.substr(2));
  }
  ASSERT_GE(shown.size(), 5U);
  std::istringstream replies(serve(requests));
  for (const std::string& expected : shown) {
    std::string reply;
    std::getline(replies, reply);
    if (expected.find("implementation") != std::string::npos)
      continue;  // the greeting is another validator's
    const auto from_count = [](const std::string& text) {
      return text.substr(text.find("nanoseconds") == std::string::npos ? 0 : text.rfind(','));
    };
    if (expected.find("errored") == std::string::npos) {
      EXPECT_EQ(from_count(reply), from_count(expected));
    } else {
      EXPECT_EQ(reply.substr(0, 24), expected.substr(0, 24));
    }
  }
}

TEST(Bowtie, SatisfiesTheSchemasOfTheProtocol) {
  const std::filesystem::path folder = test::shared_path("bowtie");
  if (!exists(folder)) GTEST_SKIP() << folder << " is missing";
  Options options;
  options.formats = Formats::assert;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".json") continue;
    const json::Document document(read_file(entry.path()));
    const std::string id = string_or_empty(document.root(), "$id");
    if (!id.empty()) options.registry[id] = document.text();
  }
  const auto check = [&](const std::string& uri, std::string_view text) {
    return Validator(compile(json_object({{"$ref", quote("tag:bowtie.report,2023:ihop" + uri)}}), options))
        .check(text);
  };
  const std::vector<std::string> responses = session_responses();
  for (std::size_t i = 0; i < responses.size(); ++i) {
    const std::string command = string_member(json::Document(session[i].request).root(), "cmd");
    EXPECT_EQ(check("#/$defs/command", session[i].request), Outcome::valid) << session[i].request;
    EXPECT_EQ(check(":command:" + command + "#response", responses[i]), Outcome::valid) << responses[i];
  }
  EXPECT_EQ(check(":command:run#response", R"({"seq":1,"results":[{"valid":1}]})"), Outcome::invalid);
}

}  // namespace
}  // namespace assay::suite
