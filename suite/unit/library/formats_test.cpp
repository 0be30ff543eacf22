#include <gtest/gtest.h>

#include "format_checks.h"
#include "library/allocations.h"

namespace assay::test {
namespace {

TEST(Formats, AllocateNothing) {
  constexpr std::pair<std::string_view, std::string_view> samples[] = {
      {"date", "2024-02-29"},
      {"date-time", "2024-02-29T12:00:00.123456+01:00"},
      {"duration", "P1Y2M3DT4H5M6S"},
      {"email", "first.last+tag@mail.example.org"},
      {"hostname", "a-long-label.mail.example.org"},
      {"ipv4", "192.168.100.200"},
      {"ipv6", "2001:db8:85a3::8a2e:370:7334"},
      {"iri", "https://bücher.example/straße?größe=1"},
      {"uri", "https://user@www.example.org:8080/a%20b?c=d#e"},
      {"uuid", "123e4567-e89b-12d3-a456-426614174000"},
  };
  for (const auto& [name, text] : samples) {
    FormatChecker checker(name);
    const std::string document = quote(text);
    checker(text);  // warms the validator
    const std::size_t before = test::allocations;
    const bool valid = checker.validator().check(document) == Outcome::valid;
    EXPECT_EQ(test::allocations - before, 0) << name;
    EXPECT_TRUE(valid) << name;
  }
}

}  // namespace
}  // namespace assay::test
