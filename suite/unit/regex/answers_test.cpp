// Every backend gives ECMA-262's answer, or declines.
#include <gmock/gmock.h>

#include <map>
#include <random>

#include "assay/json.h"
#include "kit/files.h"
#include "matching.h"
#include "paths.h"
#include "texts.h"

namespace assay::test {
namespace {

// Returns how many patterns each backend took.
std::map<std::string, int> check_cases(const std::filesystem::path& file) {
  std::map<std::string, int> taken;
  for (const std::string& line : read_lines(file)) {
    const json::Document document(line);
    const std::string_view source = document.root().find("pattern")->string();
    const auto error = document.root().find("error");
    // A pattern that is refused only for what its author must have meant still has the format "regex".
    EXPECT_EQ(regex::is_ecma_pattern(source), !error || document.root().find("is_ecma")) << source;
    for (const std::string& backend : regex_backend_names()) {
      const Probe regex(source, backend);
      if (error) {
        EXPECT_THAT(regex.refusal, testing::HasSubstr(std::string(error->string()))) << source;
      }
      if (error || regex.declined()) continue;
      ++taken[backend];
      for (const char* expected : {"match", "miss"}) {
        const Value subjects = *document.root().find(expected);
        for (const Value subject : subjects.items()) {
          EXPECT_EQ(regex.answer(subject.string()), expected)
              << backend << ' ' << source << ' ' << subject.to_json();
        }
      }
    }
    taken["all"] += error ? 0 : 1;
  }
  EXPECT_EQ(taken["auto"], taken["all"]);
  EXPECT_EQ(taken["ecma"], taken["all"]);
  return taken;
}

TEST(RegexAnswers, OwnCases) {
  auto taken = check_cases(source_path("suite/unit/regex/cases.jsonl"));
  for (const std::string& backend : regex_backend_names())
    EXPECT_GT(taken[backend], taken["all"] / 2) << backend;
}

TEST(RegexAnswers, RealPatterns) {
  const auto file = shared_path("regex/patterns.jsonl");
  if (!exists(file)) GTEST_SKIP() << file << " is missing";
  auto taken = check_cases(file);
  for (const std::string& backend : regex_backend_names())
    EXPECT_GT(taken[backend], taken["all"] * 0.95) << backend;
}

class PatternGenerator {
 public:
  std::string pattern() {
    groups_ = 0;
    has_lookarounds_ = below(3) != 0;
    has_backreferences_ = has_lookarounds_ && below(2) == 0;
    const std::string lookahead =
        below(8) == 0 ? pick({"^(?=", "^(?!"}) + disjunction(1) + ")" : pick({"", "^"});
    return lookahead + sequence(3) + pick({"", "$"});
  }

  // The lookaround is asked about at every dash, and only its answer at the "#" counts.
  std::string lookaround_at_a_hash() {
    has_lookarounds_ = true;
    has_backreferences_ = false;
    const std::string opening = pick({"(?=.", "(?!.", "(?<=", "(?<!"});
    return group(opening + "(?:", 3) + ")(?:#|-\\0)";
  }

  std::string subject() {
    std::string text;
    for (auto n = below(9); n > 0; --n) text += pick({"a", "a", "a", "b", "b", "1", " ", "\n", "é", "😀"});
    return text;
  }

 private:
  std::string disjunction(int depth) {
    std::string text = sequence(depth);
    while (below(3) == 0) text.append("|").append(sequence(depth));
    return text;
  }

  std::string sequence(int depth) {
    std::string text;
    for (auto n = below(4); n > 0; --n) text += term(depth);
    return text;
  }

  std::string term(int depth) {
    if (below(10) == 0) return pick({"^", "$", "\\b", "\\B"});
    if (has_lookarounds_ && depth > 0 && below(has_backreferences_ ? 8 : 3) == 0)
      return group(pick({"(?=", "(?!", "(?<=", "(?<!"}), depth);
    std::string text = atom(depth);
    if (below(2) == 0) return text;
    text += pick({"*", "+", "?", "{0}", "{2}", "{3}", "{0,2}", "{1,3}", "{2,4}", "{2,32}", "{2,}"});
    return below(4) == 0 ? text + "?" : text;
  }

  std::string atom(int depth) {
    if (depth > 0 && below(3) == 0) return group(pick({"(", "(?:"}), depth);
    if (has_backreferences_ && groups_ > 0 && below(4) == 0)
      return std::string("\\").append(std::to_string(1 + below(groups_)));
    return pick({"a", "a", "b", "é", "😀", ".", "[ab]", "[^a]", "[^]", "(?:[])", "\\w", "\\W", "\\s", "\\d",
                 "[b-é]", "\\p{So}"});
  }

  std::string group(const std::string& opening, int depth) {
    if (opening == "(") ++groups_;
    return opening + disjunction(depth - 1) + ")";
  }

  std::size_t below(std::size_t bound) { return random_() % bound; }
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }

  // Varied by --gtest_shuffle --gtest_random_seed=N, and otherwise fixed.
  std::mt19937 random_{GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 1U};
  std::size_t groups_ = 0;
  bool has_lookarounds_ = false;
  bool has_backreferences_ = false;
};

// The DFA takes runs of bytes several at a time.
TEST(RegexAnswers, AnOddCharacterIsFoundAnywhereInALongRun) {
  for (const char* source :
       {"^.+$", "^a.*b$", "^[^:]*$", "^[a-f]{24}$", "^a{17,}b?a*$", "a{16}:", "^(a{16}|.{26})$"}) {
    const Probe regex(source);
    const Probe reference(source, "ecma");
    for (std::size_t length = 1; length <= 34; ++length) {
      for (std::size_t at = 0; at < length; ++at) {
        for (const char* odd : {"a", "b", ":", "\n", "\t", "\x7F", "é", "\u2028"}) {
          const std::string subject = std::string(length, 'a').replace(at, 1, odd);
          ASSERT_EQ(regex.answer(subject), reference.answer(subject)) << source << ' ' << quote(subject);
        }
      }
    }
  }
}

TEST(RegexAnswers, GeneratedPatternsAgreeWithEcma) {
  PatternGenerator generate;
  Limits limits;
  limits.work = 10;
  std::vector<std::string> others = regex_backend_names();
  std::erase(others, "ecma");
  std::map<std::string, int> agreed;
  for (int round = 0; round < 3000; ++round) {
    const std::string source = generate.pattern();
    const Probe reference(source, "ecma", limits);
    ASSERT_EQ(reference.refusal, "") << source;
    std::map<std::string, std::string> expected;
    for (int i = 0; i < 12; ++i) {
      const std::string subject = generate.subject();
      expected[subject] = reference.answer(subject);
    }
    for (const std::string& backend : others) {
      const Probe regex(source, backend, limits);
      if (regex.declined()) continue;
      for (const auto& [subject, right] : expected) {
        const std::string answer = regex.answer(subject);
        if (right.starts_with("undecided") || answer.starts_with("undecided")) continue;
        EXPECT_EQ(answer, right) << backend << ' ' << source << ' ' << quote(subject);
        ++agreed[backend + answer];
      }
    }
  }
  EXPECT_EQ(agreed.size(), 2 * others.size());
  for (const auto& [kind, count] : agreed) EXPECT_GT(count, 3000) << kind;
}

// On short subjects lookarounds are probed. Here the probes run out, and marks take over.
TEST(RegexAnswers, LookaroundsOnLongSubjectsAgreeWithEcma) {
  PatternGenerator generate;
  Limits limits;
  limits.work = 10;
  std::map<std::string, int> agreed;
  for (int round = 0; round < 600; ++round) {
    const std::string source = generate.lookaround_at_a_hash();
    const Probe regex(source);
    const Probe reference(source, "ecma", limits);
    for (int i = 0; i < 4; ++i) {
      std::string subject = repeat("-", 60);
      subject.append(generate.subject()).append("#").append(generate.subject());
      const std::string right = reference.answer(subject);
      if (right.starts_with("undecided")) continue;
      EXPECT_EQ(regex.answer(subject), right) << source << ' ' << quote(subject);
      ++agreed[right];
    }
  }
  EXPECT_GT(agreed["match"], 500);
  EXPECT_GT(agreed["miss"], 500);
}

}  // namespace
}  // namespace assay::test
