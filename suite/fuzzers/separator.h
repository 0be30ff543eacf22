#pragma once

namespace assay::fuzzers {

// Stands between the parts of a fuzzer's input. UTF-8 never holds it.
inline constexpr char separator = '\xFF';

}  // namespace assay::fuzzers
