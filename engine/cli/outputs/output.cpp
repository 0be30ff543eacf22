#include "cli/outputs/output.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "cli/outputs/console.h"

namespace assay::cli {
namespace {

using namespace std::chrono_literals;

// A worker hands its text over once it has this much.
constexpr std::size_t part_bytes = std::size_t{512} << 10;
// Workers that are ahead of their turn stop once this much text, or this many pieces, are waiting.
constexpr std::size_t max_waiting_bytes = std::size_t{8} << 20;
constexpr std::size_t max_waiting_pieces = 10'000;
constexpr std::size_t max_spare_texts = 8;

[[noreturn]] void spool_failed() {
  fail(std::string("cannot keep the results in a temporary file: ") + std::strerror(errno));
}

}  // namespace

void Output::Part::add(const Result& result) {
  if (has_failed_) return;
  if (output_.summary_) {
    output_.summary_->add(result, number_);
  } else if (output_.printer_ && (result.status != Status::valid || output_.shows_valid_)) {
    output_.printer_->print(result, piece_.texts.results);
    if (result.truncated && !result.standard_output.empty()) {  // those formats have no place to say so
      complain(
          fmt::format("{}:{}: the output is cut short; {}", result.file, result.line, truncation_advice));
    }
  }
  count(result.status, result.row);
}

void Output::Part::add(const Document& document, Report report) {
  if (output_.summary_ && output_.summary_->add_if_known(report, number_)) {
    return count(Status::invalid, document.as_written);
  }
  add(document.describe(std::move(report)));
}

void Output::Part::add_valid(std::string_view row) {
  if (!has_failed_) count(Status::valid, row);
}

void Output::Part::add_unchecked(std::string_view text, bool is_last) {
  if (output_.split_ == nullptr || !output_.split_->takes_invalid()) return;
  piece_.texts.invalid_rows += text;
  piece_.ends_row = is_last;
}

void Output::Part::count(Status status, std::string_view row) {
  piece_.totals.add(status);
  const bool is_valid = status == Status::valid;
  const Split* split = output_.split_;
  if (split != nullptr && !row.empty() && (is_valid ? split->takes_valid() : split->takes_invalid())) {
    (is_valid ? piece_.texts.valid_rows : piece_.texts.invalid_rows).append(row).push_back('\n');
  }
  piece_.ends_run = has_failed_ = output_.fail_fast_ && !is_valid;
  if (has_failed_ || piece_.texts.size() >= part_bytes) output_.take(number_, piece_);
}

void Output::Part::finish() {
  piece_.ends_part = true;
  output_.take(number_, piece_);
}

Output::Output(const OutputOptions& options, Subject subject, Split* split)
    : subject_(subject), fail_fast_(options.fail_fast), split_(split) {
  if (options.quiet) return;
  printer_ = make_printer(options.style, subject);
  if (options.summary && subject == Subject::documents) {
    check_summary_style(options);
    summary_ = std::make_unique<Summary>(options.style, *printer_);
  }
  shows_valid_ = printer_->shows_valid() && !options.only_failures && !summary_;
  if (printer_->is_one_document()) {
    spool_.reset(std::tmpfile());
    if (!spool_) spool_failed();
  }
  if (is_terminal(STDERR_FILENO)) next_progress_ = Clock::now() + 500ms;
}

// One thread at a time writes all that is due, without the lock, so that the others can go on working.
void Output::take(std::size_t number, Piece& piece) {
  std::unique_lock lock(mutex_);
  room_.wait(lock, [&] {
    return (number == turn_ && !is_writing_) ||
           (waiting_bytes_ < max_waiting_bytes && waiting_.size() < max_waiting_pieces);
  });
  waiting_bytes_ += piece.texts.size();
  waiting_.emplace(number, std::exchange(piece, {}));
  if (!spare_.empty()) {
    piece.texts = std::move(spare_.back());
    spare_.pop_back();
  }
  if (std::exchange(is_writing_, true)) return;
  while (!waiting_.empty() && waiting_.begin()->first == turn_) {
    Piece due = std::move(waiting_.extract(waiting_.begin()).mapped());
    lock.unlock();
    emit(due);
    lock.lock();
    if (due.ends_part) ++turn_;
    waiting_bytes_ -= due.texts.size();
    for (std::string* text : {&due.texts.results, &due.texts.valid_rows, &due.texts.invalid_rows})
      text->clear();
    if (spare_.size() < max_spare_texts) spare_.push_back(std::move(due.texts));
    room_.notify_all();
  }
  is_writing_ = false;
  room_.notify_all();
}

void Output::emit(const Piece& piece) {
  const std::string& text = piece.texts.results;
  if (spool_) {
    if (std::fwrite(text.data(), 1, text.size(), spool_.get()) != text.size()) spool_failed();
  } else if (!text.empty()) {
    hide_progress();
    write_output(text);
  }
  if (split_ != nullptr) split_->write(piece.texts.valid_rows, piece.texts.invalid_rows, piece.ends_row);
  totals_.add(piece.totals);
  show_progress();
  if (!piece.ends_run) return;
  // Other workers may be waiting for input that never comes.
  const int status = finish();
  if (printer_) complain("stopped at the first failure; whatever follows it was not checked");
  std::_Exit(status);
}

void Output::show_progress() {
  if (Clock::now() < next_progress_) return;
  next_progress_ = Clock::now() + 100ms;
  progress_shown_ = true;
  write_error("\r\x1b[K" + summary(totals_, subject_) + " ...");
}

void Output::hide_progress() {
  if (progress_shown_) write_error("\r\x1b[K");
  progress_shown_ = false;
}

void Output::write_spool() {
  Totals listed = totals_;
  if (!shows_valid_) listed.forget(Status::valid);
  if (std::fseek(spool_.get(), 0, SEEK_SET) != 0) spool_failed();
  std::string text;
  for (bool first = true; std::feof(spool_.get()) == 0; first = false) {
    text.resize(part_bytes);
    text.resize(std::fread(text.data(), 1, text.size(), spool_.get()));
    if (std::ferror(spool_.get()) != 0) spool_failed();
    if (first) printer_->add_header(listed, text);
    write_output(text);
  }
}

int Output::finish() {
  hide_progress();
  if (split_ != nullptr) split_->close();
  if (spool_) write_spool();
  if (summary_) write_output(summary_->text(totals_));
  if (printer_) write_output(printer_->footer(totals_));
  return exit_status(totals_.worst());
}

void print_to_error(const Result& result) {
  std::string text;
  text_printer(Subject::schemas, wants_colour(STDERR_FILENO))->print(result, text);
  write_error(text);
}

int reject_schema(const OutputOptions& options, const Result& result) {
  if (options.style == Style::text || options.style == Style::standard || options.quiet) {
    print_to_error(result);
    return exit_status(result.status);
  }
  Output output(options, Subject::schemas);
  Output::Part part(output);
  part.add(result);
  part.finish();
  return output.finish();
}

}  // namespace assay::cli
