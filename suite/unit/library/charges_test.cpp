// Work that a hostile input can multiply must be charged to the budget, or be bounded in some other way.
#include <set>

#include <gtest/gtest.h>

#include "library/support.h"
#include "support/hash.h"  // no public call can tell which hash a table uses

namespace assay::test {
namespace {

// Each `uniqueItems` tells records apart by a member whose name it must compare again.
TEST(Charges, ComparingALongNameAgainCostsSteps) {
  const auto steps_for = [](std::size_t name_length) {
    Validator validator(compile(R"({"uniqueItems":true})"));
    const std::string record = R"({{")" + repeat("n", name_length) + R"(":{}}})";
    EXPECT_EQ(validator.check('[' + sequence(50, record) + ']'), Outcome::valid);
    return validator.steps();
  };
  EXPECT_GT(steps_for(10'000), 10 * steps_for(10));
}

// Two strings of 16 bytes that leave libstdc++'s MurmurHash in the same state, whatever its seed.
std::pair<std::string, std::string> colliding_blocks() {
  constexpr std::uint64_t multiplier = 0xC6A4A7935BD1E995;
  constexpr std::uint64_t inverse = 0x5F7A0EA7E59B19BD;
  static_assert(multiplier * inverse == 1);
  const auto unscrambled = [](std::uint64_t word) {
    word *= inverse;
    word = (word ^ word >> 47) * inverse;
    return std::string(reinterpret_cast<const char*>(&word), sizeof word);
  };
  constexpr std::uint64_t top = std::uint64_t{1} << 63;
  return {unscrambled(1) + unscrambled(2), unscrambled(1 ^ top) + unscrambled(2 ^ top)};
}

TEST(Charges, NamesMadeToCollideUnderTheStandardHashAreSpread) {
  const auto [a, b] = colliding_blocks();
  std::set<std::size_t> standard;
  std::set<std::size_t> ours;
  for (unsigned choices = 0; choices < 1024; ++choices) {
    std::string name;
    for (int block = 0; block < 10; ++block) name += (choices >> block & 1) != 0 ? a : b;
    standard.insert(std::hash<std::string>()(name));
    ours.insert(KeyHash()(name));
  }
  if (standard.size() > 1) GTEST_SKIP() << "this standard library has another hash";
  EXPECT_EQ(ours.size(), 1024U);
}

}  // namespace
}  // namespace assay::test
