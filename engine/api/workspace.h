// The scratch memory of a validation. Each thread keeps its own, and all schemas share it, so a program with
// a thousand schemas holds no more than one with a single schema.
#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "api/compiled.h"
#include "json/lines.h"
#include "json/loader.h"
#include "plan/run.h"
#include "report/reporter.h"

namespace assay {

class Workspace {
 public:
  // The use of one of the thread's workspaces, for one call. A custom keyword that validates gets another.
  class Lease {
   public:
    [[gnu::always_inline]] explicit Lease(const Compiled& schema) : taken_(latest_), serial_(schema.serial) {
      if (taken_ == nullptr || taken_->ready_for_ != serial_) [[unlikely]] {
        taken_ = make_ready(schema);
      }
      taken_->ready_for_ = in_use;
    }
    Lease(const Lease&) = delete;
    [[gnu::always_inline]] ~Lease() {
      taken_->ready_for_ = serial_;
      if (taken_->loader.bytes() >= taken_->watched_bytes_) [[unlikely]] {
        give_back_memory(*taken_);
      }
    }
    Workspace& operator*() const { return *taken_; }

   private:
    Workspace* taken_;
    std::uint64_t serial_;
  };

  static void free_idle(Workspace** from = &latest_) noexcept;

  // It knows the schema's unions and names, so it is kept for the next report on that schema.
  report::Reporter& reporter(const Compiled& schema);
  json::LineReader& line_reader() {
    if (line_reader_ == nullptr) line_reader_ = std::make_unique<json::LineReader>(depth_);
    return *line_reader_;
  }

  Budget budget{json::estimate_bytes};
  json::Loader loader;
  plan::Runner runner{budget};
  Value unmeasured;  // a document whose length the budget has yet to learn

 private:
  static constexpr std::uint64_t huge_bytes = std::uint64_t{4} << 20;
  static constexpr std::uint64_t in_use = UINT64_MAX;

  explicit Workspace(std::size_t depth) : loader(depth), depth_(depth) {}
  static Workspace* make_ready(const Compiled& schema);
  static void give_back_memory(Workspace& used) noexcept;

  // The head of the thread's list. It is a plain pointer so that reading it needs no call.
  static constinit inline thread_local Workspace* latest_ = nullptr;
  Workspace* next_ = nullptr;

  std::uint64_t ready_for_ = 0;      // the `Compiled::serial` of its last call, or else `in_use`
  std::uint64_t watched_bytes_ = 0;  // a document of this size may call for memory to be given back
  std::size_t depth_;                // the limit on documents, which is built into a parser
  std::unique_ptr<json::LineReader> line_reader_;

  struct Known {
    std::unique_ptr<report::Reporter> reporter;
    std::uint64_t largest_document = 0;
  };
  std::unordered_map<std::uint64_t, Known> reporters_;  // by `Compiled::serial`
  std::uint64_t reporter_bytes_ = 0;                    // roughly
};

}  // namespace assay
