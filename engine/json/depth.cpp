#include "json/depth.h"

#include <vector>

#include <fmt/format.h>

#include "json/nlohmann_view.h"

namespace assay::json {
namespace {

// The walks here keep their own stacks, which last so that a warm call allocates nothing.
template <class Cursor>
std::vector<Cursor>& empty_stack() {
  thread_local std::vector<Cursor> stack;
  stack.clear();
  return stack;
}

void check_container(NlohmannView container, std::size_t levels_left, Budget& budget) {
  if (levels_left == 0) throw_too_deep(budget.limits().document_depth);
  budget.spend();
  const auto check_children = [&](auto child) {
    for (; child.more(); child.next()) {
      if (child.value().kind() >= Kind::array) check_container(child.value(), levels_left - 1, budget);
    }
  };
  if (container.kind() == Kind::array) {
    check_children(container.items());
  } else {
    check_children(container.members());
  }
}

}  // namespace

void throw_too_deep(std::size_t max_depth) {
  throw LimitReached(fmt::format("the document nests deeper than the limit of {}", max_depth),
                     "document_depth");
}

void check_long_tape_depth(TapeView container, std::size_t max_depth) {
  auto& open = empty_stack<TapeView::Items>();
  open.push_back(container.items());
  while (!open.empty()) {
    if (open.size() > max_depth) throw_too_deep(max_depth);
    const auto could_be_too_deep = [&](TapeView child) {
      return child.kind() >= Kind::array && child.span() / 2 > max_depth - open.size();
    };
    TapeView::Items children = open.back();
    while (children.more() && !could_be_too_deep(children.value())) children.next();
    if (!children.more()) {
      open.pop_back();
      continue;
    }
    const TapeView child = children.value();
    children.next();
    open.back() = children;
    open.push_back(child.items());
  }
}

void check_depth(const nlohmann::json& value, Budget& budget) {
  const NlohmannView view(&value);
  if (view.kind() >= Kind::array) check_container(view, budget.limits().document_depth, budget);
}

std::uint64_t estimate_bytes(Value value, std::uint64_t enough) {
  constexpr std::uint64_t bytes_per_value = 4;
  auto& containers = empty_stack<Value>();
  std::uint64_t bytes = 0;
  const auto count = [&](Value child) {
    const Type type = child.type();
    if (type == Type::string) bytes += child.string().size();
    if (type < Type::array) return;
    bytes += bytes_per_value * child.size();
    containers.push_back(child);
  };
  count(value);
  while (!containers.empty() && bytes < enough) {
    const Value container = containers.back();
    containers.pop_back();
    if (container.type() == Type::array) {
      for (const Value& item : container.items()) count(item);
    } else {
      for (const Member& member : container.members()) {
        bytes += member.name.size();
        count(member.value);
      }
    }
  }
  return bytes;
}

}  // namespace assay::json
