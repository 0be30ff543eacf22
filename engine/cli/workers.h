// Spreads independent pieces of work over threads.
#pragma once

#include <cstddef>
#include <functional>

namespace assay::cli {

// Does the piece with that index.
using Task = std::function<void(std::size_t index)>;

// Does the pieces from 0 to `count`, begun in that order, on this thread and as many of `jobs - 1` others as
// the system gives. Each thread makes a task of its own, which can hold scratch memory. An exception ends the
// process with its message, since other threads may be waiting for the piece that threw.
void share_work(unsigned jobs, std::size_t count, const std::function<Task()>& make_task);

}  // namespace assay::cli
