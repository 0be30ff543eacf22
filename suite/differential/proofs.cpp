#include "differential/proofs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <ostream>
#include <vector>

#include "assay/json.h"
#include "authoring/compat.h"
#include "authoring/proof.h"
#include "generate/changes.h"
#include "generate/generate.h"

namespace assay::suite {
namespace {

using authoring::Model;
using authoring::Random;
using Answer = authoring::Compatibility::Verdict;

struct Version {
  Tree tree;
  Schema schema;
};

std::optional<Version> changed(const Tree& original, Change change, Random& random, const Options& options) {
  Tree tree = original;
  if (!change(random, tree)) return std::nullopt;
  try {
    return Version{tree, compile(tree.to_json(), options)};
  } catch (const UnusableSchema&) {
    return std::nullopt;
  }
}

void write_pair(std::ostream& out, std::string_view what, const Tree& before, const Tree& after,
                const std::string& witness = "null") {
  out << fmt::format(R"({{"what":{},"witness":{},"old":{},"new":{}}})", quote(what), witness,
                     before.to_json(), after.to_json())
      << '\n';
}

// Makes families of related schemas, with documents aimed at each member. No document of a family may
// contradict a proof about two of its members.
class Soundness {
 public:
  explicit Soundness(std::ostream& out) : out_(out) {}

  void try_family(std::uint64_t seed) {
    constexpr std::array dialects = {Dialect::draft2020_12, Dialect::draft4, Dialect::draft2020_12,
                                     Dialect::draft7,       Dialect::v1,     Dialect::draft3,
                                     Dialect::draft2019_09};
    const Dialect dialect = dialects[seed % dialects.size()];
    const Case first = generated_case(seed, dialect, Reach::everything, 0);
    const Options options = options_for(first);
    Random random(seed);
    std::vector<Version> family = {{Tree::parse(first.schema), compile(first.schema, options)}};
    for (int tries = 0; tries < 40 && family.size() < family_size; ++tries) {
      const Change change = random.pick<Change>({tighten, relax, rearrange, scramble, scramble, scramble});
      if (auto next = changed(random.pick(family).tree, change, random, options))
        family.push_back(std::move(*next));
    }
    const std::vector<std::string> documents = documents_for(family, random);
    std::vector<std::vector<Outcome>> outcomes;
    for (const Version& version : family) {
      std::vector<Outcome>& own = outcomes.emplace_back();
      for (const std::string& document : documents) own.push_back(version.schema.check(document));
    }
    for (std::size_t a = 0; a < family.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        Model model({family[a].schema, family[b].schema});
        model.run([&] {
          model.find_twins();
          return true;
        });
        for (const auto& [before, after] : {std::pair(a, b), std::pair(b, a)}) {
          std::size_t i = 0;
          while (i < documents.size() &&
                 (outcomes[before][i] != Outcome::valid || outcomes[after][i] != Outcome::invalid))
            ++i;
          const bool is_proved = proves(model, before == a ? 0 : 1);
          ++pairs;
          proved += is_proved ? 1 : 0;
          refuted += i < documents.size() ? 1 : 0;
          if (!is_proved || i == documents.size()) continue;
          ++wrong;
          write_pair(out_, fmt::format("wrongly proved, in {}", to_string(dialect)), family[before].tree,
                     family[after].tree, documents[i]);
        }
      }
    }
  }

  std::size_t pairs = 0, proved = 0, refuted = 0, wrong = 0;

 private:
  static constexpr std::size_t family_size = 10;
  static constexpr int documents_for_each = 24;

  static bool proves(Model& model, std::size_t old_one) {
    return model.obscure_part().node == authoring::no_node && model.run([&] {
      const authoring::NodeId known = model.entry(old_one);
      return model.budget()
          .attempt(model.allowance() / 2,
                   [&] {
                     return authoring::Prover(model).follows(authoring::Constraints(model, {&known, 1}),
                                                             model.entry(1 - old_one), {});
                   })
          .value_or(false);
    });
  }

  static std::vector<std::string> documents_for(const std::vector<Version>& family, Random& random) {
    const authoring::Words words(random, Reach::everything);
    std::vector<std::string> documents;
    for (const Version& version : family) {
      authoring::Generator generator(version.schema, {random.next(), &words});
      authoring::Mutator mutator(random, version.tree, Reach::everything);
      for (int i = 0; i < documents_for_each / 2; ++i) {
        std::optional<Tree> document = i % 2 == 0 ? generator.valid() : generator.near_miss();
        if (!document && i > 1) break;
        if (!document) continue;
        documents.push_back(document->to_json());
        mutator.mutate(*document);
        documents.push_back(document->to_json());
      }
    }
    return documents;
  }

  std::ostream& out_;
};

// The answers for one kind of change to real schemas.
struct Tally {
  const char* name;
  Change change;
  std::array<std::size_t, 3> verdicts = {};
};

// A change to a part that nothing uses, or that the dialect ignores, would be too easy.
bool differs(const Schema& a, const Schema& b) {
  Model model({a, b});
  return model.run([&] {
    model.find_twins();
    return model.shape(model.entry(0)) != model.shape(model.entry(1));
  });
}

int change_corpus(const ProofsRequest& request, std::ostream& out, std::ostream& err) {
  std::array<Tally, 3> tallies = {
      {{"tightened, so that a real document fails", tighten}, {"relaxed", relax}, {"rearranged", rearrange}}};
  std::size_t wrong = 0;
  Random random(request.seed);
  for (const Corpus& corpus : Corpus::load(request.corpus)) {
    const Schema original = compile(corpus.schema().to_json());
    std::vector<std::string> documents = random.some(corpus.documents(), 200);
    std::erase_if(documents, [&](const std::string& text) { return original.check(text) != Outcome::valid; });
    for (Tally& tally : tallies) {
      const std::size_t most_tries = tally.change == tighten && documents.empty() ? 0 : 30 * request.changes;
      for (std::size_t done = 0, tries = 0; done < request.changes && tries < most_tries; ++tries) {
        const std::optional<Version> next = changed(corpus.schema(), tally.change, random, {});
        if (!next) continue;
        const bool loses_one = std::ranges::any_of(
            documents, [&](const std::string& text) { return next->schema.check(text) == Outcome::invalid; });
        if (tally.change == tighten ? !loses_one : tally.change == relax && !differs(original, next->schema))
          continue;
        ++done;
        const Answer verdict = authoring::CompatCheck(original, next->schema).finish().verdict;
        ++tally.verdicts[static_cast<std::size_t>(verdict)];
        const bool is_wrong = loses_one && verdict == Answer::compatible;
        wrong += is_wrong ? 1 : 0;
        if (is_wrong || verdict == Answer::unknown ||
            (tally.change == rearrange && verdict == Answer::breaking))
          write_pair(out, fmt::format("{}, {}: {}", corpus.name(), tally.name, to_string(verdict)),
                     corpus.schema(), next->tree);
      }
    }
  }
  for (const Tally& tally : tallies)
    err << fmt::format("{}: {} compatible, {} breaking, {} unknown\n", tally.name, tally.verdicts[0],
                       tally.verdicts[1], tally.verdicts[2]);
  return wrong == 0 ? 0 : 1;
}

}  // namespace

int proofs_command(const ProofsRequest& request, std::ostream& out, std::ostream& err) {
  if (!request.corpus.empty()) return change_corpus(request, out, err);
  Soundness tried(out);
  for (std::uint64_t seed = std::uint64_t{request.seed} << 28; tried.pairs < request.pairs; ++seed)
    tried.try_family(seed);
  err << fmt::format("{} pairs of related schemas: {} proved compatible, {} refuted by a document, {} both\n",
                     tried.pairs, tried.proved, tried.refuted, tried.wrong);
  return tried.wrong == 0 ? 0 : 1;
}

}  // namespace assay::suite
