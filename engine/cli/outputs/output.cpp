#include "cli/outputs/output.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "cli/outputs/console.h"

namespace assay::cli {
namespace {

using namespace std::chrono_literals;

// A worker hands its text over once it has this much.
constexpr std::size_t part_bytes = std::size_t{256} << 10;
// Workers that are ahead of their turn stop once this much text, or this many parts, are waiting.
constexpr std::size_t max_waiting_bytes = std::size_t{8} << 20;
constexpr std::size_t max_waiting_parts = 10'000;

[[noreturn]] void spool_failed() {
  fail(std::string("cannot keep the results in a temporary file: ") + std::strerror(errno));
}

}  // namespace

void Output::Part::add(const Result& result) {
  totals_.add(result.status);
  if (output_.printer_) output_.printer_->print(result, text_);
  if (result.truncated && !result.standard_output.empty()) {  // those formats have no place to say so
    complain(fmt::format("{}:{}: the output is cut short; {}", result.file, result.line, truncation_advice));
  }
  if (text_.size() >= part_bytes) output_.take(*this, false);
}

void Output::Part::finish() { output_.take(*this, true); }

Output::Output(const OutputOptions& options, Subject subject) : subject_(subject) {
  if (options.quiet) return;
  printer_ = make_printer(options.style, subject);
  if (printer_->is_one_document()) {
    spool_.reset(std::tmpfile());
    if (!spool_) spool_failed();
  }
  if (is_terminal(STDERR_FILENO)) next_progress_ = Clock::now() + 500ms;
}

void Output::take(Part& part, bool finished) {
  std::unique_lock lock(mutex_);
  room_.wait(lock, [&] {
    return part.number_ == turn_ ||
           (waiting_bytes_ < max_waiting_bytes && waiting_.size() < max_waiting_parts);
  });
  if (part.number_ != turn_) {
    Waiting& waiting = waiting_[part.number_];
    waiting.texts.push_back(part.text_);
    waiting.finished = finished;
    waiting_bytes_ += part.text_.size();
  } else {
    emit(part.text_);
    while (finished) {
      const auto next = waiting_.extract(++turn_);
      if (next.empty()) break;
      for (const std::string& text : next.mapped().texts) {
        emit(text);
        waiting_bytes_ -= text.size();
      }
      finished = next.mapped().finished;
    }
    room_.notify_all();
  }
  part.text_.clear();
  totals_.add(part.totals_);
  part.totals_ = {};
  show_progress();
}

void Output::emit(std::string_view text) {
  if (text.empty()) return;
  if (spool_) {
    if (std::fwrite(text.data(), 1, text.size(), spool_.get()) != text.size()) spool_failed();
  } else {
    hide_progress();
    write_output(text);
  }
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

int Output::finish() {
  hide_progress();
  if (spool_) {
    if (std::fseek(spool_.get(), 0, SEEK_SET) != 0) spool_failed();
    std::string text;
    for (bool first = true; std::feof(spool_.get()) == 0; first = false) {
      text.resize(part_bytes);
      text.resize(std::fread(text.data(), 1, text.size(), spool_.get()));
      if (std::ferror(spool_.get()) != 0) spool_failed();
      if (first) printer_->add_header(totals_, text);
      write_output(text);
    }
  }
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
