#include "report/defaults.h"

#include <fmt/format.h>

#include <algorithm>

#include "json/syntax.h"
#include "report/facts.h"
#include "report/reach.h"

namespace assay::report {
namespace {

using json::Kind;
using json::TapeView;
using schema::Op;
using walk::Role;

bool always_applies(Op op) { return op == Op::ref || op == Op::all_of; }
bool has_slots(Op op) { return op == Op::properties || op == Op::prefix_items; }

std::vector<bool> nodes_leading_to_defaults(const schema::Graph& graph) {
  std::vector<bool> flags(graph.nodes.size());
  for (std::size_t node = 0; node < flags.size(); ++node)
    flags[node] = graph.nodes[node].value.find("default").has_value();
  const std::vector<bool> has_default = leading_to(graph, flags, always_applies);
  for (std::size_t node = 0; node < flags.size(); ++node) {
    flags[node] = false;
    for (const Keyword& keyword : graph.nodes[node].keywords) {
      if (!has_slots(keyword.op)) continue;
      for (const schema::Edge& edge : keyword.edges) flags[node] = flags[node] || has_default[edge.node];
    }
  }
  return leading_to(graph, std::move(flags), any_keyword);
}

// How a container's children are set out, so that a new one can look like the others.
struct Layout {
  bool is_empty = true;
  std::string_view before_child = {};  // white space
  std::string_view colon = ":";        // with the white space after it
};

}  // namespace

Filler::Filler(walk::Walk& walk, Advisor& advisor)
    : Observer(walk, walk::Extent::all_failures),
      graph_(walk.graph()),
      advisor_(advisor),
      analysis_(graph_.nodes, walk.budget()),
      parser_(walk.budget().limits().document_depth),
      leads_to_defaults_(nodes_leading_to_defaults(graph_)) {}

Value Filler::fill(Value document, std::string text, Filled& filled) {
  Budget& budget = walk_.budget();
  has_repeats_ = leads_to_defaults_[graph_.entry] && comparer_.find_repeated_name_within(document, budget);
  supplied_.clear();
  json::Writer patch;
  patch.open('[');
  for (bool may_lack_more = true; may_lack_more;) {
    additions_.clear();
    added_.clear();
    conditions_ = 0;
    met_condition_ = false;
    walk_.run(document, this);
    if (additions_.empty()) break;

    may_lack_more = met_condition_;
    for (const Addition& addition : additions_) {
      patch.open('{').member("op", "add").member("path", addition.pointer);
      patch.name("value").literal(addition.slot->json).close('}');
      if (patch.size() > budget.limits().report_size) {
        throw LimitReached(fmt::format("the defaults take more than {} bytes", budget.limits().report_size),
                           "report_size");
      }
      supplied_[addition.pointer] = addition.slot;
      may_lack_more = may_lack_more || addition.slot->is_container;
    }
    std::stable_sort(additions_.begin(), additions_.end(),
                     [](const Addition& a, const Addition& b) { return std::less<>()(a.end, b.end); });
    text = splice(document, text);
    budget.spend(text.size());
    document = parser_.parse_padded(parser_.pad(text));
  }
  filled.text = std::move(text);
  filled.patch = patch.close(']').take();
  return document;
}

bool Filler::has_added(std::string_view pointer) const {
  for (; !pointer.empty(); pointer = pointer.substr(0, pointer.rfind('/'))) {
    if (supplied_.find(std::string(pointer)) != nullptr) return true;
  }
  return false;
}

// What the walk finds.

// Failures are of no interest here, since the lack of a default may be their very cause.
bool Filler::subschema(Frame& frame) {
  if (frame.role == Role::trial) return walk_.evaluate(frame, nullptr);
  const walk::Instance& instance = frame.instance;
  if (instance.kind != Kind::object && instance.kind != Kind::array) return true;
  if (!leads_to_defaults_[frame.node] && !frame.tracked) return true;
  // A pointer into an object that repeats a name means different things to different readers.
  if (has_repeats_ && instance.kind == Kind::object &&
      comparer_.find_repeated_name(instance.value, walk_.budget()))
    return true;
  walk_.evaluate(frame, this);
  return true;
}

bool Filler::keyword(Frame& frame) {
  const Keyword& keyword = *frame.keyword;
  const Op op = keyword.op;
  if (has_slots(op)) note_lacking(frame);
  // Assertions have no defaults, and what is only tried gives none.
  if (keyword.edges.empty() || op == Op::required || op == Op::negation || op == Op::property_names)
    return true;
  if (!schema::is_union(op) && op != Op::condition && !schema::is_dependency(op)) {
    walk_.evaluate_keyword(frame);
    return true;
  }
  const auto leads = [&](const schema::Edge& edge) {
    return edge.node != schema::no_node && leads_to_defaults_[edge.node];
  };
  if (!frame.tracked && std::none_of(keyword.edges.begin(), keyword.edges.end(), leads)) return true;
  met_condition_ = true;
  ++conditions_;
  if (schema::is_union(op)) {
    follow_branches(frame);
  } else {
    walk_.evaluate_keyword(frame);
  }
  --conditions_;
  return true;
}

// The branches that match apply. If none does, it is the one that the type or a tag singles out.
void Filler::follow_branches(Frame& frame) {
  if (const NodeId sole = advisor_.narrow(frame).sole; sole != schema::no_node) {
    walk_.apply_in_place(frame, sole, Role::required);
    return;
  }
  std::vector<NodeId> matches;
  for (const schema::Edge& edge : frame.keyword->edges) {
    Frame trial = frame.in_place(edge.node, Role::trial);
    if (walk_.evaluate(trial, nullptr)) matches.push_back(edge.node);
  }
  if (matches.size() > 1 && frame.keyword->op == Op::one_of) return;
  for (const NodeId branch : matches) walk_.apply_in_place(frame, branch, Role::required);
}

void Filler::note_lacking(const Frame& frame) {
  const bool is_tuple = frame.keyword->op == Op::prefix_items;
  if (frame.instance.kind != (is_tuple ? Kind::array : Kind::object)) return;
  std::size_t size = frame.instance.value.size();
  for (const Slot& slot : slots_of(*frame.keyword)) {
    walk_.budget().spend();
    // An array can have no gaps.
    if (is_tuple && slot.index == size && add(frame, slot)) ++size;
    if (!is_tuple && walk_.members_of(frame.instance).find(slot.name, walk_.budget()) == nullptr)
      add(frame, slot);
  }
}

// Says whether the place will be filled in this round.
bool Filler::add(const Frame& frame, const Slot& slot) {
  if (!additions_.empty() && conditions_ > fewest_conditions_) return false;
  std::string pointer = instance_location(frame);
  if (slot.is_container && would_recur(slot, pointer)) return false;
  const bool is_item = frame.instance.kind == Kind::array;
  append_step(pointer, {is_item ? walk::Step::To::item : walk::Step::To::member, slot.index, slot.name});
  walk_.budget().spend(32 + pointer.size() + slot.json.size() / 4);

  if (conditions_ < fewest_conditions_) {
    additions_.clear();
    added_.clear();
  }
  fewest_conditions_ = conditions_;
  if (!std::exchange(added_[pointer], true)) {
    additions_.push_back({TapeView(frame.instance.value).items_end(), &slot, std::move(pointer)});
  }
  return true;
}

// A default is not added within itself, nor, if it would lack more in turn, within one of its siblings'.
// The pointer is that of the container that lacks it.
bool Filler::would_recur(const Slot& slot, std::string_view pointer) const {
  for (; !pointer.empty() && !supplied_.empty(); pointer = pointer.substr(0, pointer.rfind('/'))) {
    walk_.budget().spend(1 + pointer.size() / 16);
    const Slot* const* source = supplied_.find(std::string(pointer));
    if (source != nullptr && (*source == &slot || (slot.leads_on && (*source)->keyword == slot.keyword)))
      return true;
  }
  return false;
}

// What the schema offers.

const std::vector<Filler::Slot>& Filler::slots_of(const Keyword& keyword) {
  if (const auto* known = slots_.find(&keyword)) return **known;
  auto slots = std::make_unique<std::vector<Slot>>();
  for (std::size_t index = 0; index < keyword.edges.size(); ++index) {
    const schema::Edge& edge = keyword.edges[index];
    const std::optional<Value> value = default_of(edge.node);
    if (!value) continue;
    slots->push_back({&keyword, edge.name, index, value->to_json(), value->type() >= Type::array,
                      leads_to_defaults_[edge.node]});
    walk_.budget().spend(slots->back().json.size());
  }
  return *(slots_[&keyword] = std::move(slots));
}

// The subschema's own, or else the nearest through `$ref` and `allOf`. It is read as it was written, since a
// default beside a draft 7 `$ref` is meant.
std::optional<Value> Filler::default_of(NodeId node) {
  std::optional<Value> found = graph_.nodes[node].value.find("default");
  bool is_barred = false;  // as `readOnly` in a request, or `writeOnly` in a response
  analysis_.search({&node, 1}, [&](const Keyword& keyword, auto follow) {
    walk_.budget().spend();
    is_barred = is_barred || (keyword.op == Op::never && !keyword.name.empty());
    if (!always_applies(keyword.op)) return;
    for (const schema::Edge& edge : keyword.edges) {
      if (!found) found = graph_.nodes[edge.node].value.find("default");
      follow(edge.node);
    }
  });
  return is_barred ? std::nullopt : found;
}

// Writing the additions.

// Each goes after the last child of its container. The text's tokens, but for commas and colons, are the
// tape's entries in order, so counting along finds the closing brackets.
std::string Filler::splice(Value document, std::string_view text) const {
  std::string out;
  out.reserve(text.size() + 32 * additions_.size());
  std::size_t copied = 0;
  std::vector<Layout> open;
  const auto* word = static_cast<const std::uint64_t*>(document.address());
  json::Lexer lexer(text);
  json::Token last = lexer.next();
  for (auto addition = additions_.begin(); addition != additions_.end();) {
    if (last.is('{') || last.is('[')) open.emplace_back();
    if (!last.is(',') && !last.is(':'))
      word += (TapeView(document).at(word).kind_bit() & json::number_kinds) != 0 ? 2 : 1;
    const json::Token token = lexer.next();
    const std::size_t gap_start = last.offset + last.text.size();
    const std::string_view gap = text.substr(gap_start, token.offset - gap_start);
    Layout& layout = open.back();
    if (last.is(':')) layout.colon = text.substr(last.offset, 1 + gap.size());
    if (last.is(',')) layout.before_child = gap;
    last = token;
    if (!token.is('}') && !token.is(']')) {
      if (std::exchange(layout.is_empty, false)) layout.before_child = gap;
      continue;
    }
    for (; addition != additions_.end() && addition->end == word; ++addition) {
      out += text.substr(copied, gap_start - copied);
      copied = gap_start;
      if (!std::exchange(layout.is_empty, false)) out.append(",") += layout.before_child;
      if (token.is('}')) {
        append_quoted(out, addition->slot->name);
        out += layout.colon;
      }
      out += addition->slot->json;
    }
    open.pop_back();
  }
  return out += text.substr(copied);
}

}  // namespace assay::report
