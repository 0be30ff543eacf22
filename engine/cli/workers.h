// Spreads independent pieces of work over threads.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "cli/outputs/output.h"

namespace assay::cli {

// Does the piece with that index.
using Task = std::function<void(std::size_t index)>;

// Does the pieces from 0 to `count`, begun in that order, on this thread and as many of `jobs - 1` others as
// the system gives. Each thread makes a task of its own, which can hold scratch memory. An exception ends the
// process with its message, since other threads may be waiting for the piece that threw.
void share_work(unsigned jobs, std::size_t count, const std::function<Task()>& make_task);

// Judges the schemas in these files and folders on `jobs` threads, and prints the results in order. Returns
// the exit status.
int report_each_schema(std::span<const std::string> paths, unsigned jobs, const OutputOptions& options,
                       Subject subject, const std::function<Result(const std::string& path)>& judge);

}  // namespace assay::cli
