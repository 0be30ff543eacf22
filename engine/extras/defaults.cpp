// `Schema::fill`, which adds the defaults that a document lacks.
//
// It works in rounds. An observer of the walk notes what is lacking, the additions are spliced into the text,
// and the text is read again, until nothing is lacking. So defaults nest. A round adds only the defaults that
// lie under the fewest conditions, so that `if` and the unions judge an object that has its plain defaults
// already.
#include <fmt/format.h>

#include <algorithm>

#include "json/syntax.h"
#include "report/facts.h"
#include "report/outline.h"
#include "report/reporter.h"
#include "support/text.h"

namespace assay {
namespace report {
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
  bool has_comma = false;
  std::string_view before_child = {};  // white space
};

class Filler final : public walk::Observer {
 public:
  explicit Filler(walk::Walk& walk)
      : Observer(walk, walk::Extent::all_failures),
        graph_(walk.graph()),
        advisor_(walk),
        analysis_(graph_.nodes, walk.budget()),
        parser_(walk.budget().limits().document_depth),
        leads_to_defaults_(nodes_leading_to_defaults(graph_)) {
    for (const schema::Node& node : graph_.nodes) {
      for (const Keyword& keyword : node.keywords) {
        if (keyword.op == Op::prefix_items && leads_to_defaults_[&node - graph_.nodes.data()])
          has_tuples_ = true;
      }
    }
  }

  // Takes a document and its text, and sets `filled.text` and `filled.patch`. The result is the filled
  // document, and is valid until the next call.
  Value fill(Value document, std::string text, Filled& filled) {
    Budget& budget = walk_.budget();
    if (advisor_.is_full()) advisor_.forget();
    has_repeats_ = leads_to_defaults_[graph_.entry] && comparer_.find_repeated_name_within(document, budget);
    supplied_.clear();
    std::string patch = "[";
    for (bool may_lack_more = leads_to_defaults_[graph_.entry]; may_lack_more;) {
      additions_.clear();
      addition_numbers_.clear();
      conditions_ = 0;
      met_condition_ = false;
      walk_.run(document, this);
      if (additions_.empty()) break;

      for (const Addition& addition : additions_) write_operations(addition, patch);
      std::ranges::sort(additions_, {}, &Addition::end);
      text = splice(document, text);
      budget.spend(text.size());
      document = parser_.parse_padded(parser_.pad(text));

      may_lack_more = met_condition_;
      for (Addition& addition : additions_) {
        may_lack_more = may_lack_more || std::ranges::any_of(addition.slots, &Slot::may_lack);
        Slots& supplied = supplied_[addition.pointer];
        addition.slots.insert(addition.slots.end(), supplied.begin(), supplied.end());
        supplied = std::move(addition.slots);
      }
    }
    filled.text = std::move(text);
    filled.patch = std::move(patch += ']');
    return document;
  }

  // Whether the last call has added the value at this pointer, or one around it.
  bool has_added(std::string_view pointer) const {
    return lies_in_default(pointer, [](const Slot&) { return true; });
  }

  // What the walk finds.

  // Failures are of no interest here, since the lack of a default may be their very cause.
  bool subschema(Frame& frame) override {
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

  bool keyword(Frame& frame) override {
    const Keyword& keyword = *frame.keyword;
    const Op op = keyword.op;
    if (has_slots(op)) note_lacking(frame);
    // Assertions have no defaults, and what is only tried gives none.
    if (keyword.edges.empty() || op == Op::required || op == Op::negation || op == Op::property_names)
      return true;
    if (op != Op::dynamic_ref && !frame.tracked && !offer_of(keyword).leads_on) return true;
    if (!schema::is_union(op) && op != Op::condition && !schema::is_dependency(op)) {
      walk_.evaluate_keyword(frame);
      return true;
    }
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

 private:
  // A property or a position that has a default.
  struct Slot {
    const Keyword* keyword;
    std::string_view name;
    std::size_t index = 0;
    std::string token = {};   // what it adds to a JSON Pointer
    std::string quoted = {};  // its name as JSON
    std::string json = {};
    std::string operation_end = {};  // of its "add" in the patch, from within the path on
    bool may_lack = false;           // it holds a container that could be filled in turn
    bool leads_on = false;           // its subschema has further defaults
  };
  struct Offer {
    std::vector<Slot> slots;
    bool leads_on = false;  // one of the keyword's subschemas has defaults
  };
  using Slots = std::vector<const Slot*>;
  // What one array or object is given in a round.
  struct Addition {
    const void* end;  // its closing bracket, on the tape
    std::string pointer;
    Slots slots;
  };

  // Whether the test holds for a default that was added at the pointer, or above it.
  template <class Test>
  bool lies_in_default(std::string_view pointer, Test test) const {
    while (!pointer.empty() && !supplied_.empty()) {
      const std::string_view token = pointer.substr(pointer.rfind('/'));
      pointer.remove_suffix(token.size());
      const Slots* slots = supplied_.find(std::string(pointer));
      const auto is_it = [&](const Slot* slot) { return test(*slot) && slot->token == token; };
      if (slots != nullptr && std::ranges::any_of(*slots, is_it)) return true;
    }
    return false;
  }

  // The branches that match apply. If none does, it is the one that the type or a tag singles out.
  void follow_branches(Frame& frame) {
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

  void note_lacking(const Frame& frame) {
    const bool is_tuple = frame.keyword->op == Op::prefix_items;
    if (frame.instance.kind != (is_tuple ? Kind::array : Kind::object)) return;
    if (!additions_.empty() && conditions_ > fewest_conditions_) return;
    const std::vector<Slot>& offered = offer_of(*frame.keyword).slots;
    Budget& budget = walk_.budget();
    budget.spend(offered.size());
    const std::size_t size = frame.instance.value.size();
    std::optional<std::string> pointer;
    Slots lacking;
    for (const Slot& slot : offered) {
      // An array can have no gaps.
      if (is_tuple ? slot.index != size + lacking.size()
                   : walk_.members_of(frame.instance).find(slot.name, budget) != nullptr)
        continue;
      if (!pointer) {
        pointer = instance_location(frame);
        lacking.reserve(offered.size());
      }
      budget.spend(32 + pointer->size() + slot.json.size() / 4);
      if (!slot.may_lack || !would_recur(slot, *pointer)) lacking.push_back(&slot);
    }
    if (!lacking.empty()) add(frame, std::move(*pointer), std::move(lacking));
  }

  void add(const Frame& frame, std::string pointer, Slots slots) {
    if (conditions_ < fewest_conditions_) {
      additions_.clear();
      addition_numbers_.clear();
    }
    fewest_conditions_ = conditions_;
    const void* end = TapeView(frame.instance.value).items_end();
    std::size_t& number = addition_numbers_[end];
    if (number == 0) {
      additions_.push_back({end, std::move(pointer), std::move(slots)});
      number = additions_.size();
      return;
    }
    // Of two defaults for one place, the first holds.
    Slots& earlier = additions_[number - 1].slots;
    walk_.budget().spend(earlier.size() * slots.size() / 8);
    std::erase_if(slots, [&](const Slot* slot) {
      return std::ranges::any_of(earlier,
                                 [&](const Slot* other) { return same_text(other->token, slot->token); });
    });
    earlier.insert(earlier.end(), slots.begin(), slots.end());
  }

  // A default is not added within itself, nor, if it would lack more in turn, within one of its siblings'.
  // The pointer is that of the container that lacks it.
  bool would_recur(const Slot& slot, std::string_view pointer) const {
    return lies_in_default(pointer, [&](const Slot& outer) {
      walk_.budget().spend();
      return &outer == &slot || (slot.leads_on && outer.keyword == slot.keyword);
    });
  }

  // What the schema offers.

  const Offer& offer_of(const Keyword& keyword) {
    if (const auto* known = offers_.find(&keyword)) return **known;
    auto offer = std::make_unique<Offer>();
    for (std::size_t index = 0; index < keyword.edges.size(); ++index) {
      const schema::Edge& edge = keyword.edges[index];
      offer->leads_on = offer->leads_on || (edge.node != schema::no_node && leads_to_defaults_[edge.node]);
      const std::optional<Value> value = has_slots(keyword.op) ? default_of(edge.node) : std::nullopt;
      if (!value) continue;
      Slot& slot = offer->slots.emplace_back(Slot{&keyword, edge.name, index});
      append_pointer_token(slot.token,
                           keyword.op == Op::properties ? std::string(edge.name) : std::to_string(index));
      slot.quoted = quote(edge.name);
      slot.json = value->to_json();
      slot.operation_end = fmt::format(R"({},"value":{}}})", quote(slot.token).substr(1), slot.json);
      slot.may_lack = slot.json.find_first_of(has_tuples_ ? "{[" : "{") != std::string::npos;
      slot.leads_on = leads_to_defaults_[edge.node];
      walk_.budget().spend(slot.json.size());
    }
    return *(offers_[&keyword] = std::move(offer));
  }

  // The subschema's own, or else the nearest through `$ref` and `allOf`. It is read as it was written, since
  // a default beside a draft 7 `$ref` is meant.
  std::optional<Value> default_of(NodeId node) {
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

  void write_operations(const Addition& addition, std::string& patch) const {
    std::string start = R"(,{"op":"add","path":)";
    append_quoted(start, addition.pointer);
    start.pop_back();  // the path goes on
    const std::size_t limit = walk_.budget().limits().report_size;
    patch.reserve(patch.size() + std::min(limit, addition.slots.size() * (start.size() + 48)));
    for (const Slot* slot : addition.slots) {
      patch.append(start, patch.size() == 1 ? 1 : 0) += slot->operation_end;
      if (patch.size() > limit)
        throw LimitReached(fmt::format("the defaults take more than {} bytes", limit), "report_size");
    }
  }

  // Each goes after the last child of its container. The text's tokens, but for commas and colons, are the
  // tape's entries in order, so counting along finds the closing brackets.
  std::string splice(Value document, std::string_view text) const {
    std::string out;
    out.reserve(text.size() + 32 * (additions_.size() + additions_.back().slots.size()));
    std::size_t copied = 0;
    std::vector<Layout> open;
    open.reserve(8);
    std::string_view colon = ":";  // the latest, with the white space after it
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
      if (last.is(':')) colon = text.substr(last.offset, 1 + gap.size());
      if (last.is(',')) layout = {.is_empty = false, .has_comma = true, .before_child = gap};
      last = token;
      if (!token.is('}') && !token.is(']')) {
        if (std::exchange(layout.is_empty, false)) layout.before_child = gap;
        continue;
      }
      if (addition->end == word) {
        // Who writes a space after a colon writes one after a comma.
        if (!layout.has_comma && layout.before_child.empty() && colon == ": ") layout.before_child = " ";
        out += text.substr(copied, gap_start - copied);
        copied = gap_start;
        for (const Slot* slot : addition->slots) {
          if (!std::exchange(layout.is_empty, false)) (out += ',') += layout.before_child;
          if (token.is('}')) (out += slot->quoted) += colon;
          out += slot->json;
        }
        ++addition;
      }
      open.pop_back();
    }
    return out += text.substr(copied);
  }

  const schema::Graph& graph_;
  Advisor advisor_;
  schema::Analysis analysis_;
  json::Comparer comparer_;
  json::Parser parser_;
  std::vector<bool> leads_to_defaults_;  // by node
  bool has_tuples_ = false;              // that may have defaults
  Table<const Keyword*, std::unique_ptr<Offer>> offers_;

  bool has_repeats_ = false;
  // The defaults of earlier rounds, by the pointer of their container.
  Table<std::string, Slots> supplied_;

  // Of one round.
  std::size_t conditions_ = 0;         // around the subschema that is being walked
  std::size_t fewest_conditions_ = 0;  // around the additions
  bool met_condition_ = false;
  std::vector<Addition> additions_;
  Table<const void*, std::size_t> addition_numbers_;  // by `end`, from 1
};

struct Filling {
  Filling(const schema::Graph& graph, Budget& budget) : walk(graph, budget) {}
  walk::Walk walk;
  Filler filler{walk};
};

}  // namespace
}  // namespace report

Filled Schema::fill(const Input& document, const ExplainOptions& options) const {
  Call call(*compiled_);
  const auto filler = [&]() -> report::Filler& {
    return call.space.kept_for(call.schema).get<report::Filling>(call.schema.graph, call.space.budget).filler;
  };
  Filled filled;
  const auto add_defaults = [&](Value given) {
    return filler().fill(given, document.text() ? std::string(*document.text()) : given.to_json(), filled);
  };
  report::explain_changed(call, document, options, filled.report, std::ref(add_defaults));
  for (Error& error : filled.report.errors) {
    error.inDefault = filler().has_added(error.instanceLocation);
    if (error.inDefault) error.message += " (this is the schema's default)";
  }
  return filled;
}

}  // namespace assay
