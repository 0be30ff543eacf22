// Turns a batch into documents, each with the way back to its place in the file.
#include <algorithm>
#include <utility>

#include "cli/inputs/batches.h"
#include "cli/inputs/padding.h"
#include "cli/inputs/positions.h"
#include "cli/inputs/value_end.h"
#include "support/text.h"

namespace assay::cli {
namespace {

constexpr CharacterSet white_space = CharacterSet().with(" \t\r\n");

// Watches JSON as it is read for text after its value. That is malformed whatever follows, so a stream of
// many documents need not be held to say so.
class SecondValue {
 public:
  bool operator()(std::string_view text) {
    if (at_ == 0 && (text.size() < byte_order_mark.size() || is_utf16(text))) return false;
    if (at_ == 0) at_ = text.size() - without_byte_order_mark(text).size();
    if (!has_begun_) at_ += white_space.span(text.substr(at_));
    if (!has_ended_ && at_ < text.size()) {
      has_begun_ = true;
      const std::size_t end = first_.find(text.substr(at_));
      has_ended_ = end != std::string_view::npos;
      at_ = has_ended_ ? at_ + end : text.size();
    }
    at_ += white_space.span(text.substr(at_));
    return at_ < text.size();
  }

 private:
  ValueEnd first_;
  std::size_t at_ = 0;
  bool has_begun_ = false;
  bool has_ended_ = false;
};

class BatchReader {
 public:
  BatchReader(const Batch& batch, const InputOptions& input, const SchemaOptions& options,
              const Visitor& visitor)
      : batch_(batch),
        input_(input),
        options_(options),
        visitor_(visitor),
        file_(display_name(*batch.path)),
        max_bytes_(options.library.limits.document_size) {}

  void read() {
    switch (batch_.kind) {
      case Batch::Kind::file: read_file(); break;
      case Batch::Kind::lines: visitor_.sieve != nullptr ? sift_lines() : read_lines(); break;
      case Batch::Kind::values: read_values(); break;
      case Batch::Kind::yaml: read_yaml_block(); break;
      case Batch::Kind::nothing: break;
    }
    if (!batch_.refusal) return;
    Result result = batch_.refusal->result(file_);
    result.hides_source = true;  // it is gone
    result.is_about_file = true;
    visitor_.refuse(result);
  }

 private:
  void read_lines() {
    std::size_t line = batch_.start.line;
    for (std::string_view rest = batch_.text; !rest.empty(); ++line)
      visit_line(take_until(rest, '\n'), line, {});
  }

  void sift_lines() {
    for (Row& row : visitor_.sieve->check_lines(batch_.text)) {
      // The library has left out a byte-order mark.
      if (row.line == 1) row.text = {batch_.text.data(), row.text.data() + row.text.size()};
      if (row.outcome == Outcome::valid && visitor_.pass) {
        visitor_.pass(row.text);
      } else {
        visit_line(row.text, batch_.start.line + row.line - 1, row.outcome);
      }
    }
  }

  void visit_line(std::string_view written, std::size_t line, std::optional<Outcome> outcome) {
    if (white_space.covers(without_byte_order_mark(written))) return;
    const std::string_view json = written.substr(0, written.size() - (written.ends_with('\r') ? 1 : 0));
    visit_row({.file = file_,
               .json = json,
               .row = line,
               .ordinal = line,
               .as_written = written,
               .outcome = outcome});
  }

  void read_values() {
    Position reached = batch_.start;
    std::size_t index = batch_.first_value;
    for (const std::string_view value : batch_.cut.values) {
      std::optional<Outcome> outcome;
      if (visitor_.sieve != nullptr) outcome = visitor_.sieve->check(with_padding(value));
      if (outcome == Outcome::valid && visitor_.pass) {
        visitor_.pass(value);
      } else {
        reached = advance_to(batch_.text, reached, value.data() - batch_.text.data());
        visit_row({.file = file_,
                   .json = value,
                   .ordinal = index,
                   .start = reached,
                   .item = input_.each ? std::optional(index) : std::nullopt,
                   .as_written = value,
                   .outcome = outcome});
      }
      ++index;
    }
  }

  void visit_row(const Document& row) {
    if (row.as_written.size() <= max_bytes_) return visitor_.visit(row);
    Result result = Refusal::too_large(max_bytes_, {.line = row.line()}).result(file_);
    result.row = row.as_written;
    visitor_.refuse(result);
  }

  void read_yaml_block() {
    const std::string_view text = without_byte_order_mark(batch_.text);
    const auto refuse = [&](const Refusal& refusal) { visitor_.refuse(refusal.result(file_, text)); };
    const auto visit = [&](Conversion& conversion) {
      if (conversion.size > max_bytes_)
        return refuse(Refusal::too_large(max_bytes_, {.line = conversion.line}));
      // How many documents the earlier blocks had is not known, but it is less than this.
      if (batch_.start.line > 1) ordinal_ = std::max(ordinal_, conversion.line);
      visit_whole(converted_document(file_, conversion));
    };
    read_yaml(text, batch_.start.line, options_.reading(), visit, refuse);
  }

  void read_file() {
    const InputFormat format = input_.format_for(*batch_.path);
    std::string text;
    const auto refuse = [&](const Refusal& refusal) {
      Result result = refusal.result(file_, without_byte_order_mark(text));
      result.is_about_file = refusal.status == Status::unreadable;
      visitor_.refuse(result);
    };
    try {
      File file(*batch_.path);
      text =
          format == InputFormat::json ? file.read_all(max_bytes_, SecondValue()) : file.read_all(max_bytes_);
      for_each_document(
          file_, text, format, options_.reading(), [this](const Document& whole) { visit_whole(whole); },
          refuse);
    } catch (const Refusal& refusal) {
      refuse(refusal);
    }
  }

  void visit_whole(Document document) {
    if (input_.each) return visit_converted_items(*document.conversion);
    document.ordinal = ordinal_++;
    visitor_.visit(document);
  }

  // Only JSON can be streamed. Another format has been converted whole, and each item gets its share of that.
  void visit_converted_items(const Conversion& whole) {
    Cut cut;
    std::optional<Refusal> fault;
    try {
      item_cutter(*input_.each, false, options_.library.limits)->cut(whole.json, true, cut);
    } catch (const Refusal& refusal) {
      fault = refusal;
    }
    Conversion item;
    item.notes = whole.notes;
    item.start = whole.start;
    for (std::size_t index = 0; index < cut.values.size(); ++index) {
      item.take_part(whole, cut.values[index]);
      Document document = converted_document(file_, item);
      document.ordinal = ordinal_++;
      document.start = item.start;
      document.item = index;
      visitor_.visit(document);
    }
    if (!fault) return;
    fault->position = whole.position_of(whole.source_offset(fault->position.offset));
    visitor_.refuse(fault->result(file_, whole.source));
  }

  const Batch& batch_;
  const InputOptions& input_;
  const SchemaOptions& options_;
  const Visitor& visitor_;
  std::string_view file_;
  std::uint64_t max_bytes_;
  std::size_t ordinal_ = 0;
};

}  // namespace

void read_batch(const Batch& batch, const InputOptions& input, const SchemaOptions& options,
                const Visitor& visitor) {
  BatchReader(batch, input, options, visitor).read();
}

void read_documents(const std::string& path, InputFormat format, const SchemaOptions& options,
                    const std::function<void(const Document&)>& visit,
                    const std::function<void(const Result&)>& refuse) {
  const InputOptions input{format};
  const Visitor visitor{visit, refuse};
  Batches batches({{path}}, input, options.library.limits);
  for (Batch batch; batches.next(batch);) read_batch(batch, input, options, visitor);
}

}  // namespace assay::cli
