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
    [[gnu::always_inline]] explicit Lease(const Compiled& schema) : taken_(idle_) {
      if (taken_ == nullptr || taken_->depth_ != schema.limits.document_depth) [[unlikely]] {
        taken_ = bring_forward(schema.limits.document_depth);
      }
      idle_ = taken_->next_;
      taken_->budget.serve(schema.limits, schema.graph.text_bytes);
    }
    Lease(const Lease&) = delete;
    [[gnu::always_inline]] ~Lease() {
      taken_->next_ = idle_;
      idle_ = taken_;
      if (taken_->loader.bytes() > huge_bytes || huge_in_a_row_ > 0) [[unlikely]] {
        give_back_memory();
      }
    }
    Workspace& operator*() const { return *taken_; }

   private:
    Workspace* taken_;
  };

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

  explicit Workspace(std::size_t depth) : loader(depth), depth_(depth) {}
  static Workspace* bring_forward(std::size_t depth);
  static void give_back_memory() noexcept;
  static void free_from(Workspace*& link) noexcept;

  // A list, with the latest first. It is a plain pointer so that reading it needs no call.
  static constinit inline thread_local Workspace* idle_ = nullptr;
  static constinit inline thread_local unsigned huge_in_a_row_ = 0;  // calls on this thread
  Workspace* next_ = nullptr;

  std::size_t depth_;  // the limit on documents, which is built into a parser
  std::unique_ptr<json::LineReader> line_reader_;

  struct Known {
    std::unique_ptr<report::Reporter> reporter;
    std::uint64_t largest_document = 0;
  };
  std::unordered_map<std::uint64_t, Known> reporters_;  // by `Compiled::serial`
  std::uint64_t reporter_bytes_ = 0;                    // roughly
};

}  // namespace assay
