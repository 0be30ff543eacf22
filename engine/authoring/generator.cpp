#include "authoring/generator.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <unordered_set>
#include <vector>

#include "assay/json.h"
#include "authoring/coverage.h"
#include "authoring/sampler.h"

namespace assay::authoring {
namespace {

constexpr std::uint64_t steps_for_a_document = 500'000;  // to begin with
constexpr int tries_for_a_first_miss = 300;
constexpr std::size_t most_remembered = 1'000'000;  // documents, for telling repeats

}  // namespace

// The shortest way from the entry point to each subschema that a valid document can pass.
class Routes {
 public:
  explicit Routes(Model& model) : model_(model), links_(model.graph().nodes.size()) {
    for (std::deque<NodeId> queue{model.entry(0)}; !queue.empty(); queue.pop_front()) {
      for (const Keyword& keyword : model.keywords(queue.front())) {
        if (keyword.op == Op::negation || keyword.op == Op::property_dependencies) continue;
        for (std::size_t edge = keyword.op == Op::condition ? 1 : 0; edge < keyword.edges.size(); ++edge) {
          const NodeId node = keyword.edges[edge].node;
          if (node == no_node || reaches(node)) continue;
          links_[node] = {{queue.front(), &keyword}, edge};
          queue.push_back(node);
        }
      }
    }
  }

  bool reaches(NodeId node) const { return node == model_.entry(0) || links_[node].rule.keyword != nullptr; }

  std::vector<Aim> to(const Goal& goal) const {
    const bool is_miss = goal.kind == Goal::Kind::fails;
    std::vector<Link> links;
    if (goal.kind == Goal::Kind::taken) links.push_back({{goal.node, goal.keyword}, goal.edge});
    for (NodeId node = goal.node; node != model_.entry(0); node = links.back().rule.node)
      links.push_back(links_[node]);
    model_.budget().spend(20 * links.size());
    std::vector<Aim> route(1);
    std::for_each(links.rbegin(), links.rend(), [&](const Link& link) { follow(route, link, is_miss); });
    if (is_miss) {
      route.back().broken = {goal.node, goal.keyword};
      route.back().broken_edge = goal.edge;
    } else if (is_assertion(goal.keyword->op) && goal.keyword->op != Op::never &&
               goal.keyword->op != Op::type) {
      // A keyword is covered only by a value that it looks at.
      route.back().kinds = static_cast<Kinds>(~model_.truth(*goal.keyword).sure);
    }
    return route;
  }

 private:
  struct Link {
    Rule rule;
    std::size_t edge = 0;
  };

  static void follow(std::vector<Aim>& route, const Link& link, bool is_miss) {
    const Keyword& keyword = *link.rule.keyword;
    const Edge& edge = keyword.edges[link.edge];
    Aim& aim = route.back();
    if (keyword.op == Op::condition)
      (link.edge == 1 ? aim.passing : aim.failing).push_back(keyword.edges[0].node);
    if (schema::is_dependency(keyword.op)) aim.present.push_back(edge.name);
    for (const Edge& other : keyword.edges) {
      if (is_miss && keyword.op == Op::any_of && &other != &edge) aim.failing.push_back(other.node);
    }
    aim.next = Child::under(link.rule, link.edge);
    if (aim.next.is != Child::Is::none) route.emplace_back();
    if (edge.node != no_node) route.back().passing.push_back(edge.node);
  }

  Model& model_;
  std::vector<Link> links_;  // by node: the last step on the way to it
};

class Generator::Search {
 public:
  Search(const Schema& schema, const GenerateOptions& options)
      : schema_(schema),
        model_({schema}),
        sampler_(model_, options.words),
        routes_(model_),
        random_(options.seed),
        is_patient_(options.words == nullptr),
        steps_(is_patient_ ? steps_for_a_document : steps_for_a_document / 10) {
    model_.run([this] { return &coverage_.emplace(model_.graph(), model_.budget()); });
    std::vector<const Goal*> goals;
    for (const Goal& goal : coverage_->goals()) {
      if (routes_.reaches(goal.node)) goals.push_back(&goal);
    }
    for (const Goal* goal : random_.some(goals, SIZE_MAX))
      goal->kind == Goal::Kind::fails ? to_break_.push_back({goal}) : to_cover_.push_back(goal);
  }

  std::optional<Tree> valid() {
    started_ = Clock::now();
    for (int tries = is_patient_ ? 3 : 1; tries > 0; --tries) {
      while (!to_cover_.empty() && to_cover_.back()->hits > 0) to_cover_.pop_back();
      if (to_cover_.empty() || !last_valid_) break;
      const Goal* goal = to_cover_.back();
      to_cover_.pop_back();
      if (keep_valid(draw(goal, varied_room()))) return last_valid_;
    }
    // Once there seem to be no more documents, the search for another is brief.
    int tries = repeats_ > 20 ? 2 : 12;
    if (!is_patient_) tries = last_valid_ ? 1 : repeats_ < 2 ? 2 : 0;
    for (int done = 0; done < tries; ++done) {
      if (!last_valid_ && !obstacle.limit.empty() && !try_harder()) break;
      if (keep_valid(draw(nullptr, !last_valid_ && done > 0 ? 0 : varied_room()))) return last_valid_;
    }
    ++repeats_;
    return last_valid_;
  }

  // The assertions take turns. One that is never broken in its first few is given up.
  std::optional<Tree> near_miss() {
    // A valid document tells how many steps one takes.
    if (is_patient_ && !last_valid_ && !last_miss_ && !valid()) steps_ = steps_for_a_document;
    started_ = Clock::now();
    const int tries = !is_patient_ ? 2 : last_miss_ ? 8 : tries_for_a_first_miss;
    // Where documents are large, far fewer tries make up the budget.
    const std::uint64_t most_steps =
        std::max(model_.allowance(), tries_for_a_first_miss * steps_for_a_document);
    std::uint64_t spent = 0;
    for (int done = 0; !to_break_.empty() && done < tries; ++done) {
      if (spent > most_steps) {
        obstacle.limit = "work";
        break;
      }
      Target target = to_break_.front();
      to_break_.pop_front();
      std::optional<Tree> document = draw(target.goal, target.failures == 0 ? varied_room() / 2 : 0);
      spent += std::min(model_.budget().spent(), steps_);
      const std::string text = document ? document->to_json() : "";
      const bool is_miss = document && schema_.explain(text).errors.size() == 1;
      target.failures = is_miss ? -10 : target.failures + 1;
      if (target.failures < 3) to_break_.push_back(target);
      if (!is_miss) continue;
      last_miss_ = std::move(document);
      if (is_new(text)) break;
    }
    obstacle.place = model_.place_of({model_.entry(0)});
    obstacle.pointer.clear();
    return last_miss_;
  }

  Obstacle obstacle;

 private:
  using Clock = std::chrono::steady_clock;
  struct Target {
    const Goal* goal;
    int failures = 0;
  };

  std::size_t varied_room() { return random_.pick<std::size_t>({4, 10, 20, 40, 80}); }

  bool try_harder() {
    if (!is_patient_ || steps_ >= model_.allowance()) return false;
    steps_ *= 8;
    return true;
  }

  std::optional<Tree> draw(const Goal* goal, std::size_t room) {
    const std::uint64_t seed = random_.next();
    const Keyword* waived = goal != nullptr && goal->kind == Goal::Kind::fails ? goal->keyword : nullptr;
    obstacle = {model_.place_of({model_.entry(0)}), {}, {}};
    // Each run of the model starts its clock anew, but the tries for one document share one deadline.
    const auto deadline = model_.budget().limits().deadline;
    if (deadline.count() > 0 &&
        std::chrono::floor<std::chrono::milliseconds>(Clock::now() - started_) >= deadline) {
      obstacle.limit = "deadline";
      return std::nullopt;
    }
    return model_.run([&] {
      std::optional<Tree> document;
      model_.budget().attempt(steps_, [&] {
        Random random(seed);
        try {
          const std::vector<Aim> route = goal != nullptr ? routes_.to(*goal) : std::vector<Aim>{};
          document = sampler_.sample(random, {model_.entry(0), route, waived, room});
        } catch (const LimitReached& limit) {
          obstacle.limit = limit.limit;
        }
        return true;
      });
      const Stuck& stuck = sampler_.stuck();
      if (!document && obstacle.limit.empty() && stuck.node != no_node)
        obstacle = {model_.place_of({stuck.node}), stuck.pointer, {}};
      return document;
    });
  }

  // Says whether the document is valid and new.
  bool keep_valid(std::optional<Tree> document) {
    if (!document) return false;
    const std::string text = document->to_json();
    if (schema_.check(text) != Outcome::valid) return false;
    last_valid_ = std::move(document);
    if (!is_new(text)) return false;
    repeats_ = 0;
    if (to_cover_.empty()) return true;
    const json::Document parsed(text, model_.budget().limits().document_depth);
    model_.run([&] {
      return model_.budget().attempt(steps_, [&] { return coverage_->record(parsed.root()) > 0; });
    });
    return true;
  }

  bool is_new(const std::string& text) {
    if (hashes_.size() == most_remembered) hashes_.clear();
    return hashes_.insert(std::hash<std::string>()(text)).second;
  }

  Schema schema_;
  Model model_;
  Sampler sampler_;
  Routes routes_;
  std::optional<Coverage> coverage_;
  Random random_;
  bool is_patient_;
  std::uint64_t steps_;  // for one document
  Clock::time_point started_;
  std::vector<const Goal*> to_cover_;
  std::deque<Target> to_break_;
  std::unordered_set<std::size_t> hashes_;
  std::optional<Tree> last_valid_, last_miss_;
  int repeats_ = 0;  // in a row
};

Generator::Generator(const Schema& schema, const GenerateOptions& options)
    : search_(std::make_unique<Search>(schema, options)) {}
Generator::~Generator() = default;

std::optional<Tree> Generator::valid() { return search_->valid(); }
std::optional<Tree> Generator::near_miss() { return search_->near_miss(); }
const Obstacle& Generator::obstacle() const { return search_->obstacle; }

}  // namespace assay::authoring
