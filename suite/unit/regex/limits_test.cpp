// Hostile patterns and subjects get the right answer or a refusal, and "auto" stays linear where it promises.
#include <gmock/gmock.h>

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <random>
#include <thread>

#include "matching.h"
#include "support/platform.h"
#include "texts.h"

namespace assay::test {
namespace {

using testing::AnyOf;
using testing::HasSubstr;
using testing::StartsWith;

struct Growth {
  const char* pattern;
  const char* unit;  // repeated to make the subject
  const char* tail;
  const char* answer;
};

constexpr Growth linear_cases[] = {
    {"^(a+)+$", "a", "!", "miss"},
    {"^(?=a)(a+)+$", "a", "!", "miss"},
    {"^(?:(?:[a-z]+-?)+$|.*!)", "a", "!", "match"},
    {"^(?:a|b)*$", "ab", "", "match"},
    {"\\s+$", " ", "x", "miss"},
    {"x{100000000000000}", "x", "", "miss"},
    {"x{5000}y", "x", "y", "match"},
    {"(?:ab){1,3000}c", "ab", "", "miss"},
    {"^(?:a|aa){4000,}$", "a", "", "match"},
    {"^(?:a?){100000000000000}$", "a", "", "match"},
    {"^(?:\\w{1,50}\\s?){1,4000}$", "a", "!", "miss"},
    {"^(?:(?:a{1,100}){1,100}){1,100}$", "a", "!", "miss"},
    {"^[\\p{L}\\p{N}  ]{0,1000000}$", "é", "", "match"},
    {"(?=.*[a-z])(?=.*[A-Z])(?=.*\\d).{8,}", "a", "A", "miss"},
    {"(?=.*[a-z])(?=.*[A-Z])(?=.*\\d).{8,}", "a", "A1", "match"},
    {"^((?!<script).)*$", "<scrip", "", "match"},
    {"^((?!<script).)*$", "é", "<script>", "miss"},
    {"^(?:(?=a)a+)+$", "a", "!", "miss"},
    {"(?<=^a*b)c", "a", "c", "miss"},
    {"(?=.*(?<!^.*b)c)", "a", "bc", "miss"},
};

TEST(RegexLimits, AutoIsLinear) {
  for (const Growth& c : linear_cases) {
    std::uint64_t small = 0;
    std::uint64_t large = 0;
    EXPECT_EQ(Probe(c.pattern).answer(repeat(c.unit, 5'000) + c.tail, &small), c.answer) << c.pattern;
    EXPECT_EQ(Probe(c.pattern).answer(repeat(c.unit, 50'000) + c.tail, &large), c.answer) << c.pattern;
    EXPECT_LT(large, 13 * small) << c.pattern;
    EXPECT_LT(large, 100 * 50'000) << c.pattern;
  }
}

TEST(RegexLimits, EveryBackendAnswersRightlyOrRefuses) {
  Limits limits;
  limits.work = 20;
  limits.stack = 1 << 20;
  for (const std::string& backend : regex_backend_names()) {
    for (const Growth& c : linear_cases) {
      const Probe regex(c.pattern, backend, limits);
      if (regex.declined()) continue;
      EXPECT_THAT(regex.answer(repeat(c.unit, 20'000) + c.tail), AnyOf(c.answer, StartsWith("undecided")))
          << backend << ' ' << c.pattern;
    }
  }
}

TEST(RegexLimits, StdDeclinesToUnrollALargeClass) {
  EXPECT_EQ(Probe("^\\p{L}{1,64}$", "std").answer("é"), "match");
  EXPECT_TRUE(Probe("\\p{L}{9999}", "std").declined());
  EXPECT_TRUE(Probe("(?:\\p{L}{99}a){99}", "std").declined());
}

TEST(RegexLimits, CountsStayExactPastTheCachedStates) {
  const Probe regex("^(?:ab){30000,30001}$");
  EXPECT_EQ(regex.answer(repeat("ab", 29'999)), "miss");
  EXPECT_EQ(regex.answer(repeat("ab", 30'000)), "match");
  EXPECT_EQ(regex.answer(repeat("ab", 30'001)), "match");
  EXPECT_EQ(regex.answer(repeat("ab", 30'002)), "miss");
}

TEST(RegexLimits, LongListOfWordsOverLongText) {
  std::mt19937 random(1);
  const auto word = [&](std::size_t length) {
    std::string letters(length, 'a');
    for (char& c : letters) c = static_cast<char>('a' + random() % 26);
    return letters;
  };
  std::string list = "needle";
  for (int i = 0; i < 5'000; ++i) list.append("|").append(word(8));
  std::string text;
  for (int i = 0; i < 5'000; ++i) text.append(word(7)).append(" ");
  EXPECT_EQ(Probe(list).answer(text + "needle"), "match");
}

TEST(RegexLimits, RepeatedGroupOverTenMegabytes) {
  const std::string subject = repeat(repeat("ab", 1000), 5000);
  EXPECT_EQ(Probe("^(?:ab)+$").answer(subject), "match");
  EXPECT_EQ(Probe("^[ab]+(?<!a)$").answer(subject), "match");
}

TEST(RegexLimits, BacktrackingNamesTheLimitThatStopsIt) {
  const std::string near_miss = repeat("a", 60) + "!";
  for (const char* backend : {"auto", "pcre2", "std", "ecma"}) {
    // Only a backreference makes "auto" backtrack, and `std` has none.
    const char* source = backend == std::string_view("auto") ? "^(a|aa)+\\1$" : "^(?:(?=a)a|aa)+$";
    Limits limits;
    limits.work = 10;
    EXPECT_THAT(Probe(source, backend, limits).answer(near_miss), HasSubstr("limits.work")) << backend;
    limits.work = UINT64_MAX;
    limits.deadline = std::chrono::milliseconds(5);
    EXPECT_THAT(Probe(source, backend, limits).answer(near_miss), HasSubstr("limits.deadline")) << backend;
  }
  for (const char* backend : {"std", "ecma"}) {
    Limits limits;
    limits.stack = 1 << 20;
    EXPECT_THAT(Probe("^(?:a|b)*$", backend, limits).answer(repeat("ab", 100'000)), HasSubstr("limits.stack"))
        << backend;
  }
}

TEST(RegexLimits, LengthIsCountedInCharacters) {
  Limits limits;
  limits.pattern_length = 10;
  EXPECT_EQ(Probe(repeat("é", 10), "auto", limits).refusal, "");
  EXPECT_THAT(Probe(repeat("a", 11), "auto", limits).refusal, HasSubstr("limits.pattern_length"));
}

void match_nested_groups() {
  for (const auto& [open, close] :
       {std::pair{"(", ")"}, {"(?:", ")*"}, {"(b|", ")"}, {"(?=", ")"}, {"(", "){1,2}"}}) {
    const std::string source = repeat(open, 10'000) + "a" + repeat(close, 10'000);
    EXPECT_TRUE(regex::is_ecma_pattern(source));
    EXPECT_FALSE(regex::is_ecma_pattern(source + ")"));
    for (const std::string& backend : regex_backend_names()) {
      const Probe regex(source, backend);
      if (regex.declined()) continue;
      if (backend == "auto") {
        EXPECT_EQ(regex.answer("a"), "match") << open << close;
      }
      EXPECT_THAT(regex.answer("a"), AnyOf("match", StartsWith("undecided"))) << backend << open << close;
    }
  }
}

TEST(RegexLimits, TenThousandNestedGroupsOnASmallStack) {
  ASSERT_FALSE(run_on_thread(512 << 10, match_nested_groups));
}

// The pattern has more states than are cached, so the threads race to fill the cache and then outrun it.
TEST(RegexLimits, ThreadsShareAPattern) {
  for (const std::string& backend : regex_backend_names()) {
    const Probe regex("a[ab]{12}$", backend);
    std::vector<std::jthread> threads;
    for (unsigned seed = 0; seed < 4; ++seed) {
      threads.emplace_back([&, seed] {
        std::mt19937 random(seed);
        for (int i = 0; i < 300; ++i) {
          std::string subject(40, 'a');
          for (char& c : subject) c = "ab"[random() % 2];
          EXPECT_EQ(regex.answer(subject), subject[40 - 13] == 'a' ? "match" : "miss") << backend << subject;
        }
      });
    }
  }
}

// The subject leads through more states than are stored, with and against the direction of reading.
TEST(RegexLimits, LookaroundsStayExactPastTheCachedStates) {
  std::mt19937 random(1);
  std::string subject(6'000, 'a');
  for (char& c : subject) c = "ab"[random() % 2];
  const Probe regex("(?<=a.{13})(?=.{13}b)c");
  for (std::size_t at = 5'960; at < 5'980; ++at) {
    const bool matches = subject[at - 14] == 'a' && subject[at + 13] == 'b';
    EXPECT_EQ(regex.answer(std::string(subject).replace(at, 1, "c")), matches ? "match" : "miss") << at;
  }
  const Probe everywhere("^(?:(?<=a.{13})(?=.{13}b).|(?<!a.{13}).|(?!.{13}b).)*$");
  EXPECT_EQ(everywhere.answer(subject), "match");
  EXPECT_EQ(everywhere.answer(subject + "\n"), "miss");
}

TEST(RegexLimits, ManyLookaroundsAtEveryPosition) {
  std::string words;
  for (int i = 0; i < 60; ++i) words.append("(?!w").append(std::to_string(i)).append(";)");
  const Probe regex(std::string("^(?:").append(words).append(".)*$"));
  EXPECT_EQ(regex.answer(repeat("w60;w1 ", 1'000)), "match");
  EXPECT_EQ(regex.answer(repeat("w60;w1 ", 1'000) + "w59;"), "miss");
}

// Forks while another thread makes states for the pattern that the child then uses. Gives the child's status.
int match_in_a_child(const char* source, const std::string& backend, std::chrono::microseconds delay) {
  const Probe regex(source, backend);
  if (regex.declined()) return 0;
  const std::jthread busy([&](const std::stop_token& stop) {
    std::mt19937 random(1);
    for (std::string text(300, 'a'); !stop.stop_requested(); regex.answer(text)) {
      for (char& c : text) c = "ab"[random() % 2];
    }
  });
  std::this_thread::sleep_for(delay);
  const pid_t child = fork();
  if (child == 0) {
    alarm(10);
    _exit(regex.answer(repeat("abbabaaababbbabaabbbbaabaaaab", 10)) == "match" ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

TEST(RegexLimits, AForkedChildCanMatch) {
  if (dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") != nullptr) {
    GTEST_SKIP() << "a sanitizer's own locks can be inherited";
  }
  for (const std::string& backend : regex_backend_names()) {
    for (const char* source : {"a[ab]{12}\\p{Ll}$", "a[ab]{12}b\\b", "(?<=a.{12})b(?!.)"}) {
      for (int round = 0; round < 10; ++round) {
        ASSERT_EQ(match_in_a_child(source, backend, std::chrono::microseconds(100 * round)), 0)
            << backend << ' ' << source;
      }
    }
  }
}

TEST(RegexLimits, IllFormedUtf8IsNeverReadPastItsEnd) {
  for (const std::string& backend : regex_backend_names()) {
    const std::vector<char> bytes{'a', '\x80', '\xF0', '\x9F'};
    EXPECT_EQ(Probe("a.*z", backend).answer({bytes.data(), bytes.size()}), "miss") << backend;
  }
}

}  // namespace
}  // namespace assay::test
