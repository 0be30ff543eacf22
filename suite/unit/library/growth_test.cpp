// Inputs made to multiply work or to exhaust the stack. Work is counted in steps, never timed.
#include <functional>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "library/support.h"
#include "support/platform.h"

namespace assay::test {
namespace {

using Text = std::function<std::string(std::size_t size)>;

struct Growth {
  std::string name;
  std::size_t size;
  Text schema;
  Text document;
  Outcome outcome;
};

Text fixed(const std::string& text) {
  return [=](std::size_t) { return text; };
}

// Definitions d0 to d<count>, where each "@" in `link` refers to the next.
Text chain(const std::string& link, const std::string& last, const std::string& beside = "") {
  return [=](std::size_t count) {
    const std::string definitions = join(count, [&](std::size_t i) {
      std::string definition = fmt::format(R"("d{}":)", i);
      for (const char c : link)
        definition += c == '@' ? fmt::format(R"({{"$ref":"#/$defs/d{}"}})", i + 1) : std::string(1, c);
      return definition;
    });
    return fmt::format(R"({{{}"$ref":"#/$defs/d0","$defs":{{{},"d{}":{}}}}})", beside, definitions, count,
                       last);
  };
}

Text list(const std::string& open, const std::string& format, const std::string& close) {
  return [=](std::size_t count) { return open + sequence(count, format) + close; };
}

Text deep(const std::string& open, const std::string& innermost, const std::string& close) {
  return [=](std::size_t depth) { return repeat(open, depth) + innermost + repeat(close, depth); };
}

// Which subschemas apply to a value depends on each of the names above it, so there are 2^count sets.
std::string many_fused_sets(std::size_t count) {
  return chain(
      R"({"additionalProperties":@})", R"({"type":"object"})",
      R"("properties":{"a":{"$ref":"#"},"b":{"allOf":[{"$ref":"#"},{"$ref":"#/$defs/d1"}]}},)")(count);
}

// Each level binds its own anchor in one of two ways, so there are 2^count scopes.
std::string many_scopes(std::size_t count) {
  const std::string levels = join(count, [](std::size_t i) {
    return fmt::format(
        R"("l{0}":{{"$id":"l{0}","properties":{{"a":{{"$ref":"a{0}"}},"b":{{"$ref":"b{0}"}}}}}},
        "a{0}":{{"$id":"a{0}","$ref":"l{1}","$defs":{{"x":{{"$dynamicAnchor":"x{0}","minimum":0}}}}}},
        "b{0}":{{"$id":"b{0}","$ref":"l{1}","$defs":{{"x":{{"$dynamicAnchor":"x{0}","maximum":0}}}}}})",
        i, i + 1);
  });
  const std::string uses =
      join(count, [](std::size_t i) { return fmt::format(R"({{"$dynamicRef":"a{0}#x{0}"}})", i); });
  return fmt::format(
      R"({{"$id":"https://example.com/s","$ref":"l0","$defs":{{{0},"end":{{"$id":"l{1}","allOf":[{2}]}}}}}})",
      levels, count, uses);
}

std::vector<Growth> growths() {
  const Text overlapping = fixed(R"({"anyOf":[{"type":"array","items":{"$ref":"#"},"minItems":1},
                                              {"type":"array","items":{"$ref":"#"},"maxItems":9}]})");
  const Text tracked = fixed(R"({"type":"object","unevaluatedProperties":false,
      "anyOf":[{"properties":{"a":{"$ref":"#"}}},{"patternProperties":{"^a":{"$ref":"#"}}}]})");
  const Text unique = fixed(R"({"uniqueItems":true})");
  const std::string padding(40, 'x');
  const Text members = list("{", R"("m{}":0)", "}");
  const std::string tag = R"({{"properties":{{"kind":{{"const":"k{}"}}}}}})";
  const Text tagged = list("[", R"({{"kind":"k{}"}})", "]");
  const Outcome valid = Outcome::valid;
  const Outcome invalid = Outcome::invalid;
  return {
      {"OverlappingRecursiveUnion", 60, overlapping, deep("[", "1", "]"), invalid},
      {"OverlappingTrackedUnion", 60, tracked, deep(R"({"a":)", "{}", "}"), valid},
      {"DoublingAllOf", 60, chain(R"({"allOf":[@,@]})", R"({"minimum":1})"), fixed("0"), invalid},
      {"DoublingAnyOf", 60, chain(R"({"anyOf":[@,@]})", R"({"minimum":1})"), fixed("0"), invalid},
      {"DoublingCondition", 60, chain(R"({"if":@,"then":@,"else":@})", R"({"required":["a"]})"), fixed("{}"),
       invalid},
      {"ManyFusedSets", 30, many_fused_sets, fixed(deep(R"({"b":)", "{}", "}")(25)), valid},
      {"ManyDynamicScopes", 30, many_scopes, deep(R"({"b":)", "1", "}"), invalid},
      {"ChainOfReferences", 2000, chain("@", R"({"minimum":1})"), fixed("0"), invalid},
      {"ChainOfNegations", 2000, chain(R"({"not":@})", R"({"minimum":1})"), fixed("1"), valid},
      {"UniqueObjects", 2000, unique, list("[", R"({{"id":{}}})", "]"), valid},
      {"UniqueDeepInside", 2000, unique, list("[", R"({{"a":[[{{"b":[0,{}]}}]]}})", "]"), valid},
      {"UniqueMidString", 2000, unique, list("[", '"' + padding + "{:06}" + padding + '"', "]"), valid},
      {"UniqueSharingADouble", 2000, unique, list("[", "1.0000000000000000000{:06}", "]"), valid},
      {"UniqueHugeExponents", 2000, unique, list("[", "1e1{}" + std::string(64, '0'), "]"), valid},
      {"WideTaggedUnion", 300, list(R"({"items":{"oneOf":[)", tag, "]}}"), tagged, valid},
      {"WideTaggedUnevaluated", 300, list(R"({"items":{"unevaluatedProperties":false,"anyOf":[)", tag, "]}}"),
       tagged, valid},
      {"ManyConditions", 300,
       list(R"({"items":{"allOf":[)", R"({{"if":)" + tag + R"(,"then":{{"maxProperties":1}}}})", "]}}"),
       tagged, valid},
      {"ManyIntegerConstants", 300,
       list(R"({"items":{"oneOf":[)", R"({{"type":"integer","const":{}}})", "]}}"), list("[", "{}.0", "]"),
       valid},
      {"ManyArrayConstants", 300, list(R"({"items":{"oneOf":[{"maxItems":0},)", R"({{"const":[{}]}})", "]}}"),
       list("[", "[{}]", "]"), valid},
      {"LargeEnum", 2000, list(R"({"items":{"enum":[)", '"' + padding + "{:06}" + padding + '"', "]}}"),
       list("[", '"' + padding + "{:06}" + padding + '"', "]"), valid},
      {"LargeEnumSharingADouble", 500, list(R"({"items":{"enum":[)", "1.0000000000000000000{:06}", "]}}"),
       list("[", "1.0000000000000000000{:06}", "]"), valid},
      {"LargeEnumOfObjects", 2000, list(R"({"items":{"enum":[)", R"({{"n":{}}})", "]}}"),
       list("[", R"({{"n":{}}})", "]"), valid},
      {"ManyRequired", 2000, list(R"({"required":[)", R"("m{}")", "]}"), members, valid},
      {"ManyUnevaluated", 2000,
       fixed(R"({"anyOf":[{"patternProperties":{"0$":true}},{"patternProperties":{"1$":{"const":0}}}],
                 "unevaluatedProperties":{"type":"integer"}})"),
       members, valid},
      {"ManyErrors", 2000, fixed(R"({"items":{"type":"string"}})"), list("[", "{}", "]"), invalid},
      {"ManyRepeats", 2000, fixed(R"({"maxProperties":1})"), list("{", R"("a":{})", "}"), valid},
      {"LongNumber", 20000, fixed(R"({"multipleOf":7,"type":"integer","minimum":1e400})"), deep("7", "", ""),
       valid},
  };
}

class Grows : public testing::TestWithParam<Growth> {};

// Ten times the input may take some thirty times the steps: room for sorting, and none for squares.
TEST_P(Grows, AboutLinearly) {
  const Growth& growth = GetParam();
  std::uint64_t smaller[2] = {};
  for (const std::size_t size : {growth.size, 10 * growth.size}) {
    const std::string document = growth.document(size);
    Validator validator{compile(growth.schema(size))};
    for (const bool explaining : {false, true}) {
      EXPECT_EQ(explaining ? validator.explain(document).outcome : validator.check(document), growth.outcome);
      if (size > growth.size) {
        EXPECT_LE(validator.steps(), 30 * smaller[explaining] + 1000) << (explaining ? "explain" : "check");
      }
      smaller[explaining] = validator.steps();
    }
  }
}

TEST_P(Grows, WithTheOppositeOutcomeUnderNot) {
  const Growth& growth = GetParam();
  Options options;
  options.registry["https://example.com/inner"] = growth.schema(growth.size);
  expect_outcome(compile(R"({"not": {"$ref": "https://example.com/inner"}})", options),
                 growth.document(growth.size),
                 growth.outcome == Outcome::valid ? Outcome::invalid : Outcome::valid);
}

INSTANTIATE_TEST_SUITE_P(Work, Grows, testing::ValuesIn(growths()),
                         [](const auto& info) { return info.param.name; });

void on_a_small_stack(const std::function<void()>& work) { ASSERT_FALSE(run_on_thread(512 << 10, work)); }

TEST(Limits, DeepNestingFitsASmallStack) {
  on_a_small_stack([] {
    const Schema arrays =
        compile(R"({"oneOf":[{"const":1},{"type":"array","items":{"$ref":"#"},"uniqueItems":true},
                                               {"contains":{"not":{"$ref":"#"}},"minItems":2,"type":"array"}]})");
    expect_outcome(arrays, nested_arrays(1024, "1"), Outcome::valid);
    expect_outcome(arrays, nested_arrays(1024, "2"), Outcome::invalid);
    expect_outcome(arrays, nested_arrays(1025), Outcome::undecided);
    expect_outcome(arrays, nested_arrays(100'000), Outcome::undecided);
    expect_outcome(compile(deep(R"({"items":)", "false", "}")(255)), nested_arrays(256), Outcome::invalid);
    EXPECT_THROW(compile(deep(R"({"not":)", "true", "}")(100'000)), UnusableSchema);
    expect_outcome(compile(chain("@", "false")(100'000)), "0", Outcome::invalid);
  });
}

// The search ends at the least stack on which the walk reaches the error, which leaves little to report it
// with.
TEST(Limits, AnErrorAtTheEndOfTheStackIsLocated) {
  const std::string schema = chain("@", "false")(70'000);
  constexpr std::size_t plenty = 512;  // in MiB, even for the frames of a sanitizer
  std::size_t too_little = 0;
  std::size_t enough = plenty;
  while (enough - too_little > 1) {
    const std::size_t tried = (too_little + enough) / 2;
    Options options;
    options.limits.stack = tried << 20;
    const std::optional<Schema> compiled = try_compile(schema, options).schema;
    const Report report = compiled ? compiled->explain("0") : Report{};
    const bool is_located = !report.errors.empty() && !report.errors[0].keywordLocation.empty();
    (is_located ? enough : too_little) = tried;
  }
  EXPECT_LT(enough, plenty);
}

TEST(Limits, ARaisedDepthLimitHolds) {
  Options options;
  options.limits.document_depth = 20'000;
  on_a_small_stack([&] {
    const Schema arrays = compile(R"({"type":"array","items":{"$ref":"#"}})", options);
    expect_outcome(arrays, nested_arrays(20'000), Outcome::valid);
    expect_outcome(arrays, nested_arrays(20'001), Outcome::undecided);
  });
}

TEST(Limits, ALimitIsNamedAndNeverAVerdict) {
  const std::string near_miss = '"' + repeat("a", 60) + "!\"";
  const std::string quadratic =
      chain(R"({"items":{"minimum":0},"anyOf":[@,false],"not":{"contains":{"const":-1}}})", "true")(300);
  const struct {
    std::string schema;
    std::string document;
    std::function<void(Limits&)> lower;
    std::string named;
  } cases[] = {
      {R"({"type":"string"})", "[1,2,3]", [](Limits& limits) { limits.document_size = 6; },
       "limits.document_size"},
      {R"({"type":"string"})", "[[[]]]", [](Limits& limits) { limits.document_depth = 2; },
       "limits.document_depth"},
      {quadratic, list("[", "{}", "]")(3000), [](Limits& limits) { limits.work = 10; }, "limits.work"},
      {R"({"pattern":"^(?=a)(a+)+\\1$"})", near_miss, [](Limits& limits) { limits.work = 10; },
       "limits.work"},
      {R"({"anyOf":[{"type":"string"},{"$ref":"#"}]})", "1", [](Limits&) {}, "cycle"},
      {R"({"if":{"type":"number"},"then":{"$ref":"#"}})", "1", [](Limits&) {}, "cycle"},
  };
  for (const auto& entry : cases) {
    for (const char* wrapper : {"@", R"({"not":@})", R"({"if":@,"then":false})", R"({"oneOf":[@,true]})"}) {
      SCOPED_TRACE(wrapper + entry.schema.substr(0, 80));
      Options options;
      entry.lower(options.limits);
      options.registry["inner"] = entry.schema;
      std::string schema = wrapper;
      const Schema compiled = compile(schema.replace(schema.find('@'), 1, R"({"$ref":"inner"})"), options);
      expect_outcome(compiled, entry.document, Outcome::undecided);
      EXPECT_THAT(Validator{compiled}.explain(entry.document).message, testing::HasSubstr(entry.named));
    }
  }
}

TEST(Limits, ReadingALongNumberCostsSteps) {
  const std::string number = "1." + repeat("0", 20'000) + "1";
  const std::string ones = "[" + repeat("1.0,", 2'000) + "1]";
  Options options;
  options.limits.work = 10;
  for (const char* keywords : {R"("minimum":{})", R"("multipleOf":{})"}) {
    SCOPED_TRACE(keywords);
    const std::string schema =
        R"({"contains":{)" + fmt::format(fmt::runtime(keywords), number) + "},\"maxContains\":9999}";
    expect_outcome(compile(schema, options), ones, Outcome::undecided);
  }
}

// Each copy for a set of bindings would hold the whole enum, so the plain walk, which takes more steps,
// decides.
TEST(Limits, DynamicScopesDoNotMultiplyALargeEnum) {
  const auto steps_with = [](std::size_t levels) {
    std::string schema = many_scopes(levels);
    schema.insert(schema.rfind(R"("allOf")"), list(R"("enum":[0,)", R"("v{}")", "],")(5000));
    Validator validator{compile(schema)};
    EXPECT_EQ(validator.check(deep(R"({"a":)", "0", "}")(levels)), Outcome::valid);
    return validator.steps();
  };
  EXPECT_GT(steps_with(7), 10 * 7 * steps_with(1));
}

TEST(Limits, ATagPicksItsBranchWithoutFusing) {
  Options options;
  options.fusing = 0;
  const auto steps_with = [&](std::size_t width) {
    const Text schema = list(R"({"oneOf":[)", R"({{"properties":{{"kind":{{"const":{}}}}}}})", "]}");
    Validator validator{compile(schema(width), options)};
    EXPECT_EQ(validator.check(R"({"kind":7})"), Outcome::valid);
    return validator.steps();
  };
  EXPECT_EQ(steps_with(1000), steps_with(10));
}

TEST(Limits, ADepthOfZeroIsRefused) {
  Options options;
  options.limits.document_depth = 0;
  EXPECT_THROW(compile("true", options), std::invalid_argument);
}

TEST(Limits, ACycleSparesTheDocumentsThatStayOutOfIt) {
  expect_outcome(compile(R"({"anyOf":[{"type":"string"},{"$ref":"#"}]})"), R"("s")", Outcome::valid);
  expect_outcome(compile(R"({"if":{"type":"number"},"then":{"$ref":"#"},"else":false})"), "null",
                 Outcome::invalid);
}

}  // namespace
}  // namespace assay::test
