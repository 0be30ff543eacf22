#include "support/thread.h"

#include <pthread.h>

#include <exception>

namespace assay {
namespace {

constinit std::mutex held_by_fork;
[[maybe_unused]] const int fork_handlers =
    pthread_atfork([] { held_by_fork.lock(); }, [] { held_by_fork.unlock(); }, [] { held_by_fork.unlock(); });

struct ThreadWork {
  const std::function<void()>& work;
  std::exception_ptr failure;
};

void* run_thread_work(void* argument) {
  auto& task = *static_cast<ThreadWork*>(argument);
  try {
    task.work();
  } catch (...) {
    task.failure = std::current_exception();
  }
  return nullptr;
}

}  // namespace

std::error_code run_on_thread(std::size_t stack_bytes, const std::function<void()>& work) {
  ThreadWork task{work, nullptr};
  pthread_attr_t attributes;
  pthread_t thread{};
  pthread_attr_init(&attributes);
  int error = pthread_attr_setstacksize(&attributes, stack_bytes);
  if (error == 0) error = pthread_create(&thread, &attributes, run_thread_work, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0) return {error, std::generic_category()};
  pthread_join(thread, nullptr);
  if (task.failure) std::rethrow_exception(task.failure);
  return {};
}

std::mutex& fork_mutex() { return held_by_fork; }

}  // namespace assay
