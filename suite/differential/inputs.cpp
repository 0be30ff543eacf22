#include "differential/inputs.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "generate/mutator.h"
#include "kit/files.h"

namespace assay::suite {

using generate::Tree;

Case generated_case(std::uint64_t seed, Dialect dialect, generate::Reach reach, std::size_t documents) {
  const generate::Generated generated = generate::generate(seed, dialect, reach, documents);
  Case made;
  made.file = "generated";
  made.description = fmt::format("schema {}", seed);
  made.schema = generated.schema.to_json();
  made.dialect = dialect;
  if (dialect == Dialect::v1) made.group = Group::proposals;
  for (const Tree& document : generated.documents) {
    made.tests.push_back({fmt::format("document {}", made.tests.size()), document.to_json()});
  }
  return made;
}

std::vector<Corpus> Corpus::load(const std::filesystem::path& folder) {
  std::vector<Corpus> corpora;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder)) {
    if (!exists(path / "schema.json")) continue;
    Corpus& corpus = corpora.emplace_back();
    corpus.name_ = path.filename();
    corpus.schema_ = Tree::parse(read_file(path / "schema.json"));
    corpus.documents_ = read_lines(path / "instances.jsonl");
    if (corpus.documents_.empty()) throw std::runtime_error(path.string() + " has no documents");
  }
  if (corpora.empty()) throw std::runtime_error(folder.string() + " holds no NAME/schema.json");
  std::sort(corpora.begin(), corpora.end(),
            [](const Corpus& a, const Corpus& b) { return a.name_ < b.name_; });
  return corpora;
}

Case Corpus::mutated_case(std::uint64_t seed, generate::Reach reach, std::size_t documents) const {
  Case made;
  made.file = name_;
  made.description = fmt::format("mutations {}", seed);
  made.schema = schema_.to_json();
  made.dialect = find_dialect(schema_.at("$schema").text).value_or(made.dialect);
  generate::Random random(seed);
  generate::Mutator mutator(random, schema_, reach);
  while (made.tests.size() < documents) {
    Tree document = Tree::parse(random.pick(documents_));
    mutator.mutate(document);
    made.tests.push_back({fmt::format("document {}", made.tests.size()), document.to_json()});
  }
  return made;
}

}  // namespace assay::suite
