// What the advisor learns of a schema comes first, then the branch of a union that was meant, then the hints.
#include "report/advice.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "json/number.h"
#include "report/spelling.h"

namespace assay::report {
namespace {

constexpr std::size_t in_place_depth = 24;  // how far a search for declared properties goes

bool says_nullable(const schema::Node& node) { return json::has_true(node.value, "nullable"); }

// The kinds that a type name takes together with this one.
json::Kinds family_of(json::Kind kind) {
  const json::Kinds bit = json::bit(kind);
  if ((bit & json::number_kinds) != 0) return json::number_kinds;
  return (bit & json::boolean_kinds) != 0 ? json::boolean_kinds : bit;
}

bool is_enum(const std::vector<const Outline*>& branches) {
  return std::ranges::all_of(branches, [](const Outline* branch) { return branch->values != nullptr; });
}

Narrowed narrow_by_kind(const Keyword& keyword, const std::vector<const Outline*>& branches,
                        json::Kind kind) {
  const auto admits = [&](const Outline* branch) { return (branch->kinds & family_of(kind)) != 0; };
  const auto first = std::find_if(branches.begin(), branches.end(), admits);
  if (first == branches.end()) return {.none_left = true};
  // A union of constants is told as one list, and 1.5 is not meant for a branch of integers.
  const bool is_doubtful = kind == json::Kind::real && ((*first)->kinds & json::bit(kind)) == 0;
  if (is_enum(branches) || is_doubtful || std::any_of(first + 1, branches.end(), admits)) return {};
  return {.sole = keyword.edges[first - branches.begin()].node};
}

}  // namespace

// Where the schema `false` is applied to a child, the fault is to have that child at all.
Fault::Fault(const Frame& frame, walk::Failure found)
    : keyword(frame.keyword), depth(frame.instance.depth), failure(found) {
  if (keyword->op != Op::never || !frame.on_child()) return;
  --depth;
  refused = frame.instance.step;
}

Advisor::Advisor(walk::Walk& walk)
    : walk_(walk), graph_(walk.graph()), budget_(walk.budget()), analysis_(graph_.nodes, budget_) {}

void Advisor::forget() {
  unions_.clear();
  outlines_.clear();
  size_ = 0;
}

const Outline& Advisor::outline_of(NodeId node) {
  if (const auto* known = outlines_.find(node)) return **known;
  const std::uint64_t start = budget_.spent();
  auto outline = std::make_unique<Outline>(is_full() ? Outline() : outliner_.outline(node));
  size_ += budget_.spent() - start;  // it takes a step for each thing that it holds
  return *(outlines_[node] = std::move(outline));
}

const Union& Advisor::union_of(const Keyword& keyword) {
  if (const auto* known = unions_.find(&keyword)) return **known;
  auto made = std::make_unique<Union>();
  for (const schema::Edge& edge : keyword.edges) {
    made->all.push_back(static_cast<std::uint32_t>(made->branches.size()));
    made->branches.push_back(&outline_of(edge.node));
    std::vector<std::string_view>& names = made->required.emplace_back();
    for (const auto& [name, property] : made->branches.back()->properties) {
      if (property.required && names.size() < 8) names.push_back(name);
    }
  }
  made->tags = find_tags(made->branches, budget_);
  if (!made->tags.empty()) made->by_first_tag = index_tag(made->branches, made->tags[0], budget_);
  for (std::size_t kind = 0; kind < json::kind_count; ++kind) {
    made->by_kind[kind] = narrow_by_kind(keyword, made->branches, static_cast<json::Kind>(kind));
  }
  return *(unions_[&keyword] = std::move(made));
}

Narrowed Advisor::narrow(const Frame& frame) {
  const Union& options = union_of(*frame.keyword);
  const Narrowed by_kind = options.by_kind[static_cast<std::size_t>(frame.instance.kind)];
  if (frame.instance.kind != json::Kind::object || by_kind.none_left || by_kind.sole != schema::no_node)
    return by_kind;
  return narrow_object(frame, options);
}

// A branch is meant if it alone has the object's tag, or else if it alone finds all the names that it needs.
Narrowed Advisor::narrow_object(const Frame& frame, const Union& options) {
  walk::Members& members = walk_.members_of(frame.instance);
  const Member* tag = options.tags.empty() ? nullptr : members.find(options.tags[0], budget_);
  const Positions* listing = tag == nullptr ? nullptr
                                            : options.by_first_tag.listed.find(json::Comparer::hash(
                                                  walk_.without_repeats(tag->value), budget_));
  const Positions& others = tag == nullptr ? options.all : options.by_first_tag.unlisted;
  const std::size_t tagged = listing == nullptr ? 0 : listing->size();
  const std::size_t open = tagged + others.size();

  const auto is_present = [&](std::string_view name) { return members.find(name, budget_) != nullptr; };
  std::size_t left = 0;
  NodeId meant = schema::no_node;
  for (std::size_t i = 0; i < open && left < 2; ++i) {
    budget_.spend();
    const bool has_tag = i < tagged;
    const std::size_t branch = has_tag ? (*listing)[i] : others[i - tagged];
    const std::vector<std::string_view>& required = options.required[branch];
    if ((options.branches[branch]->kinds & json::bit(json::Kind::object)) == 0) continue;
    if (!(has_tag && tagged == 1) && !std::ranges::all_of(required, is_present)) continue;
    ++left;
    if (has_tag || (tagged == 0 && !required.empty())) meant = frame.keyword->edges[branch].node;
  }
  return {.none_left = left == 0,
          .sole = left == 1 ? meant : schema::no_node,
          .by_tag = open < options.branches.size()};
}

// Picks the branch of a failed union that the author meant: by type, then by tag, then by depth. Each test
// strikes out branches. If it would strike out all of them, that is itself the error:
//
//   {"component": "Buton"}    expected "Text" or "Button", got "Buton"; did you mean "Button"?
class Advisor::Choice {
 public:
  Choice(Advisor& advisor, const Frame& frame)
      : advisor_(advisor), budget_(advisor.budget_), frame_(frame), union_(advisor.union_of(*frame.keyword)) {
    if (frame.instance.kind == json::Kind::object) members_ = &advisor.walk_.members_of(frame.instance);
    budget_.spend(union_.branches.size());
    left_.reserve(union_.branches.size());
    for (const Outline* outline : union_.branches)
      left_.push_back({frame.keyword->edges[left_.size()].node, outline});
  }

  Advice make(const FirstFault& first_fault) {
    if (open()) by_type();
    if (members_ != nullptr) {
      if (open()) by_discriminator();
      for (const std::string_view tag : union_.tags) {
        if (open()) by_tag(tag);
      }
    }
    if (open()) by_depth(first_fault);
    advice_.branch = left_[0].node;
    return std::move(advice_);
  }

 private:
  struct Candidate {
    NodeId node;
    const Outline* outline;
    bool lacks_tag = false;                        // it needs a tag that the object does not have
    std::optional<std::string_view> missing = {};  // one of the required properties that are missing
    Fault fault = {};
    // Twice the depth of its fault, then how well the names fit.
    std::pair<std::uint32_t, std::ptrdiff_t> rank = {};
  };

  bool open() const { return advice_.reason == Reason::unknown && left_.size() > 1; }

  // Strikes out the candidates that fail a test, unless all of them do.
  template <class Test>
  bool keep(Test test) {
    if (std::none_of(left_.begin(), left_.end(), test)) return false;
    std::erase_if(left_, [&](const Candidate& candidate) { return !test(candidate); });
    return true;
  }

  void by_type() {
    json::Kinds kind = json::bit(frame_.instance.kind);
    if ((kind & json::number_kinds) != 0 &&
        json::is_integer(json::number_of(frame_.instance.value), json::Integers::by_value, &budget_)) {
      kind = json::number_kinds;
    }
    if (by_value()) return;
    if (keep([&](const Candidate& candidate) { return (candidate.outline->kinds & kind) != 0; })) {
      if (open()) by_value();
      return;
    }
    advice_.reason = Reason::type;
    for (const Candidate& candidate : left_) advice_.kinds |= candidate.outline->kinds;
  }

  // A union of constants is an enum.
  bool by_value() {
    const auto is_missed = [&](const Candidate& candidate) {
      const Values& values = candidate.outline->values;
      return values && !advisor_.is_among(frame_.instance.value, *values);
    };
    if (!std::all_of(left_.begin(), left_.end(), is_missed)) return false;
    advice_.reason = Reason::value;
    for (const Candidate& candidate : left_) advice_.values.push_back(candidate.outline->values.get());
    return true;
  }

  // OpenAPI's `discriminator` names the tag. Its value may also name the branch's reference, through
  // `mapping` or as the last segment.
  void by_discriminator() {
    const auto notes = advisor_.graph_.nodes[frame_.node].notes;
    const auto note = std::ranges::find(notes, "discriminator", &schema::Note::name);
    if (note == notes.end()) return;
    const Value name = note->value.find("propertyName").value_or(note->value);
    if (name.type() != Type::string) return;
    by_tag(name.string());

    const Member* tag = members_->find(name.string(), budget_);
    if (!open() || tag == nullptr || tag->value.type() != Type::string) return;
    const Value mapping = note->value.find("mapping").value_or(Value{});
    const Value target = mapping.find(tag->value.string()).value_or(tag->value);
    if (target.type() != Type::string) return;
    keep([&](const Candidate& candidate) { return refers_to(candidate.node, target.string()); });
  }

  bool refers_to(NodeId branch, std::string_view target) const {
    const Keyword* reference = advisor_.analysis_.find_keyword(branch, Op::ref);
    if (reference == nullptr) return false;
    const std::string_view written = reference->value.string();
    return written == target || written.substr(written.rfind('/') + 1) == target;
  }

  void by_tag(std::string_view name) {
    static const Outline::Property undeclared;
    const auto property = [&](const Candidate& candidate) -> const Outline::Property& {
      const Outline::Property* declared = candidate.outline->find(name);
      return declared == nullptr ? undeclared : *declared;
    };
    const Member* tag = members_->find(name, budget_);
    const auto matches = [&](const Candidate& candidate) {
      const Values& values = property(candidate).values;
      return values && advisor_.is_among(tag->value, *values);
    };
    if (tag != nullptr && keep(matches)) return;
    if (!lacked_.empty()) return;

    for (Candidate& candidate : left_) {
      const Outline::Property& wanted = property(candidate);
      candidate.lacks_tag = wanted.values && (tag != nullptr || wanted.required);
      if (candidate.lacks_tag) lacked_.push_back(wanted.values.get());
    }
    lacked_name_ = name;
    if (lacked_.size() == left_.size()) blame_tag();
  }

  void blame_tag() {
    advice_.values = lacked_;
    advice_.member = members_->find(lacked_name_, budget_);
    advice_.reason = advice_.member != nullptr ? Reason::value : Reason::missing_tag;
    if (advice_.member == nullptr) advice_.missing = {lacked_name_};
  }

  // A branch that fails far down has accepted much on the way. One that does not even fit the object's names
  // fails here, whatever else is wrong with it.
  void rank(Candidate& candidate) {
    const Outline& outline = *candidate.outline;
    std::size_t known = 0;
    std::size_t misfits = candidate.lacks_tag && members_->find(lacked_name_, budget_) != nullptr ? 1 : 0;
    if (members_ != nullptr) {
      for (const auto& [name, property] : outline.properties) {
        const bool present = members_->find(name, budget_) != nullptr;
        if (present) ++known;
        if (present || !property.required) continue;
        ++misfits;
        candidate.missing = name;
      }
      if (outline.closed && !outline.has_patterns) misfits += members_->all().size() - known;
    }
    // A child that lacks or has a wrong member was accepted further than one whose value is wrong.
    const Fault& fault = candidate.fault;
    const bool inside = fault.depth > frame_.instance.depth &&
                        (fault.refused.to == walk::Step::To::member || fault.keyword->op == Op::required);
    candidate.rank = {misfits == 0 ? 2 * fault.depth + (inside ? 1 : 0) : 2 * frame_.instance.depth,
                      static_cast<std::ptrdiff_t>(known) - static_cast<std::ptrdiff_t>(misfits)};
  }

  void by_depth(const FirstFault& first_fault) {
    for (Candidate& candidate : left_) {
      candidate.fault = first_fault(candidate.node);
      rank(candidate);
    }
    const auto best = std::ranges::max_element(left_, {}, &Candidate::rank)->rank;
    keep([&](const Candidate& candidate) { return candidate.rank == best; });
    if (left_[0].lacks_tag && lacked_.size() > 1) blame_tag();
    if (open()) break_tie();
  }

  // Branches that tie on the value itself could each be mended, so each gets its say.
  void break_tie() {
    const auto is_misspelt = [&](const Candidate& candidate) {
      return candidate.missing && advisor_.find_misspelling(frame_, *candidate.missing) != nullptr;
    };
    if (keep(is_misspelt)) return;

    std::vector<std::string_view> missing;
    std::vector<Fault> faults;
    for (const Candidate& candidate : left_) {
      if (candidate.missing) missing.push_back(*candidate.missing);
      const Fault& fault = candidate.fault;
      if (!schema::is_union(fault.keyword->op) && fault.depth == frame_.instance.depth)
        faults.push_back(fault);
    }
    if (missing.size() == left_.size()) {
      if (std::all_of(missing.begin(), missing.end(), [&](auto name) { return name == missing[0]; })) return;
      advice_.reason = Reason::missing_alternative;
      advice_.missing = std::move(missing);
    } else if (faults.size() == left_.size()) {
      advice_.reason = Reason::no_alternative;
      advice_.faults = std::move(faults);
    } else {  // a list of values says more than a union within the union
      keep([](const Candidate& candidate) { return candidate.outline->values != nullptr; });
    }
  }

  Advisor& advisor_;
  Budget& budget_;
  const Frame& frame_;
  const Union& union_;
  walk::Members* members_ = nullptr;  // of an object
  std::vector<Candidate> left_;
  std::string_view lacked_name_;  // the first tag that some candidates lack,
  ValueLists lacked_;             // and the values that they want
  Advice advice_;
};

Advice Advisor::choose_branch(const Frame& frame, const FirstFault& first_fault) {
  if (const NodeId sole = narrow(frame).sole; sole != schema::no_node) return {.branch = sole};
  return Choice(*this, frame).make(first_fault);
}

void Advisor::find_others(const Frame& frame, json::Kinds& kinds, ValueLists& values) {
  const json::Kinds own = family_of(frame.instance.kind);
  const Frame* outermost = &frame;
  std::vector<const Outline*> others;
  // With no `taken` branch the error is the union's own, and lists the branches that allow the value's type.
  const auto add_branches = [&](const Keyword& keyword, NodeId taken) {
    if (!schema::is_union(keyword.op)) return;
    const Union& options = union_of(keyword);
    budget_.spend(options.branches.size());
    if (taken == schema::no_node && is_enum(options.branches)) return;  // and then it lists them all
    for (std::size_t i = 0; i < options.branches.size(); ++i) {
      const bool is_told =
          taken == schema::no_node ? (options.branches[i]->kinds & own) != 0 : keyword.edges[i].node == taken;
      if (!is_told) others.push_back(options.branches[i]);
    }
  };
  add_branches(*frame.keyword, schema::no_node);
  for (std::size_t level = 0; level < 16 && outermost->parent != nullptr && !outermost->on_child(); ++level) {
    add_branches(*outermost->parent->keyword, outermost->node);
    outermost = outermost->parent;
  }
  if (others.empty()) return;

  // A keyword beside the union may rule out what a branch allows.
  const json::Kinds possible = outline_of(outermost->node).kinds;
  for (const Outline* other : others) {
    if (!other->values) kinds |= other->kinds & possible & ~own;
  }
  for (const Outline* other : others) {
    if (!other->values || (other->kinds & possible & ~kinds) == 0) continue;
    if (!is_among(frame.instance.value, *other->values)) values.push_back(other->values.get());
  }
}

bool Advisor::is_among(Value value, const std::vector<Value>& values) {
  budget_.spend(values.size());
  walk_.without_repeats(value);
  return std::ranges::any_of(values,
                             [&](const Value& known) { return comparer_.equal(known, value, budget_); });
}

// Visits the names of the properties that an object could have: those in a subschema's `properties`, and
// `depth` levels down, in the subschemas that it applies in place.
template <class Visit>
void Advisor::each_declared(NodeId node, walk::Members& members, std::size_t depth, std::size_t& searched,
                            Visit visit) {
  if (node == schema::no_node || ++searched > 200) return;
  for (const Keyword& keyword : graph_.nodes[node].keywords) {
    budget_.spend();
    const Op op = keyword.op;
    if (op == Op::properties) {
      for (const schema::Edge& edge : keyword.edges) visit(edge.name);
    }
    const bool can_declare = op == Op::ref || op == Op::all_of || schema::is_union(op) ||
                             op == Op::condition || op == Op::dependent_schemas;
    if (depth == 0 || !can_declare) continue;
    const Union* options = schema::is_union(op) ? &union_of(keyword) : nullptr;
    for (std::size_t i = 0; i < keyword.edges.size(); ++i) {
      if (options != nullptr && has_other_tag(members, *options, *options->branches[i])) continue;
      each_declared(keyword.edges[i].node, members, depth - 1, searched, visit);
    }
  }
}

bool Advisor::has_other_tag(walk::Members& members, const Union& options, const Outline& branch) {
  if (options.tags.empty()) return false;
  const Member* tag = members.find(options.tags[0], budget_);
  const Outline::Property* property = branch.find(options.tags[0]);
  return tag != nullptr && property != nullptr && property->values &&
         !is_among(tag->value, *property->values);
}

std::string_view Advisor::suggest_property(const Frame& object, std::string_view name) {
  const Op op = object.keyword->op;
  if (op != Op::additional_properties && op != Op::unevaluated_properties) return {};
  walk::Members& members = walk_.members_of(object.instance);
  Speller speller(name, budget_);
  const std::size_t depth = op == Op::unevaluated_properties ? in_place_depth : 0;
  std::size_t searched = 0;
  each_declared(object.node, members, depth, searched, [&](std::string_view declared) {
    if (members.find(declared, budget_) == nullptr) speller.consider(declared);
  });
  return speller.nearest().value_or("");
}

walk::Children Advisor::possibly_declared(const Frame& object) {
  walk::Members& members = walk_.members_of(object.instance);
  walk::Children declared;
  std::size_t searched = 0;
  each_declared(object.node, members, in_place_depth, searched, [&](std::string_view name) {
    if (const Member* member = members.find(name, budget_)) declared.add(members.index_of(*member));
  });
  return declared;
}

const Member* Advisor::find_misspelling(const Frame& object, std::string_view missing) {
  walk::Members& members = walk_.members_of(object.instance);
  if (members.all().size() > 1000) return nullptr;
  Speller speller(missing, budget_);
  for (const Member& member : members.all()) speller.consider(member.name);
  const std::optional<std::string_view> nearest = speller.nearest();
  if (!nearest) return nullptr;

  // The schemas around this one may know the name.
  const Frame* frame = &object;
  for (std::size_t level = 0; level < 16; ++level, frame = frame->parent) {
    if (outline_of(frame->node).find(*nearest) != nullptr) return nullptr;
    if (frame->parent == nullptr || frame->on_child()) break;
  }
  return members.find(*nearest, budget_);
}

// It may stand beside the keyword that fails, in one of its branches, or on the way to it.
bool Advisor::ignores_nullable(const Frame& frame) {
  if (frame.instance.kind != json::Kind::null) return false;
  const Frame* around = &frame;
  for (std::size_t level = 0; level < 16; ++level, around = around->parent) {
    if (says_nullable(graph_.nodes[around->node])) return true;
    if (around->parent == nullptr || around->on_child()) break;
  }
  bool found = false;
  if (!schema::is_union(frame.keyword->op)) return found;
  analysis_.search({&frame.node, 1}, [&](const Keyword& keyword, auto follow) {
    budget_.spend(1 + keyword.edges.size());
    if (keyword.op != Op::ref && keyword.op != Op::all_of && !schema::is_union(keyword.op)) return;
    for (const schema::Edge& edge : keyword.edges) {
      found = found || says_nullable(graph_.nodes[edge.node]);
      follow(edge.node);
    }
  });
  return found;
}

}  // namespace assay::report
