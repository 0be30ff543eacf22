// The shortcuts for addresses against the grammars that they stand in for, on mutated strings.
#include <arpa/inet.h>

#include <random>

#include <gtest/gtest.h>

#include "format_checks.h"

namespace assay::test {
namespace {

template <class Grammar>
void expect_agreement(FormatChecker with_shortcut, Grammar grammar, const std::vector<std::string>& seeds,
                      std::string_view alphabet) {
  constexpr int rounds = 50'000;
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < rounds; ++round) {
    std::string text = seeds[random() % seeds.size()];
    for (auto edits = 1 + random() % 2; edits > 0; --edits) {
      const std::size_t at = random() % (text.size() + 1);
      const std::size_t removed = random() % 2;
      const std::size_t inserted = random() % 2;
      text.replace(at, removed, inserted, alphabet[random() % alphabet.size()]);
    }
    const bool valid = grammar(text);
    ASSERT_EQ(with_shortcut(text), valid) << text;
    accepted += valid ? 1 : 0;
  }
  EXPECT_GT(accepted, rounds / 10);
  EXPECT_LT(accepted, rounds - rounds / 10);
}

constexpr std::string_view name_alphabet("az09AZ..--@@+_,/:`{\0", 20);

TEST(Shortcuts, AgreeOnIpv4) {
  expect_agreement(
      FormatChecker("ipv4"),
      [](const std::string& text) {
        in_addr address{};
        return text.find('\0') == text.npos && inet_pton(AF_INET, text.c_str(), &address) == 1;
      },
      {"1.2.3.4", "10.0.0.1", "255.255.255.255", "249.199.250.60", "0.26.100.205", "1.2.3.4.5", "12.34.156"},
      std::string_view("0123456789../:~\0", 16));
}

TEST(Shortcuts, AgreeOnHostnames) {
  expect_agreement(FormatChecker("hostname"), FormatChecker("hostname", Dialect::draft4),
                   {"a.b-c.de", "www.example.com", "a-1.b-2.c-3.d-4.e-5.f-6.g-7.h-8.i", std::string(63, 'a')},
                   name_alphabet);
}

TEST(Shortcuts, AgreeOnEmails) {
  expect_agreement(
      FormatChecker("email"), FormatChecker("idn-email"),
      {"a@b.c-de", "a_b+c@d.example", "first.last+tag@mail-1.example.org", std::string(61, 'a') + "@b"},
      name_alphabet);
}

}  // namespace
}  // namespace assay::test
