// `assay-suite run`, on folders and implementations that the tests set up.
#include <unistd.h>

#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "assay/json.h"
#include "cases/fields.h"
#include "driver/league.h"
#include "driver/run_command.h"
#include "kit/files.h"
#include "paths.h"

namespace assay::suite {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

std::string one_case(std::string_view name, std::string_view schema, std::string_view data, bool valid) {
  return fmt::format(
      R"({{"description":"{}","schema":{},"tests":[{{"description":"it","data":{},"valid":{}}}]}})", name,
      schema, data, valid);
}

class RunCommand : public testing::Test {
 protected:
  RunCommand() { create_directories(folder); }
  ~RunCommand() override { remove_all(folder); }

  void write(const std::string& name, std::string_view text) const {
    create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text;
  }
  void write_cases(const std::string& name, const std::vector<std::string>& cases) const {
    write(name, json_array(cases));
  }

  std::string run(int expected_status) const {
    std::ostringstream out;
    EXPECT_EQ(run_command(request, out, out), expected_status) << out.str();
    return out.str();
  }

  // One "dialect group passed/failed/skipped;" for each cell of the report.
  std::string tallies(int expected_status) {
    request.output = "json";
    const json::Document report(run(expected_status));
    std::string text;
    for (const Value cell : member(report.root(), "results").items()) {
      text += fmt::format("{} {} {}/{}/{};", string_member(cell, "dialect"), string_member(cell, "group"),
                          member(cell, "passed").number(), member(cell, "failed").number(),
                          member(cell, "skipped").number());
    }
    return text;
  }

  void expect_refusal(const std::string& message) const {
    EXPECT_THAT([&] { run(0); }, ThrowsMessage<std::exception>(HasSubstr(message)));
  }

  const std::filesystem::path folder = testing::TempDir() + fmt::format("assay-suite-{}", getpid());
  const std::string assay_bowtie = fmt::format("'{}' bowtie", test::program_path("assay-suite").string());
  RunRequest request = [this] {
    RunRequest on_folder;
    on_folder.folder = folder;
    return on_folder;
  }();
};

TEST_F(RunCommand, FailsOnAWrongExpectationAndShowsIt) {
  write_cases("age.json", {one_case("adults", R"({"minimum":18})", "17", true)});
  EXPECT_THAT(run(1), AllOf(HasSubstr("age.json"), HasSubstr("adults"), HasSubstr(R"({"minimum":18})"),
                            HasSubstr("17"), HasSubstr("expected valid, got invalid")));
}

TEST_F(RunCommand, FailsOnAnUnusableSchemaWhateverIsExpected) {
  write_cases("a.json", {one_case("a", R"({"minimum":"1"})", "0", false)});
  EXPECT_THAT(run(1), HasSubstr("unusable schema"));
  request.output = "junit";
  EXPECT_THAT(run(1), AllOf(HasSubstr(R"(failures="0" errors="1")"), HasSubstr("<error message=")));
}

TEST_F(RunCommand, FailsOnAWrongAnnotationOrOutput) {
  write("a.json", R"({"suite":[{"compatibility":"=2020","schema":{"title":"a"},"tests":[
      {"instance":1,"assertions":[{"location":"","keyword":"title","expected":{"#":"a"}}]},
      {"instance":1,"assertions":[{"location":"","keyword":"title","expected":{"#":"b"}}]},
      {"instance":1,"assertions":[{"location":"","keyword":"title","expected":{}}]}]}]})");
  write("b.json", R"([{"schema":false,"tests":[{"data":1,"output":{"basic":{"required":["errors"]}}},
                                               {"data":1,"output":{"flag":{"required":["errors"]}}}]}])");
  EXPECT_EQ(tallies(1), "draft2020-12 annotations 1/2/0;draft2020-12 output 1/1/0;");
  request.implementations = {assay_bowtie};
  EXPECT_EQ(tallies(1), "draft2020-12 annotations 1/2/0;draft2020-12 output 0/0/2;");
}

TEST_F(RunCommand, RefusesToRunNothing) {
  expect_refusal("no tests found");
  write_cases("a.json", {one_case("a", "true", "1", true)});
  request.filter = "nothing has this";
  expect_refusal("no test matches");
}

TEST_F(RunCommand, NamesAnUnreadableFile) {
  write("a.json", "[\n{,");
  expect_refusal("a.json: line 2");
  write("a.json", R"([{"schema":true,"tests":[{"data":1,"vaild":true}]}])");
  expect_refusal(R"(a.json: "valid" is missing)");
  write("a.json", R"([{"description":"a","schema":true,"test":[]}])");
  expect_refusal(R"(a.json: "tests" is missing)");
  write("a.json", R"({"description":"a","schema":true,"test":[]})");
  expect_refusal(R"(a.json: "tests" is missing)");
}

TEST_F(RunCommand, TestsSchemasThatLiveElsewhere) {
  write("schemas/person.json", R"({"items":{"$ref":"parts/age.json"}})");
  write("schemas/parts/age.json", R"({"minimum":0})");
  write("name.json", R"({"$id":"urn:name","type":"string"})");
  write_cases("tests/a.json", {one_case("by path", R"({"$ref":"person.json"})", "[-1]", false),
                               one_case("by id", R"({"$ref":"urn:name"})", "1", false)});
  request.folder = folder / "tests";
  EXPECT_EQ(tallies(1), "draft2020-12 required 0/2/0;");
  request.refs = {folder / "schemas", folder / "name.json"};
  EXPECT_EQ(tallies(0), "draft2020-12 required 2/0/0;");
}

TEST_F(RunCommand, ReadsFilesAsEditorsSaveThem) {
  write("A.JSON", "\xEF\xBB\xBF[\r\n" + one_case("a", "true", "1", true) + "\r\n]\r\n\r\n");
  EXPECT_EQ(tallies(0), "draft2020-12 required 1/0/0;");
}

TEST_F(RunCommand, TakesDialectsGroupsAndRemotesFromTheLayout) {
  write("remotes/text.json", R"({"type":"string"})");
  write_cases("tests/draft4/a.json",
              {one_case("whole", R"({"type":"integer"})", "1.0", false),
               one_case("far", R"({"$ref":"http://localhost:1234/text.json"})", "1", false)});
  write_cases("tests/draft7/optional/format/a.json",
              {one_case("day", R"({"format":"date"})", R"("x")", false)});
  const std::string all = "draft4 required 2/0/0;draft7 format 1/0/0;";
  EXPECT_EQ(tallies(0), all);
  request.implementations = {assay_bowtie};
  EXPECT_EQ(tallies(0), all);
  request.dialects = {"7"};
  EXPECT_EQ(tallies(0), "draft7 format 1/0/0;");
  request.dialects = {"draft4", "7"};
  request.groups = {"required", "format"};
  EXPECT_EQ(tallies(0), all);
  request.dialects = request.groups = {};
  request.folder = folder / "tests/draft4/a.json";
  request.filter = "far";
  EXPECT_EQ(tallies(0), "draft4 required 1/0/0;");
}

TEST_F(RunCommand, ExcusesAParsedValueButNotTheText) {
  write_cases("a.json", {one_case("a", R"({"maximum":1})", "1.00000000000000000001", false)});
  EXPECT_THAT(run(0), HasSubstr("In 1 of the tests"));
  write_cases("a.json", {one_case("a", R"({"maximum":1})", "1.00000000000000000001", true)});
  EXPECT_THAT(run(1), HasSubstr("from text"));
}

TEST_F(RunCommand, SkipsWhatARegexBackendDeclines) {
  write_cases("a.json", {one_case("plain", R"({"pattern":"a"})", R"("a")", true),
                         one_case("backreference", R"({"pattern":"(a+)\\1"})", R"("aa")", true)});
  request.regex_backends = {"re2", "ecma"};
  EXPECT_EQ(tallies(0), "draft2020-12 required 1/0/1;draft2020-12 required 2/0/0;");
}

TEST_F(RunCommand, RefusesARegexBackendThatItCannotFind) {
  write_cases("a.json", {one_case("plain", "true", "1", true)});
  request.regex_backends = {"perl"};
  EXPECT_THAT([&] { run(0); }, ThrowsMessage<std::invalid_argument>(HasSubstr("choose from auto")));
  request.regex_libraries = {"absent.so"};
  EXPECT_THAT([&] { run(0); }, ThrowsMessage<std::runtime_error>(HasSubstr("cannot use absent.so")));
}

TEST_F(RunCommand, KeepsDescriptionsAsTextInEveryReport) {
  write_cases("a.json", {one_case(R"(<b>&\"\u001b[2J\n# x)", "false", "1", true)});
  EXPECT_THAT(run(1), Not(HasSubstr("\x1b")));
  request.output = "junit";
  EXPECT_THAT(run(1), AllOf(HasSubstr(R"(name="&lt;b&gt;&amp;&quot;\u001b[2J\u000a# x: it"><failure)"),
                            HasSubstr(R"(tests="1" failures="1" errors="0" skipped="0")")));
  request.output = "markdown";
  EXPECT_THAT(run(1),
              AllOf(HasSubstr("| draft2020-12 | required | 1 | 0, 1 failed |"), Not(HasSubstr("\n# x"))));
}

TEST_F(RunCommand, ChargesABrokenImplementationOnlyTheCaseThatBrokeIt) {
  write("mock.sh", R"(
    while read -r line; do
      seq=${line#*'"seq":'}; seq=${seq%%,*}
      case $line in
        *'"start"'*) echo '{"version":1,"implementation":{"name":"mock",'\
                          '"dialects":["https://json-schema.org/draft/2020-12/schema"]}}' ;;
        *'"dialect"'*) echo '{"ok":true}' ;;
        *'"stop"'* | *crash*) exit ;;
        *hang*) sleep 100 ;;
        *rubbish*) printf '\377 oops\n' ;;
        *stale*) echo '{"seq":0,"results":[{"valid":true}]}' ;;
        *short*) echo "{\"seq\":$seq,\"results\":[]}" ;;
        *error*) echo "{\"seq\":$seq,\"errored\":true}" ;;
        *skip*) echo "{\"seq\":$seq,\"results\":[{\"skipped\":true}]}" ;;
        *) printf '\n{"seq":%s,"results":[{"valid":true}]}\r\n' "$seq" ;;
      esac
    done)");
  std::vector<std::string> cases;
  for (const char* trouble : {"crash", "hang", "rubbish", "stale", "short", "error", "skip"}) {
    cases.push_back(one_case(trouble, "true", "1", true));
    cases.push_back(one_case("fine", "true", "1", true));
  }
  write_cases("a.json", cases);
  write_cases("draft7/a.json", {one_case("fine", "true", "1", true)});
  request.implementations = {fmt::format("sh '{}'", (folder / "mock.sh").string())};
  request.timeout_seconds = 2;
  EXPECT_EQ(tallies(1), "draft7 required 0/0/1;draft2020-12 required 7/6/1;");
}

TEST_F(RunCommand, IsGreenUntilSomethingNewFails) {
  const std::string wrong = one_case(R"(b\n# x )", "false", "1", true);
  const std::string right = one_case("a", "true", "1", true);
  const std::filesystem::path list = folder / "known.txt";
  write_cases("a.json", {wrong, right});
  request.known_failures = {.read = "", .write = list};
  run(0);
  EXPECT_EQ(read_lines(list).back(), R"(draft2020-12 | a.json | b\u000a# x  | it)");

  request.known_failures = {.read = list, .write = ""};
  write("known.txt",
        fmt::format("\xEF\xBB\xBFversion 1\r\n\r\n# accepted\r\n{} \r\n", read_lines(list).back()));
  EXPECT_THAT(run(0), HasSubstr("Known failures: 1. New failures: 0."));
  write_cases("a.json", {wrong, wrong, one_case("a", "false", "1", true)});
  EXPECT_THAT(run(1), HasSubstr("Known failures: 1. New failures: 2."));
  write_cases("a.json", {one_case(R"(b\n# x )", "true", "1", true), right});
  EXPECT_THAT(run(0), HasSubstr("passes now: draft2020-12 | a.json | b"));
}

TEST_F(RunCommand, UpdatesKnownFailuresAndKeepsThoseThatDidNotRun) {
  write_cases("a.json", {one_case("new", "false", "1", true), one_case("mended", "true", "1", true)});
  write("known.txt", "version 1\ndraft7 | elsewhere\ndraft2020-12 | a.json | mended | it\n");
  request.known_failures = {folder / "known.txt", folder / "known.txt"};
  run(0);
  EXPECT_THAT(read_file(folder / "known.txt"),
              testing::EndsWith("version 1\ndraft2020-12 | a.json | new | it\ndraft7 | elsewhere\n"));
}

TEST_F(RunCommand, RefusesKnownFailuresThatItCannotUse) {
  write_cases("a.json", {one_case("a", "true", "1", true)});
  request.known_failures.read = folder / "known.txt";
  expect_refusal("cannot read");
  write("known.txt", "version 2\n");
  expect_refusal("it has version 2");
  write("known.txt", "");
  expect_refusal("starts with \"version 1\"");
  request.implementations = {assay_bowtie, assay_bowtie};
  expect_refusal("one implementation");
}

TEST_F(RunCommand, MakesALeagueTableByDialectAndKeyword) {
  write_cases("draft4/type.json",
              {one_case("a", R"({"type":"null"})", "1", false), one_case("b", "{}", "1", true)});
  request.implementations = {assay_bowtie + R"( | sed -u 's/"valid":false/"valid":true/; s/"assay"/"lax"/')"};
  request.output = "markdown";
  std::ostringstream out;
  league_command(request, out, out);
  EXPECT_THAT(out.str(), AllOf(testing::ContainsRegex(R"(\| 4 \| 2 \| 2 \|( 2 \|)* 1 \|)"),
                               testing::ContainsRegex(R"(\| type \| 100 \|( 100 \|)* 50 \|)")));
}

TEST_F(RunCommand, RefusesAnImplementationThatDoesNotStart) {
  write_cases("a.json", {one_case("a", "true", "1", true)});
  request.implementations = {"true"};
  expect_refusal("cannot start");
}

}  // namespace
}  // namespace assay::suite
