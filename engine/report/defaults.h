// Fills in the defaults that a document lacks.
//
// It works in rounds. An observer of the walk notes what is lacking, the additions are spliced into the text,
// and the text is read again, until nothing is lacking. So defaults nest. A round adds only the defaults that
// lie under the fewest conditions, so that `if` and the unions judge an object that has its plain defaults
// already.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/defaults.h"
#include "json/loader.h"
#include "report/advice.h"

namespace assay::report {

class Filler final : public walk::Observer {
 public:
  Filler(walk::Walk& walk, Advisor& advisor);

  // Takes a document and its text, and sets `filled.text` and `filled.patch`. The result is the filled
  // document, and is valid until the next call.
  Value fill(Value document, std::string text, Filled& filled);

  // Whether the last call has added the value at this pointer, or one around it.
  bool has_added(std::string_view pointer) const;

  bool subschema(Frame& frame) override;
  bool keyword(Frame& frame) override;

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

  const Offer& offer_of(const Keyword& keyword);
  std::optional<Value> default_of(NodeId node);
  void note_lacking(const Frame& frame);
  void add(const Frame& frame, std::string pointer, Slots slots);
  void write_operations(const Addition& addition, std::string& patch) const;
  template <class Test>
  bool lies_in_default(std::string_view pointer, Test test) const;
  bool would_recur(const Slot& slot, std::string_view pointer) const;
  void follow_branches(Frame& frame);
  std::string splice(Value document, std::string_view text) const;

  const schema::Graph& graph_;
  Advisor& advisor_;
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

}  // namespace assay::report
