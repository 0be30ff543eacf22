// Threads with a stack of a chosen size, which std::thread cannot give.
#pragma once

#include <cstddef>
#include <functional>
#include <system_error>

namespace assay {

// Waits for the work, and rethrows what it throws. Returns the system's error if no thread could be started.
[[nodiscard]] std::error_code run_on_thread(std::size_t stack_bytes, const std::function<void()>& work);

}  // namespace assay
