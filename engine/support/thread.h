// What std::thread cannot give: a stack of a chosen size, and a lock that is safe across a fork.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <system_error>

namespace assay {

// Waits for the work, and rethrows what it throws. Returns the system's error if no thread could be started.
[[nodiscard]] std::error_code run_on_thread(std::size_t stack_bytes, const std::function<void()>& work);

// Hold this around calls that make another library, such as ICU, load or build something under locks of its
// own. A fork waits for it, so that the child inherits none of them locked.
std::mutex& fork_mutex();

}  // namespace assay
