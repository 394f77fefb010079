#include <serrate/plans/run/run.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>

#include <serrate/plans/run/first_morsel.hpp>

namespace serrate::detail::plans {
namespace {

/// A run that is over so soon wakes no thread.
constexpr std::chrono::microseconds time_alone{100};

/// The caller can be interrupted this often.
constexpr std::chrono::milliseconds time_together{50};

/// A worker claims so many morsels in a row, so that it reads its inputs as streams.
constexpr Index claimed_morsels = 8;

/// One light morsel says little of the next.
constexpr double most_growth = 4;

constexpr std::size_t unlimited = SIZE_MAX;

/// Whether a step is only read to pick lists. Then a morsel shifts the few positions that it picks,
/// and not all of its offsets.
std::vector<bool> find_only_picked(const Plan& plan) {
  std::vector<bool> is_only_picked(plan.steps.size(), true);
  for (const Step& step : plan.steps) {
    for (std::size_t place = 0; place < step.inputs.size(); ++place) {
      const bool picks = (step.action.op == Op::picked_offsets && place == 0) ||
                         (step.action.op == Op::picked_items && place == 1);
      if (!picks) is_only_picked[step.inputs[place]] = false;
    }
  }
  for (const Output& output : plan.outputs) is_only_picked[output.step] = false;
  return is_only_picked;
}

Program prepare(const Plan& plan, const Place& place) {
  return {plan, place, place.is_device() ? stages_by_chains(plan) : stages_by_steps(plan),
          whole_stretches(*place.workers.front().engine, plan), find_only_picked(plan)};
}

}  // namespace

Run::Run(const Plan& plan, const Place& place)
    : place_(place),
      program_(prepare(plan, place)),
      assembly_(program_),
      unclaimed_{{0, plan.rows}} {
  hands_.reserve(place.workers.size());
  hands_.push_back({Morsel(program_, place.workers.front()), first_rows_of(program_)});
}

Progress Run::advance() {
  waiting_bytes_ = assembly_.waiting_bytes();
  if (std::exchange(has_begun_, true) && place_.workers.size() > 1) {
    while (hands_.size() < place_.workers.size()) {
      hands_.push_back({Morsel(program_, place_.workers[hands_.size()]), hands_.front().rows});
    }
    const auto job = [&, deadline = Clock::now() + time_together](Index worker) {
      work(hands_[worker], deadline);
    };
    place_.threads->run("serrate::plans/morsels", static_cast<int>(hands_.size()), job_of(job));
  } else {
    work(hands_.front(), Clock::now() + (place_.workers.size() > 1 ? time_alone : time_together));
  }
  if (failure_) std::rethrow_exception(failure_);
  for (Piece& piece : pieces_) assembly_.add(std::move(piece));
  pieces_.clear();
  run_large_rows();

  const bool is_done = unclaimed_.empty();
  const bool must_flush =
      is_done || assembly_.waiting_bytes() / place_.workers.size() >= place_.limits.waiting_bytes;
  if (must_flush && !assembly_.flush()) return Progress::spares_too_costly;
  if (!is_done) return Progress::under_way;
  finish(*place_.workers.front().engine);
  return Progress::done;
}

std::vector<Raised> Run::raised() const {
  std::vector<Raised> all;
  for (int number = 0; number < program_.plan.size(); ++number) {
    int exceptions = for_large_rows_ ? for_large_rows_->raised()[number] : 0;
    for (const Hand& hand : hands_) exceptions |= hand.morsel.raised()[number];
    const Step& step = program_.plan[number];
    if (exceptions != 0)
      all.push_back({step.action.function->name, exceptions, step.is_speculative});
  }
  return all;
}

void Run::work(Hand& hand, Clock::time_point deadline) {
  try {
    do {
      const std::optional<Range> rows = claim(hand.rows);
      if (!rows) return;
      const Range left = work_on(hand, *rows, deadline);
      if (left.begin < left.end) {
        const std::lock_guard lock(mutex_);
        unclaimed_.emplace(left.begin, left.end);
      }
    } while (!must_pause(deadline));
  } catch (...) {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    has_failed_ = true;
  }
}

/// Returns the rows that it leaves to others.
Range Run::work_on(Hand& hand, Range rows, Clock::time_point deadline) {
  std::vector<Piece> pieces;
  for (Index morsels = 0; morsels < claimed_morsels; ++morsels) {
    const Range own{rows.begin, rows.begin + std::min(hand.rows, rows.end - rows.begin)};
    if (std::optional<Piece> piece = try_morsel(hand, own)) {
      waiting_bytes_ += piece->bytes;
      pieces.push_back(std::move(*piece));
    } else if (own.end - own.begin > 1) {
      continue;
    } else {
      const std::lock_guard lock(mutex_);
      large_rows_.push_back(own.begin);
      waiting_bytes_ += place_.limits.most_bytes;
    }
    rows.begin = own.end;
    if (rows.begin == rows.end || must_pause(deadline)) break;
  }
  const std::lock_guard lock(mutex_);
  std::ranges::move(pieces, std::back_inserter(pieces_));
  return rows;
}

/// Nothing if the rows are too large. Either way the hand learns how many to try next.
std::optional<Piece> Run::try_morsel(Hand& hand, Range rows) const {
  const Limits& limits = place_.limits;
  const Index count = rows.end - rows.begin;
  const auto resize = [&](std::size_t bytes, double most) {
    const double fitting = static_cast<double>(count) * static_cast<double>(limits.aimed_bytes) /
                           static_cast<double>(bytes + 1);
    hand.rows = clamp(static_cast<Index>(std::min(fitting, most)), 1, limits.most_rows);
  };
  const bool must_fit = count > 1 || (count == 1 && place_.for_large_rows);
  try {
    Piece piece = hand.morsel.run(rows, must_fit ? limits.most_bytes : unlimited);
    resize(piece.peak_bytes, most_growth * static_cast<double>(hand.rows));
    return piece;
  } catch (const TooLarge& need) {
    resize(need.bytes, static_cast<double>(count) / 2);
  } catch (const std::bad_alloc&) {
    if (count <= 1 || !place_.is_device()) throw;
    hand.rows = count / 2;
  }
  return std::nullopt;
}

void Run::run_large_rows() {
  if (large_rows_.empty() || !place_.for_large_rows) return;
  if (!for_large_rows_) for_large_rows_.emplace(program_, *place_.for_large_rows);
  for (const Index row : std::exchange(large_rows_, {}))
    assembly_.add(for_large_rows_->run({row, row + 1}, unlimited));
}

/// The first rows that are left, and few enough that the other workers get some too.
std::optional<Range> Run::claim(Index morsel_rows) {
  const std::lock_guard lock(mutex_);
  if (unclaimed_.empty()) return std::nullopt;
  auto first = unclaimed_.extract(unclaimed_.begin());
  const Index begin = first.key();
  const Index fair_morsels = (program_.plan.rows - begin) / morsel_rows / (2 * std::ssize(hands_));
  const Index end = begin + std::min(first.mapped() - begin,
                                     morsel_rows * clamp(fair_morsels, 1, claimed_morsels));
  if (end < first.mapped()) {
    first.key() = end;
    unclaimed_.insert(std::move(first));
  }
  return Range{begin, end};
}

bool Run::must_pause(Clock::time_point deadline) const {
  return has_failed_ || waiting_bytes_ / place_.workers.size() >= place_.limits.waiting_bytes ||
         Clock::now() >= deadline;
}

}  // namespace serrate::detail::plans
