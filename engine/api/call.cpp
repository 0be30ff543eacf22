#include "api/call.h"

#include <array>
#include <utility>

#include "json/pointer.h"
#include "walk/walk.h"

namespace assay {

using json::Keep;
using json::TapeView;

// Every form of `check` comes here, so that the hot path is compiled once.
Outcome Schema::check(const Input& document, Report* why, std::uint64_t& steps) const {
  Call call(*compiled_);
  const Outcome outcome = Call::outcome_of(
      why, [&]() __attribute__((always_inline)) {
        if (!document.pointer().empty()) [[unlikely]] {
          return call.with_target(document, [&](const Target& part) { return call.accepts(part, false); });
        }
        return call.with_document(
            document, [&](TapeView root) __attribute__((always_inline)) { return call.accepts(root); });
      });
  steps = call.space.budget.spent();
  return outcome;
}

void Call::describe(const json::Malformed& malformed, Report& why) {
  why.message = malformed.what();
  why.cause = malformed.cause;
  why.position = malformed.position;
  why.incomplete = malformed.incomplete;
}

void Call::describe(const LimitReached& limit, Report& why) {
  why.message = limit.what();
  why.limit = limit.limit;
}

bool Call::with_target(const Input& input, const std::function<bool(const Target&)>& work) {
  return with_document(input, [&](TapeView root) {
    if (input.pointer().empty()) return work({root});
    // Or a slip in the caller's pointer would have `if_absent` checked in place of every document.
    if (!input.pointer().starts_with('/')) throw json::no_such_part(input.pointer());
    std::optional<json::Document> stand_in;
    std::optional<std::string_view> repeated_name;
    const auto part = [&](Keep keep) {
      if (const auto found = json::find_part(root, input.pointer(), keep, repeated_name))
        return TapeView(*found);
      if (input.if_absent().empty()) throw json::no_such_part(input.pointer());
      if (!stand_in) stand_in.emplace(input.if_absent(), schema.limits.document_depth);
      return TapeView(stand_in->root());
    };
    const TapeView first = part(Keep::first);
    return work({first, repeated_name ? part(Keep::last) : first, repeated_name});
  });
}

bool Call::accepts(const Target& target, bool plain_walk) {
  if (plain_walk ? find_repeated_name(target).has_value() : target.is_forked())
    return accepts_both_readings(target, plain_walk);
  if (!plain_walk) return accepts(target.first);
  return space.kept_for(schema).get<walk::Walk>(schema.graph, space.budget).run(target.first);
}

[[gnu::noinline]] bool Call::accepts_both_readings(const Target& target, bool plain_walk) {
  return accepts({TapeView(reading(target, Keep::first).root())}, plain_walk) &&
         accepts({TapeView(reading(target, Keep::last).root())}, plain_walk);
}

json::Document Call::reading(const Target& target, Keep keep) {
  const std::string text = json::write(keep == Keep::first ? target.first : target.last, keep);
  space.budget.spend(text.size() / 4);
  return json::Document(text, schema.limits.document_depth);
}

std::optional<std::string_view> Call::find_repeated_name(const Target& target) {
  if (target.is_forked()) return target.repeated_name;
  const std::optional<Member> repeat =
      space.runner.comparer.find_repeated_name_within(target.first, space.budget);
  return repeat ? std::optional(repeat->name) : std::nullopt;
}

std::string_view to_string(Outcome outcome) {
  constexpr std::array names = {"valid", "invalid", "malformed", "undecided"};
  return names[static_cast<std::size_t>(outcome)];
}

// The workspaces of a thread.

void release_memory() noexcept { Workspace::free_idle(); }

void Workspace::free_idle(Workspace** from) noexcept {
  while (*from != nullptr) {
    if ((*from)->ready_for_ == in_use) {
      from = &(*from)->next_;
    } else {
      delete std::exchange(*from, (*from)->next_);
    }
  }
}

// Puts an idle workspace with the schema's limits at the head of the list.
Workspace* Workspace::make_ready(const Compiled& schema) {
  const std::size_t depth = schema.limits.document_depth;
  const auto fits = [depth](const Workspace& space) {
    return space.ready_for_ != in_use && space.depth_ == depth;
  };

  constexpr int most_kept = 4;
  Workspace** link = &latest_;
  for (int kept = 1; *link != nullptr && !fits(**link); link = &(*link)->next_) {
    if (++kept == most_kept) free_idle(&(*link)->next_);
  }
  if (*link == nullptr) {
    static thread_local const struct Owner {
      ~Owner() { free_idle(); }
    } owner;
    *link = new Workspace(depth);
  }
  Workspace* const found = std::exchange(*link, (*link)->next_);
  found->next_ = std::exchange(latest_, found);
  found->budget.serve(schema.limits, schema.graph.text_bytes);
  return found;
}

// The memory of a huge document goes back at once. Fresh memory is slow, though, so from the third in a row
// it is kept until a smaller document comes.
void Workspace::free_if_huge() noexcept {
  constexpr std::uint64_t huge_bytes = std::uint64_t{4} << 20;
  static thread_local unsigned huge_in_a_row = 0;
  const bool was_huge = loader.bytes() >= huge_bytes;
  const bool was_kept = huge_in_a_row >= 3;
  huge_in_a_row = was_huge ? huge_in_a_row + 1 : 0;
  watched_bytes_ = was_huge ? 0 : huge_bytes;
  if (was_huge ? huge_in_a_row < 3 : was_kept) free_idle();
}

// What is kept grows with its schema and with the largest document that it has seen. If the schema is gone,
// it is never asked for again, and goes when the rest do.
Kept& Workspace::kept_for(const Compiled& schema) {
  constexpr std::uint64_t most_bytes = std::uint64_t{2} << 20;
  constexpr std::uint64_t bytes_when_new = 2048;
  if (known_bytes_ > most_bytes && schemas_.find(schema.serial) == nullptr) {
    schemas_.clear();
    known_bytes_ = 0;
  }
  Known& known = schemas_[schema.serial];
  const std::uint64_t bytes = bytes_when_new + schema.graph.text_bytes + loader.bytes();
  if (bytes > known.bytes) known_bytes_ += bytes - std::exchange(known.bytes, bytes);
  return known.kept;
}

}  // namespace assay
