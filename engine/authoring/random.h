// Random choices that depend on the seed alone.
//
// The standard fixes neither its distributions nor the order in which a call's arguments are evaluated. So
// the generator uses only this class, and never draws twice within the arguments of one call or operator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <utility>
#include <vector>

namespace assay::authoring {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t next() { return engine_(); }
  std::size_t below(std::size_t bound) { return next() % bound; }
  std::size_t between(std::size_t low, std::size_t high) { return low + below(high - low + 1); }
  bool percent(std::size_t chance) { return below(100) < chance; }

  template <class T>
  const T& pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  // `count` of the choices, or all if there are fewer, in random order.
  template <class T>
  std::vector<T> some(std::vector<T> choices, std::size_t count) {
    if (count > choices.size()) count = choices.size();
    for (std::size_t i = 0; i < count; ++i) std::swap(choices[i], choices[between(i, choices.size() - 1)]);
    choices.resize(count);
    return choices;
  }
  template <class T>
  std::vector<T> some(std::vector<T> choices, std::size_t least, std::size_t most) {
    return some(std::move(choices), between(least, most));
  }

 private:
  std::mt19937_64 engine_;  // the standard does fix this sequence
};

}  // namespace assay::authoring
