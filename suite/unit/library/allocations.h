// This program replaces `operator new`, to count allocations.
#pragma once

#include <cstddef>

namespace assay::test {

// Those of the calling thread.
inline thread_local std::size_t allocations = 0;

}  // namespace assay::test
