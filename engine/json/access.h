// Between the public Value and the views that it stands for.
#pragma once

#include <optional>

#include <nlohmann/json_fwd.hpp>

#include "assay/value.h"
#include "json/tape.h"

namespace assay::json {

struct Access {
  static Value make(TapeView view) {
    Value value;
    value.at_ = view.address();
    value.tape_ = view.tape();
    value.source_ = Value::Source::tape;
    return value;
  }

  static Value make(const nlohmann::json* parsed) {
    Value value;
    value.at_ = parsed;
    value.source_ = Value::Source::nlohmann;
    return value;
  }

  static bool is_tape(const Value& value) { return value.source_ == Value::Source::tape; }
  static bool is_nlohmann(const Value& value) { return value.source_ == Value::Source::nlohmann; }
  static bool is_bare_string(const Value& value) { return value.source_ == Value::Source::string; }

  static TapeView tape(const Value& value) {
    return {static_cast<const std::uint64_t*>(value.at_), static_cast<const Tape*>(value.tape_)};
  }
};

inline Value to_value(TapeView view) { return Access::make(view); }

}  // namespace assay::json
