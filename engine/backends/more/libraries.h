// One function for each further regex library, and what they share. Each throws RegexDeclined.
#pragma once

#include <atomic>
#include <memory>

#include "assay/regex_backend.h"

namespace assay::backends {

std::unique_ptr<RegexMatcher> compile_hyperscan(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_oniguruma(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_boost(const RegexTree& tree);
std::unique_ptr<RegexMatcher> compile_icu(const RegexTree& tree);

// Memory that one match at a time may use. A thread that finds it taken makes its own.
template <class T, class Free = std::default_delete<T>>
class Spare {
 public:
  using Owned = std::unique_ptr<T, Free>;
  Spare() = default;
  Spare(const Spare&) = delete;
  ~Spare() { take(); }

  Owned take() { return Owned(spare_.exchange(nullptr)); }
  void give_back(Owned used) { const Owned surplus(spare_.exchange(used.release())); }

 private:
  std::atomic<T*> spare_ = nullptr;
};

}  // namespace assay::backends
