// Dates, times and durations: RFC 3339, and ajv-formats' reading of it.

#include "format/formats.h"
#include "regex/tree.h"
#include "support/platform.h"
#include "support/text.h"

namespace assay::format {
namespace {

constexpr std::size_t date_length = 10;
constexpr std::size_t clock_length = 8;
constexpr int minutes_in_a_day = 24 * 60;

// Above every field's range, so that a range check is also the check for digits.
constexpr int not_digits = 1'000'000;

int two_digits(std::string_view text, std::size_t at) {
  const unsigned tens = text[at] - '0';
  const unsigned units = text[at + 1] - '0';
  return tens <= 9 && units <= 9 ? static_cast<int>(tens * 10 + units) : not_digits;
}

int days_in_month(int year, int month) {
  static constexpr int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)) return 29;
  return days[month - 1];
}

struct Clock {
  int hour = not_digits;
  int minute = not_digits;
  int second = not_digits;

  bool is_ordinary() const { return hour <= 23 && minute <= 59 && second <= 59; }
};

// Reads "hh:mm:ss" at the start of the text.
Clock read_clock(std::string_view text) {
  if (text.size() < clock_length || text[2] != ':' || text[5] != ':') return {};
  return {two_digits(text, 0), two_digits(text, 3), two_digits(text, 6)};
}

// What follows the seconds and their fraction; empty if the fraction has no digits.
std::string_view zone_of(std::string_view time) {
  if (time.size() < clock_length) return {};
  time.remove_prefix(clock_length);
  if (take(time, '.') && take_all(time, digits).empty()) return {};
  return time;
}

struct Offset {
  int sign = 1;
  int hours = not_digits;
  int minutes = 0;

  bool is_valid() const { return hours <= 23 && minutes <= 59; }
};

// Reads "Z", "+hh:mm", and the two short forms that only ajv accepts: "+hh" and "+hhmm".
Offset read_offset(std::string_view zone) {
  if (zone.size() == 1 && to_lower(zone[0]) == 'z') return {1, 0, 0};
  if (!zone.starts_with('+') && !zone.starts_with('-')) return {};
  const int sign = zone[0] == '+' ? 1 : -1;
  if (zone.size() == 6 && zone[3] == ':') return {sign, two_digits(zone, 1), two_digits(zone, 4)};
  if (zone.size() == 5) return {sign, two_digits(zone, 1), two_digits(zone, 3)};
  if (zone.size() == 3) return {sign, two_digits(zone, 1), 0};
  return {};
}

// Takes one or more amounts whose units are neighbours in `units`, as "1Y2M" from "ymd".
bool take_amounts(std::string_view& text, std::string_view units) {
  bool first = true;
  while (!take_all(text, digits).empty()) {
    const std::size_t unit = text.empty() ? units.npos : units.find(to_lower(text[0]));
    if (unit == units.npos || (unit != 0 && !first)) return false;
    units.remove_prefix(unit + 1);
    text.remove_prefix(1);
    first = false;
  }
  return !first;
}

}  // namespace

bool is_date(std::string_view text) {
  if (text.size() != date_length || text[4] != '-' || text[7] != '-') return false;
  const int year = two_digits(text, 0) * 100 + two_digits(text, 2);
  const int month = two_digits(text, 5);
  const int day = two_digits(text, 8);
  return year <= 9999 && month >= 1 && month <= 12 && day >= 1 && day <= days_in_month(year, month);
}

bool is_time(std::string_view text) {
  const Clock clock = read_clock(text);
  const std::string_view zone = zone_of(text);
  const Offset offset = read_offset(zone);
  if (!offset.is_valid() || (zone.size() != 1 && zone.size() != 6)) return false;
  if (clock.is_ordinary()) return true;
  // A leap second ends a day in UTC.
  if (clock.hour > 23 || clock.minute > 59 || clock.second != 60) return false;
  const int utc = clock.hour * 60 + clock.minute - offset.sign * (offset.hours * 60 + offset.minutes);
  return (utc + 1) % minutes_in_a_day == 0;
}

bool is_date_time(std::string_view text) {
  return text.size() > date_length && to_lower(text[date_length]) == 't' &&
         is_date(text.substr(0, date_length)) && is_time(text.substr(date_length + 1));
}

// Appendix A. Like all ABNF, it ignores the case of letters.
bool is_duration(std::string_view text) {
  if (!take_ignoring_case(text, "p")) return false;
  if (std::string_view weeks = text; take_amounts(weeks, "w")) return weeks.empty();
  if (!take_ignoring_case(text, "t")) {
    if (!take_amounts(text, "ymd")) return false;
    if (!take_ignoring_case(text, "t")) return text.empty();
  }
  return take_amounts(text, "hms") && text.empty();
}

// "hh:mm:ss". With no offset to go by, any minute may end in a leap second.
bool is_draft3_time(std::string_view text) {
  const Clock clock = read_clock(text);
  return text.size() == clock_length && clock.hour <= 23 && clock.minute <= 59 && clock.second <= 60;
}

bool is_ajv_time(std::string_view text) {
  Clock clock = read_clock(text);
  const Offset offset = read_offset(zone_of(text));
  if (!offset.is_valid()) return false;
  if (clock.second == 59 || clock.second == 60) {
    // ajv reads the seconds as a double, so enough nines make the next second.
    clock.second = static_cast<int>(nearest_double(text.substr(6)));
  }
  if (clock.is_ordinary()) return true;
  // Its test for a leap second lets through any hour and minute that the offset brings to 23:59.
  const int minute = clock.minute - offset.sign * offset.minutes;
  const int hour = clock.hour - offset.sign * offset.hours - (minute < 0 ? 1 : 0);
  return (hour == 23 || hour == -1) && (minute == 59 || minute == -1) && clock.second <= 60;
}

bool is_ajv_date_time(std::string_view text) {
  if (text.size() <= date_length || !is_date(text.substr(0, date_length))) return false;
  text.remove_prefix(date_length);
  return (take_ignoring_case(text, "t") || regex::contains(regex::white_space, take_code_point(text))) &&
         is_ajv_time(text);
}

}  // namespace assay::format
