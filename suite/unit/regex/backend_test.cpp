// Backends, as a user of the library meets them.
#include <gmock/gmock.h>

#include "assay/assay.h"
#include "assay/regex.h"

namespace assay::test {
namespace {

// Takes only plain ASCII text, and searches for it.
class LiteralBackend : public RegexBackend {
 public:
  std::string_view name() const override { return "literal"; }

  std::unique_ptr<RegexMatcher> compile(const RegexTree& pattern) const override {
    auto matcher = std::make_unique<Matcher>();
    for (const RegexNode& node : pattern.nodes) {
      if (node.kind == RegexNode::Kind::sequence) continue;
      if (node.kind != RegexNode::Kind::character) return nullptr;
      const auto set = pattern.code_points(node);
      if (set.size() != 1 || set[0].first != set[0].last || set[0].first > 0x7F) return nullptr;
      matcher->text += static_cast<char>(set[0].first);
    }
    return matcher;
  }

 private:
  struct Matcher : RegexMatcher {
    bool matches(std::string_view subject, RegexBudget& budget) const override {
      budget.spend(subject.size() * text.size());
      return subject.find(text) != std::string_view::npos;
    }
    std::string text;
  };
};

Options with_literal_backend() {
  Options options;
  options.regex_backends.push_back(std::make_shared<LiteralBackend>());
  options.regex = "literal";
  return options;
}

TEST(RegexBackends, AreListedByName) {
  EXPECT_THAT(regex_backend_names(with_literal_backend()),
              testing::ElementsAre("auto", "re2", "pcre2", "std", "ecma", "literal"));
}

TEST(RegexBackends, OwnBackendIsFedTheParsedPattern) {
  Validator validator(compile(R"({"pattern": "\\x61[.]"})", with_literal_backend()));
  EXPECT_EQ(validator.check(R"("ba.")"), Outcome::valid);
  EXPECT_EQ(validator.check(R"("bab")"), Outcome::invalid);
}

TEST(RegexBackends, DecliningMakesTheSchemaUnusable) {
  EXPECT_THAT([] { compile(R"({"pattern": "a+"})", with_literal_backend()); },
              testing::ThrowsMessage<UnusableSchema>(testing::HasSubstr("literal")));
}

TEST(RegexBackends, GivingUpIsNoVerdictUnderNot) {
  Options options = with_literal_backend();
  options.limits.work = 1;
  Validator validator(compile(R"({"not": {"pattern": "abc"}})", options));
  const std::string document = std::string(1, '"').append(4000, 'x').append(1, '"');
  EXPECT_EQ(validator.check(R"("x")"), Outcome::valid);
  EXPECT_EQ(validator.check(document), Outcome::undecided);
  EXPECT_EQ(validator.explain(document).outcome, Outcome::undecided);
}

TEST(RegexBackends, APatternThatIsTooLongNamesItsLimit) {
  Options options;
  options.limits.pattern_length = 2;
  EXPECT_THAT([&] { compile(R"({"pattern": "abc"})", options); },
              testing::Throws<UnusableSchema>(testing::Property(
                  &UnusableSchema::problems,
                  testing::ElementsAre(testing::Field(&Problem::limit, "pattern_length")))));
}

TEST(RegexBackends, UnknownNameIsAnError) {
  Options options;
  options.regex = "perl";
  EXPECT_THAT([&] { compile(R"({"pattern": "a"})", options); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("pcre2")));
}

}  // namespace
}  // namespace assay::test
