// The search for one value, and how a subschema is made to fail. Arrays and objects are put together in
// sampler_containers.cpp.
#include "authoring/sampler.h"

#include <algorithm>
#include <array>
#include <utility>

#include "assay/json.h"
#include "authoring/sampler_draft.h"

namespace assay::authoring {
namespace {

constexpr std::size_t deepest_value = 200;
constexpr std::size_t mending_rounds = 12;

Kinds kinds_of(Type type) {
  constexpr std::array kinds = {bit(Kind::null),   json::boolean_kinds, json::number_kinds,
                                bit(Kind::string), bit(Kind::array),    bit(Kind::object)};
  return kinds[static_cast<std::size_t>(type)];
}

}  // namespace

json::Document parse_draft(const Tree& tree, Budget& budget) {
  const std::string text = tree.to_json();
  budget.spend(100 + text.size());
  return json::Document(text, budget.limits().document_depth);
}

Child Child::under(Rule rule, std::size_t edge) {
  const Keyword& keyword = *rule.keyword;
  switch (keyword.op) {
    case Op::properties: return {.is = Is::member, .name = keyword.edges[edge].name};
    case Op::pattern_properties: return {.is = Is::other_member, .pattern = keyword.edges[edge].pattern};
    case Op::additional_properties:
    case Op::unevaluated_properties: return {.is = Is::other_member, .unnamed_by = rule.node};
    case Op::property_names: return {.is = Is::name};
    case Op::prefix_items: return {.is = Is::item, .index = edge};
    case Op::items: return {.is = Is::item, .index = keyword.count};
    case Op::contains: return {.is = Is::item};
    case Op::unevaluated_items: return {.is = Is::item, .unnamed_by = rule.node};
    default: return {};
  }
}

Sampler::Sampler(Model& model, const Words* words) : model_(model), words_(words), scalars_(model, words) {}

std::optional<Tree> Sampler::sample(Random& random, const Request& request) {
  if (heights_.empty()) measure_heights();
  random_ = &random;
  waived_ = request.waived;
  is_plain_ = request.is_plain;
  room_ = static_cast<std::ptrdiff_t>(request.room);
  Task task{.passing = {request.schema}, .route = request.route};
  if (words_ != nullptr) {
    task.usual = words_->root_type;
    links_ = random.below(words_->reach == Reach::portable ? 4 : 24);
  }
  return make(task, nullptr);
}

// Heights tell which branches of a recursive union lead out of the recursion.
void Sampler::measure_heights() {
  constexpr int highest = 50;
  std::vector<std::uint8_t> heights(model_.graph().nodes.size());
  const auto height_of = [&](NodeId node, const Keyword& keyword) {
    int height = schema::is_union(keyword.op) ? highest : 0;
    for (const Edge& edge : keyword.edges) {
      model_.budget().spend();
      if (schema::is_union(keyword.op)) height = std::min<int>(height, heights[edge.node]);
      if (keyword.op == Op::ref || keyword.op == Op::all_of)
        height = std::max<int>(height, heights[edge.node]);
      const Keyword* fewest = keyword.op == Op::items ? model_.find(node, Op::min_items) : nullptr;
      if ((fewest != nullptr && fewest->count > 0) || keyword.op == Op::contains ||
          keyword.op == Op::prefix_items)
        height = std::max(height, 1 + heights[edge.node]);
      const Keyword* properties = keyword.op == Op::required ? model_.find(node, Op::properties) : nullptr;
      const NodeId member = properties == nullptr ? no_node : model_.property({node, properties}, edge.name);
      if (member != no_node) height = std::max(height, 1 + heights[member]);
    }
    return std::min(height, highest);
  };
  bool has_grown = true;
  for (int pass = 0; has_grown && pass < 16; ++pass) {
    has_grown = false;
    for (auto node = static_cast<NodeId>(heights.size()); node-- > 0;) {
      for (const Keyword& keyword : model_.keywords(node)) {
        const int height = height_of(node, keyword);
        has_grown = has_grown || height > heights[node];
        heights[node] = static_cast<std::uint8_t>(std::max<int>(heights[node], height));
      }
    }
  }
  heights_ = std::move(heights);
}

// The search for one value

std::optional<Tree> Sampler::make(const Task& task, const Tree* earlier) {
  if (earlier != nullptr && meets(task, parse_draft(*earlier, model_.budget()).root())) return *earlier;
  --room_;
  const Stuck here{task.passing.empty() ? no_node : task.passing[0]};
  stuck_ = here;
  if (task.depth >= std::min(deepest_value, model_.budget().limits().document_depth)) return std::nullopt;
  std::size_t ways = 0;
  for (std::size_t tries = 0; tries <= std::min<std::size_t>(2 * ways, 40); ++tries) {
    Draft draft = start(task);
    draft.is_retry = tries > 0;
    if (std::optional<Tree> value = attempt(task, draft)) return value;
    if (!draft.lacks_child) stuck_ = here;
    ways = std::max(ways, draft.ways);
  }
  return std::nullopt;
}

bool Sampler::meets(const Task& task, Value value) {
  // A waiver is for one place, so only the values on the way to it get it.
  const auto passes = [&](NodeId node) {
    return model_.passes(node, value, task.route.empty() ? nullptr : waived_);
  };
  const auto fails = [&](NodeId node) { return !model_.passes(node, value); };
  if (!std::ranges::all_of(task.passing, passes) || !std::ranges::all_of(task.failing, fails)) return false;
  return task.route.empty() || (std::ranges::all_of(task.route[0].passing, passes) &&
                                std::ranges::all_of(task.route[0].failing, fails));
}

Sampler::Draft Sampler::start(const Task& task) {
  model_.budget().spend(50);
  Draft draft{Constraints(model_, task.passing, task.route.empty() ? nullptr : waived_)};
  Constraints& constraints = draft.constraints;
  constraints.narrow(task.kinds);
  for (const NodeId node : task.failing) constraints.fail(node);
  if (task.route.empty()) return draft;

  const Aim& aim = task.route[0];
  constraints.narrow(aim.kinds);
  for (const NodeId node : aim.passing) constraints.pass(node);
  for (const NodeId node : aim.failing) constraints.fail(node);
  for (const std::string_view name : aim.present) constraints.require(name);
  if (aim.broken.keyword != nullptr) break_keyword(draft, aim.broken, aim.broken_edge);
  if (aim.next.is == Child::Is::none) return draft;
  constraints.narrow(bit(aim.next.is == Child::Is::item ? Kind::array : Kind::object));
  if (aim.next.is == Child::Is::member) constraints.require(aim.next.name);
  draft.wishes.push_back({.child = aim.next, .route = task.route.subspan(1)});
  return draft;
}

std::optional<Tree> Sampler::attempt(const Task& task, Draft& draft) {
  std::optional<Tree> value;
  for (std::size_t round = 0; round < mending_rounds; ++round) {
    choose_branches(draft);
    if (draft.constraints.kinds() == 0) break;
    if (const Keyword* list = draft.constraints.listed()) return pick_listed(task, draft, *list);
    value = build(task, draft, value ? &*value : nullptr);
    if (!value) break;
    const json::Document parsed = parse_draft(*value, model_.budget());
    if (meets(task, parsed.root())) return value;
    draft.ways += 2;
    if (!mend(draft, parsed.root(), 1 + round * round)) break;
  }
  return std::nullopt;
}

void Sampler::choose_branches(Draft& draft) {
  Constraints& constraints = draft.constraints;
  while (constraints.kinds() != 0) {
    const std::vector<Rule>& choices = constraints.choices();
    const auto is_union = [](Rule choice) { return choice.keyword->op != Op::condition; };
    const auto found = std::ranges::find_if(choices, is_union);
    model_.spend_on_list(static_cast<std::size_t>(found - choices.begin()));
    if (found == choices.end()) break;
    choose_branch(draft, static_cast<std::size_t>(found - choices.begin()));
  }
  // Luck seldom makes a condition hold.
  if (!constraints.choices().empty() && has_room() && draft.refuted.empty() && random_->percent(40)) {
    constraints.choose(random_->below(constraints.choices().size()), 0);
    draft.ways += 2;
    choose_branches(draft);
  }
}

void Sampler::choose_branch(Draft& draft, std::size_t choice) {
  Constraints& constraints = draft.constraints;
  const std::span<const Edge> branches = constraints.choices()[choice].keyword->edges;
  model_.budget().spend(4 * branches.size());
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < branches.size(); ++i) {
    const NodeId branch = branches[i].node;
    if (constraints.passes(branch)) return constraints.choose(choice, i);
    if (!constraints.fails(branch) && !model_.truth(branch).fails(constraints.kinds())) open.push_back(i);
  }
  if (open.empty()) return constraints.narrow(0);
  draft.ways += open.size() > 1 ? open.size() : 0;
  std::size_t picked = random_->pick(open);
  if (!has_room() && random_->percent(75)) {
    const auto height = [&](std::size_t i) { return heights_[branches[i].node]; };
    picked = std::ranges::min(random_->some(open, open.size()), {}, height);
  }
  constraints.choose(choice, picked);
}

// Turns up to `most` of the things that were left to luck, and went against the value, into constraints. Says
// whether there was any.
bool Sampler::mend(Draft& draft, Value value, std::size_t most) {
  Constraints& constraints = draft.constraints;
  const auto passes = [&](NodeId node) { return node == no_node || model_.passes(node, value); };
  std::size_t mended = 0;
  for (const NodeId node : std::vector(constraints.failing())) {
    if (mended == most || draft.refuted.contains(node)) continue;
    if (!passes(node)) continue;
    refute(draft, node);
    ++mended;
  }
  for (const Rule& choice : random_->some(constraints.choices(), SIZE_MAX)) {
    if (mended == most || choice.keyword->op != Op::condition) continue;
    const NodeId test = choice.keyword->edges[0].node;
    const bool holds = passes(test);
    if (passes(choice.keyword->edges[holds ? 1 : 2].node)) continue;
    holds == random_->percent(70) ? constraints.pass(test) : constraints.fail(test);
    ++mended;
  }
  for (const Rule& rule : std::vector(constraints.rules())) {
    if (!schema::is_dependency(rule.keyword->op)) continue;
    for (const Edge& edge : rule.keyword->edges) {
      model_.budget().spend(8);
      model_.spend_on_list(value.type() == Type::object ? value.size() : 0);
      const std::optional<Value> member = value.find(edge.name);
      const bool applies =
          member && (rule.keyword->op == Op::dependent_schemas ||
                     (member->type() == Type::string && member->string() == edge.second_name));
      if (!applies || constraints.passes(edge.node) || passes(edge.node)) continue;
      random_->percent(80) ? constraints.pass(edge.node) : draft.absent.push_back(edge.name);
      ++mended;
    }
  }
  return mended > 0;
}

// Making a subschema fail

void Sampler::refute(Draft& draft, NodeId node) {
  draft.refuted.insert(node);
  std::vector<std::pair<const Keyword*, std::vector<std::size_t>>> ways;
  for (const Keyword& keyword : model_.keywords(node)) {
    if (model_.truth(keyword).passes(draft.constraints.kinds())) continue;
    std::vector<std::size_t> edges;
    for (std::size_t edge = 0; edge < std::max<std::size_t>(keyword.edges.size(), 1); ++edge) {
      if (can_break(draft, keyword, edge)) edges.push_back(edge);
    }
    draft.ways += edges.size();
    if (!edges.empty()) ways.emplace_back(&keyword, std::move(edges));
  }
  if (ways.empty()) return draft.constraints.narrow(0);
  const auto& [keyword, edges] = random_->pick(ways);
  break_keyword(draft, {node, keyword}, random_->pick(edges));
}

// False where the constraints plainly rule it out.
bool Sampler::can_break(const Draft& draft, const Keyword& keyword, std::size_t edge) {
  model_.budget().spend(4);
  const Constraints& constraints = draft.constraints;
  if (keyword.edges.empty()) return is_assertion(keyword.op);
  const Edge& part = keyword.edges[edge];
  switch (keyword.op) {
    case Op::required: return !constraints.is_present(part.name);
    case Op::ref:
    case Op::all_of:
      return !constraints.passes(part.node) && !model_.truth(part.node).passes(constraints.kinds());
    case Op::any_of:
    case Op::one_of: return edge < 2;
    case Op::condition: return edge > 0 && part.node != no_node;
    case Op::properties: {
      const auto is_twin = [&](NodeId node) { return model_.shape(node) == model_.shape(part.node); };
      return !model_.keywords(part.node).empty() &&
             std::ranges::none_of(constraints.for_member(part.name), is_twin);
    }
    default: return true;
  }
}

void Sampler::break_keyword(Draft& draft, Rule rule, std::size_t edge) {
  Constraints& constraints = draft.constraints;
  const Keyword& keyword = *rule.keyword;
  constraints.narrow(static_cast<Kinds>(~model_.truth(keyword).sure));
  if (schema::is_in_place(keyword.op)) return break_logic(draft, keyword, edge);
  const Child child = Child::under(rule, edge);
  if (keyword.op == Op::required) {
    draft.absent.push_back(keyword.edges[edge].name);
    if (&keyword == waived_) constraints.require_all_but(keyword, edge);
  } else if (keyword.op == Op::dependent_required) {
    constraints.require(keyword.edges[edge].name);
    draft.absent.push_back(keyword.edges[edge].second_name);
  } else if (child.is == Child::Is::none || keyword.op == Op::contains) {
    draft.broken.push_back(&keyword);
  } else {
    if (child.is == Child::Is::member) constraints.require(child.name);
    draft.wishes.push_back({child, keyword.edges[edge].node});
  }
}

// For the keywords that are applied in place.
void Sampler::break_logic(Draft& draft, const Keyword& keyword, std::size_t edge) {
  Constraints& constraints = draft.constraints;
  const std::span<const Edge> edges = keyword.edges;
  if (keyword.op == Op::negation) return constraints.pass(edges[0].node);
  if (schema::is_union(keyword.op)) {
    draft.ways += 2;
    if (keyword.op == Op::any_of || edges.size() < 2 || random_->percent(50)) {
      for (const Edge& branch : edges) constraints.fail(branch.node);
      return;
    }
    for (const Edge& branch : random_->some(std::vector(edges.begin(), edges.end()), 2))
      constraints.pass(branch.node);
    return;
  }
  if (keyword.op == Op::condition)
    edge == 1 ? constraints.pass(edges[0].node) : constraints.fail(edges[0].node);
  if (schema::is_dependency(keyword.op)) constraints.require(edges[edge].name);
  constraints.fail(edges[edge].node);
}

// Building a value

std::optional<Tree> Sampler::pick_listed(const Task& task, const Draft& draft, const Keyword& list) {
  std::vector<Value> values;
  schema::each_constant(list, [&](Value value) { values.push_back(value); });
  model_.budget().spend(values.size());
  const auto suits = [&](Value value) {
    const auto holds = [&](const Keyword* broken) {
      return is_simple_assertion(broken->op) && model_.holds(*broken, value);
    };
    return (schema::kinds_equal_to(value) & draft.constraints.kinds()) != 0 &&
           std::ranges::none_of(draft.broken, holds) && meets(task, value);
  };
  const std::size_t first = values.empty() ? 0 : random_->below(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Value value = values[(first + i) % values.size()];
    if (suits(value)) return Tree::of(value);
    if (!model_.minds_spelling()) continue;
    for (const std::string& text : spellings(model_, value)) {
      model_.budget().spend(100);
      if (const json::Document respelt(text); suits(respelt.root())) return Tree::of(respelt.root());
    }
  }
  return std::nullopt;
}

// Where the schema leaves the kind open, it is mostly one that the schema has something to say about.
Kind Sampler::choose_kind(const Task& task, const Draft& draft) {
  const Kinds allowed = draft.constraints.kinds();
  Kinds meant = 0;
  for (const Rule& rule : draft.constraints.rules()) {
    if (rule.keyword->op != Op::type) meant |= static_cast<Kinds>(~model_.truth(*rule.keyword).sure);
  }
  if (meant == 0 && task.usual) meant = kinds_of(*task.usual);
  if (meant == 0 && (!has_room() || allowed == json::all_kinds))
    meant = json::number_kinds | bit(Kind::string);
  const bool strays = random_->percent(draft.is_retry ? 40 : is_plain_ ? 0 : 10);
  const Kinds kinds = (allowed & meant) == 0 || strays ? allowed : allowed & meant;
  for (;;) {
    const auto kind = static_cast<Kind>(random_->below(json::kind_count));
    if ((kinds & bit(kind)) != 0) return kind;
  }
}

std::optional<Tree> Sampler::build(const Task& task, Draft& draft, const Tree* earlier) {
  const Kinds allowed = draft.constraints.kinds();
  if (earlier != nullptr && (kinds_of(earlier->type) & allowed & json::container_kinds) == 0)
    earlier = nullptr;
  const Kind kind = earlier == nullptr             ? choose_kind(task, draft)
                    : earlier->type == Type::array ? Kind::array
                                                   : Kind::object;
  const Kinds same_type = (bit(kind) & json::number_kinds) != 0 ? json::number_kinds : bit(kind);
  if ((allowed & ~same_type) != 0) draft.ways += 3;
  if (kind == Kind::array || kind == Kind::object) {
    // Dependencies apply only once the value is known to be an object, and may bring unions with them.
    draft.constraints.narrow(same_type);
    choose_branches(draft);
    if (draft.constraints.kinds() == 0) return std::nullopt;
    return kind == Kind::array ? build_array(task, draft, earlier) : build_object(task, draft, earlier);
  }
  if (kind < Kind::integer) return kind == Kind::null ? Tree() : Tree::boolean(kind == Kind::true_value);
  const ScalarRequest request{draft.constraints, draft.broken, is_plain_, task.spread};
  return kind == Kind::string ? scalars_.string(*random_, request) : scalars_.number(*random_, request);
}

}  // namespace assay::authoring
