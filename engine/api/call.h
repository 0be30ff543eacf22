// One call of the public API, from an Input to a verdict: taking scratch memory, loading the document,
// picking the walk, and turning what stops the work into an outcome. `explain`, `fill` and `check_lines`
// build on it.
//
// JSON readers differ on which of two members with one name they keep, and a document must be valid for
// both. So where a repeated name matters, each of the two readings is written out and validated.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <typeinfo>

#include "api/compiled.h"
#include "json/loader.h"
#include "plan/run.h"

namespace assay {

// Scratch memory of any type, made on first use. It spares the workspace knowing what is built on it.
class Kept {
 public:
  template <class Scratch, class... Arguments>
  Scratch& get(Arguments&... arguments) {
    std::shared_ptr<void>& kept = by_type_[&typeid(Scratch)];
    if (kept == nullptr) kept = std::make_shared<Scratch>(arguments...);
    return *static_cast<Scratch*>(kept.get());
  }

 private:
  Table<const void*, std::shared_ptr<void>> by_type_;
};

// The scratch memory of a validation. Each thread keeps its own, and all schemas share it, so a program with
// a thousand schemas holds no more than one with a single schema. A custom keyword that validates gets a
// second.
class Workspace {
 public:
  [[gnu::always_inline]] static Workspace& take(const Compiled& schema) {
    Workspace* taken = latest_;
    if (taken == nullptr || taken->ready_for_ != schema.serial) [[unlikely]] {
      taken = make_ready(schema);
    }
    taken->ready_for_ = in_use;
    return *taken;
  }
  [[gnu::always_inline]] void give_back(const Compiled& schema) {
    ready_for_ = schema.serial;
    if (loader.bytes() >= watched_bytes_) [[unlikely]] {
      free_if_huge();
    }
  }
  static void free_idle(Workspace** from = &latest_) noexcept;

  // For what has learnt things about one schema, and so is worth keeping for its next document.
  Kept& kept_for(const Compiled& schema);

  Budget budget{json::estimate_bytes};
  json::Loader loader;
  plan::Runner runner{budget};
  Value unmeasured;  // a document whose length the budget has yet to learn
  Kept kept;         // for what depends on no schema

 private:
  static constexpr std::uint64_t in_use = UINT64_MAX;

  explicit Workspace(std::size_t depth) : loader(depth), depth_(depth) {}
  static Workspace* make_ready(const Compiled& schema);
  void free_if_huge() noexcept;

  // The thread's workspaces form a list, with the latest first. A plain pointer can be read without a call.
  static constinit inline thread_local Workspace* latest_ = nullptr;
  Workspace* next_ = nullptr;

  std::uint64_t ready_for_ = 0;      // the `Compiled::serial` of its last call, or else `in_use`
  std::uint64_t watched_bytes_ = 0;  // a document of this size may call for memory to be given back
  std::size_t depth_;                // the limit on documents, which is built into a parser

  struct Known {
    Kept kept;
    std::uint64_t bytes = 0;  // roughly
  };
  Table<std::uint64_t, Known> schemas_;  // by `Compiled::serial`
  std::uint64_t known_bytes_ = 0;
};

// The value to validate, as each of the two readers finds it. They differ only where a name is repeated on
// the way to the part that `Input::at` asks for.
struct Target {
  json::TapeView first;
  json::TapeView last = first;
  std::optional<std::string_view> repeated_name = {};

  bool is_forked() const { return first.address() != last.address(); }
};

class Call {
 public:
  [[gnu::always_inline]] explicit Call(const Compiled& schema)
      : schema(schema), space(Workspace::take(schema)) {}
  Call(const Call&) = delete;
  [[gnu::always_inline]] ~Call() { space.give_back(schema); }

  // `decide` gives the verdict or throws. If it throws, `why` gets the cause, unless that is null.
  template <class Decide>
  [[gnu::always_inline]] static Outcome outcome_of(Report* why, Decide decide) {
    try {
      return decide() ? Outcome::valid : Outcome::invalid;
    } catch (const json::Malformed& malformed) {
      if (why != nullptr) describe(malformed, *why);
      return Outcome::malformed;
    } catch (const LimitReached& limit) {
      if (why != nullptr) describe(limit, *why);
      return Outcome::undecided;
    }
  }

  // Loads the input, and does the work on its root under the budget.
  template <class Work>
  [[gnu::always_inline]] bool with_document(const Input& input, Work work) {
    const json::Loader::Loaded loaded = space.loader.load(input, schema.limits.document_size);
    if (loaded.may_be_longer) space.unmeasured = loaded.root;
    space.budget.set_written_bytes(json::Loader::written_bytes(input));
    return space.budget.run(
        loaded.bytes, [ work, root = loaded.root ]() __attribute__((always_inline)) { return work(root); },
        loaded.may_be_longer ? &space.unmeasured : nullptr);
  }
  // The same for the part of it that the input asks for.
  bool with_target(const Input& input, const std::function<bool(const Target&)>& work);

  // The plan finds by itself whether a repeated name matters.
  [[gnu::always_inline]] bool accepts(json::TapeView value) {
    if (schema.plan == nullptr) [[unlikely]] {
      return accepts({value}, true);
    }
    try {
      return space.runner.accepts_document(*schema.plan, value);
    } catch (const json::RepeatedName&) {
      return accepts_both_readings({value}, false);
    }
  }
  bool accepts(const Target& target, bool plain_walk);

  // The target as a reader sees it that keeps the first, or the last, of the members with one name.
  json::Document reading(const Target& target, json::Keep keep);
  std::optional<std::string_view> find_repeated_name(const Target& target);

  const Compiled& schema;
  Workspace& space;

 private:
  static void describe(const json::Malformed& malformed, Report& why);
  static void describe(const LimitReached& limit, Report& why);
  bool accepts_both_readings(const Target& target, bool plain_walk);
};

}  // namespace assay
