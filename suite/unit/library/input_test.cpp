// The forms that a document can take, and what a Validator promises about memory and threads.
#include <sys/mman.h>
#include <unistd.h>

#include <thread>

#include <gmock/gmock.h>
#include <simdjson.h>
#include <nlohmann/json.hpp>

#include "library/allocations.h"
#include "library/other_layout/diagnostics.h"
#include "library/support.h"

namespace assay::test {
namespace {

const char* const order_schema = R"({
  "type": "object",
  "required": ["id"],
  "propertyNames": {"maxLength": 40},
  "properties": {
    "id": {"pattern": "^(?!tmp)[a-z]+-\\d+$"},
    "when": {"format": "date-time"},
    "price": {"multipleOf": 0.01, "maximum": 1e30},
    "lines": {"uniqueItems": true, "contains": {"required": ["sku"]}},
    "state": {"enum": ["open", 3, {"closed": true}]}
  },
  "patternProperties": {"^x-\\p{L}+$": {"type": "integer"}},
  "anyOf": [{"properties": {"card": {"type": "string"}}}, {"properties": {"iban": {"type": "string"}}}],
  "unevaluatedProperties": false
})";

const std::string good_order = R"({"id": "ab-1", "when": "2030-01-02T03:04:05Z", "price": 19.99, "card": "c",
  "lines": [{"sku": 1}, {"sku": 2}], "state": {"closed": true}, "x-größenverhältnisse": 2.0})";
const std::string bad_order = R"({"id": "ab-1", "price": 19.995})";

Schema compile_orders() {
  Options options;
  options.formats = Formats::assert;
  return compile(order_schema, options);
}

// Calls `use` with the text in each form.
template <class Use>
void each_form(const std::string& text, Use use) {
  const simdjson::padded_string padded(text);
  simdjson::dom::parser parser;
  use(text);
  use(text.c_str());
  use(std::string_view(text));
  use(padded);
  use(simdjson::padded_string_view(padded));
  use(parser.parse(padded));
  use(parser.parse("[0," + text + "]").at(1).value());
  use(nlohmann::json::parse(text));
  use(nlohmann::ordered_json::parse(text));
}

TEST(Input, EveryFormGivesTheSameReport) {
  Validator validator{compile_orders()};
  each_form(good_order, [&](const Input& input) { EXPECT_EQ(validator.check(input), Outcome::valid); });
  each_form(bad_order, [&](const Input& input) {
    EXPECT_EQ(validator.check(input), Outcome::invalid);
    const Report report = validator.explain(input);
    ASSERT_EQ(report.errors.size(), 1U);
    EXPECT_EQ(report.errors[0].instanceLocation, "/price");
  });
}

TEST(Input, AWarmCheckAllocatesNothing) {
  Validator validator{compile_orders()};
  const auto expect_none = [&](const Input& input) {
    const std::size_t cold = allocations;
    for (int i = 0; i < 200; ++i) validator.check(input);
    const std::size_t warm = allocations;
    for (int i = 0; i < 200; ++i) validator.check(input);
    EXPECT_EQ(allocations, warm);
    return warm - cold;
  };
  EXPECT_GT(expect_none(good_order), 0U) << "allocations are not being counted";
  each_form(good_order, expect_none);
  each_form(bad_order, expect_none);
  for (const char* scalar : {"19.99", " -1e400 ", "true", R"("s")"}) expect_none(scalar);
  expect_none(R"({"id": "a-1", "price": 123456789012345678901234.56})");
}

TEST(Input, AStringIsAlwaysText) {
  Validator validator{compile(R"({"type": "string"})")};
  EXPECT_EQ(validator.check(std::string("12")), Outcome::invalid);
  EXPECT_EQ(validator.check(nlohmann::json("12")), Outcome::valid);
  EXPECT_EQ(validator.check(std::string_view()), Outcome::malformed);
  EXPECT_EQ(validator.check(simdjson::padded_string()), Outcome::malformed);
}

TEST(Input, WhatOnlyNlohmannCanHoldIsMalformed) {
  Validator validator{compile("true")};
  for (const nlohmann::json& item :
       {nlohmann::json(NAN), nlohmann::json(HUGE_VAL), nlohmann::json::binary({1})}) {
    const nlohmann::json document = nlohmann::json::array({item});
    EXPECT_EQ(validator.check(document), Outcome::malformed);
    EXPECT_EQ(validator.explain(document).outcome, Outcome::malformed);
  }
  EXPECT_EQ(validator.check(nlohmann::json::parse("[", nullptr, false)), Outcome::malformed);
}

// A template, since only simdjson 4 has the setting.
template <class Parser>
void expect_big_integers_refused(Parser parser) {
  if constexpr (requires { parser.number_as_string(true); }) {
    parser.number_as_string(true);
    Validator validator{compile(R"({"type": ["null", "array"], "items": {"type": ["null", "object"]}})")};
    for (const std::string text : {"1000000000000000000000", "[-1000000000000000000000]",
                                   R"([null, {"a": [1.5, "Z", 1000000000000000000000]}])"}) {
      const simdjson::dom::element element = parser.parse(text);
      EXPECT_EQ(validator.check(element), Outcome::malformed) << text;
      EXPECT_THAT(validator.explain(element).message, testing::HasSubstr("pass the text instead")) << text;
    }
    // This number's highest byte is the tag of a big integer.
    const simdjson::dom::element ordinary = parser.parse(std::string(R"([{"a": 6485183463413514240}])"));
    EXPECT_EQ(validator.check(ordinary), Outcome::valid);
    const simdjson::dom::element schema = parser.parse(std::string(R"({"const": 1000000000000000000000})"));
    EXPECT_THROW(compile(schema), UnusableSchema);
  } else {
    GTEST_SKIP() << "this needs simdjson 4: run scripts/check-platforms newest";
  }
}

TEST(Input, ABigIntegerThatSimdjsonKeptAsTextIsRefused) {
  expect_big_integers_refused(simdjson::dom::parser());
}

TEST(Input, ACallerWithJsonDiagnosticsGetsTheSameOutcomes) {
  Validator validator{compile_orders()};
  EXPECT_EQ(check_with_diagnostics(validator, good_order), Outcome::valid);
  EXPECT_EQ(check_with_diagnostics(validator, bad_order), Outcome::invalid);
}

TEST(Input, TheDepthLimitIsTheSameForEveryForm) {
  Options options;
  options.limits.document_depth = 5;
  Validator validator{compile("true", options)};
  for (const char* innermost : {"", "1"}) {
    each_form(nested_arrays(5, innermost),
              [&](const Input& input) { EXPECT_EQ(validator.check(input), Outcome::valid); });
    each_form("[1,[]," + nested_arrays(5, innermost) + "]", [&](const Input& input) {
      EXPECT_EQ(validator.check(input), Outcome::undecided);
      EXPECT_THAT(validator.explain(input).message, testing::HasSubstr("limits.document_depth"));
    });
  }
}

// The text ends where a page that cannot be read begins.
TEST(Input, NothingPastAnUnpaddedBufferIsRead) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  char* memory =
      static_cast<char*>(mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(memory + page, page, PROT_NONE), 0);
  const auto at_the_edge = [&](std::string_view text) {
    return std::string_view(std::copy_backward(text.begin(), text.end(), memory + page), text.size());
  };
  Validator validator{compile(at_the_edge(order_schema))};
  for (std::size_t size = 0; size <= good_order.size(); ++size) {
    const std::string_view text = at_the_edge(std::string_view(good_order).substr(0, size));
    const Outcome expected = size == good_order.size() ? Outcome::valid : Outcome::malformed;
    EXPECT_EQ(validator.explain(text).outcome, expected);
  }
  munmap(memory, 2 * page);
}

TEST(Threads, ShareOneSchema) {
  const Schema schema = compile_orders();
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      Validator validator{schema};
      const nlohmann::json parsed = nlohmann::json::parse(good_order);
      for (int i = 0; i < 300; ++i) {
        EXPECT_EQ(validator.check(good_order), Outcome::valid);
        EXPECT_EQ(validator.check(parsed), Outcome::valid);
        EXPECT_EQ(validator.explain(bad_order).outcome, Outcome::invalid);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

}  // namespace
}  // namespace assay::test
