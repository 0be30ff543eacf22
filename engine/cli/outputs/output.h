// Puts the results of parallel work on standard output in the order of the input, in bounded memory.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "cli/inputs/document.h"
#include "cli/options.h"
#include "cli/outputs/printer.h"
#include "cli/outputs/split.h"
#include "cli/outputs/summary.h"
#include "cli/result.h"

namespace assay::cli {

class Output {
  // What goes to standard output, and to the two files of a split.
  struct Texts {
    std::string results;
    std::string valid_rows;
    std::string invalid_rows;

    std::size_t size() const { return results.size() + valid_rows.size() + invalid_rows.size(); }
  };
  // Some of a part's results.
  struct Piece {
    Texts texts;
    Totals totals;
    bool ends_row = false;  // one that may lack its line end
    bool ends_part = false;
    bool ends_run = false;
  };

 public:
  // The results of one piece of work. Parts are numbered from 0 without gaps, and each must be finished.
  // Under --fail-fast, the process ends once a failure and all that came before it are written.
  class Part {
   public:
    explicit Part(Output& output) : output_(output) {}
    void start(std::size_t number) { number_ = number; }
    void add(const Result& result);
    // The same as `add(document.describe(report))`, but errors that a summary only counts get no places.
    void add(const Document& document, Report report);
    // For a valid row, unless the output `shows_valid`.
    void add_valid(std::string_view row);
    // Input that is in no row, because it could not be cut into rows or kept. It counts as not valid.
    void add_unchecked(std::string_view text, bool is_last);
    void finish();

   private:
    void count(Status status, std::string_view row);

    Output& output_;
    std::size_t number_ = 0;
    Piece piece_;
    bool has_failed_ = false;
  };

  // The split must outlive it. Throws std::invalid_argument if the options do not go together.
  Output(const OutputOptions& options, Subject subject, Split* split = nullptr);

  // Whether a valid document has a result of its own.
  bool shows_valid() const { return shows_valid_; }

  // Writes what is left, once all parts are finished, and gives the exit status.
  int finish();

 private:
  using Clock = std::chrono::steady_clock;

  void take(std::size_t number, Piece& piece);
  void emit(const Piece& piece);
  void write_spool();
  void show_progress();
  void hide_progress();

  Subject subject_;
  bool fail_fast_;
  bool shows_valid_ = false;
  std::unique_ptr<Printer> printer_;  // none if quiet
  std::unique_ptr<Summary> summary_;
  Split* split_;
  // Holds the results of a form whose header needs the totals.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_{nullptr, std::fclose};

  std::mutex mutex_;
  std::condition_variable room_;
  std::size_t turn_ = 0;                       // the part whose pieces are written next
  std::multimap<std::size_t, Piece> waiting_;  // by part
  std::size_t waiting_bytes_ = 0;
  std::vector<Texts> spare_;  // emptied, to be filled again
  bool is_writing_ = false;

  // These belong to the thread that is writing.
  Totals totals_;
  Clock::time_point next_progress_ = Clock::time_point::max();
  bool progress_shown_ = false;
};

// As text, on standard error.
void print_to_error(const Result& result);

// Tells why a command cannot use its schema, and gives the exit status. The forms that are for programs stay
// on standard output.
int reject_schema(const OutputOptions& options, const Result& result);

}  // namespace assay::cli
