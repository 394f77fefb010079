#include <serrate/plans/run/assembly.hpp>

#include <algorithm>
#include <iterator>
#include <utility>

#include <serrate/kernels/primitives/host/chunks.hpp>

namespace serrate::detail::plans {
namespace {

/// A column gets so much more room than its first rows suggest.
constexpr double margin = 1.25;

/// Up to this share of the rows, it pays to begin again without spare outputs.
constexpr double restarted_share = 0.25;

/// Fewer bytes are copied sooner than a thread wakes.
constexpr std::size_t thread_bytes = std::size_t{256} << 10;

/// Such a step's buffer may be, or hold, much more than its values.
bool shares_values(Op op) {
  return op == Op::relabel || op == Op::member || op == Op::joined_offsets;
}

}  // namespace

Assembly::Assembly(const Program& program)
    : program_(program),
      plan_(program.plan),
      place_(program.place),
      capacities_(plan_.outputs.size(), -1) {
  for (const Output& output : plan_.outputs) {
    results_.values.push_back(output.need == Need::run ? std::optional<Buffer>() : Buffer{});
  }
  results_.lengths.resize(plan_.steps.size());
}

void Assembly::add(Piece piece) {
  waiting_bytes_ += piece.bytes;
  waiting_.push_back(std::move(piece));
}

bool Assembly::flush() {
  std::ranges::sort(waiting_, {}, [](const Piece& piece) { return piece.rows.begin; });
  std::vector<Piece> pieces;
  for (Piece& piece : waiting_) {
    if (piece.rows.begin != rows_done_) break;
    rows_done_ = piece.rows.end;
    waiting_bytes_ -= piece.bytes;
    pieces.push_back(std::move(piece));
  }
  waiting_.erase(waiting_.begin(), waiting_.begin() + std::ssize(pieces));
  if (pieces.empty()) return true;

  const double share_done = rows_done_ == plan_.rows
                                ? 1
                                : static_cast<double>(rows_done_) / static_cast<double>(plan_.rows);
  if (are_spares_costly(pieces, share_done)) {
    if (share_done < restarted_share) return false;
    for (std::size_t output = 0; output < plan_.outputs.size(); ++output) {
      if (plan_.outputs[output].need == Need::spare) results_.values[output].reset();
    }
  }
  for (std::size_t output = 0; output < plan_.outputs.size(); ++output) {
    if (results_.values[output]) make_room(output, pieces, share_done);
  }
  std::vector<Copy> copies;
  for (const Piece& piece : pieces) note_copies(piece, copies);
  run_copies(copies);
  return true;
}

Results Assembly::take_results() {
  for (const Stretch& stretch : program_.whole) results_.origins.push_back(stretch.origin);
  return std::move(results_);
}

bool Assembly::are_spares_costly(const std::vector<Piece>& pieces, double share_done) const {
  double bytes = 0;
  for (std::size_t output = 0; output < plan_.outputs.size(); ++output) {
    const std::optional<Buffer>& values = results_.values[output];
    if (plan_.outputs[output].need != Need::spare || !values) continue;
    Index size = values->size;
    for (const Piece& piece : pieces) size += piece.values[output].size;
    bytes += static_cast<double>(size * item_of(output).bytes());
  }
  const double room =
      static_cast<double>(place_.limits.spare_bytes) * static_cast<double>(place_.workers.size());
  return bytes / share_done > room;
}

void Assembly::make_room(std::size_t output, const std::vector<Piece>& pieces, double share_done) {
  Buffer& values = *results_.values[output];
  const Step& step = plan_[plan_.outputs[output].step];
  const Buffer& first = pieces.front().values[output];
  if (pieces.front().can_be_result && !shares_values(step.action.op) && first.owner) {
    values = {first.owner, first.data, 0};
    return;
  }

  const Index edge = step.action.form == Form::offsets ? 1 : 0;
  Index rows = results_.lengths[step.domain];
  for (const Piece& piece : pieces) rows += piece.sizes[step.domain];
  if (rows + edge <= capacities_[output]) return;
  if (share_done < 1) {
    const Index known = program_.whole[step.domain].size;
    rows = known >= rows && known > 0
               ? known
               : static_cast<Index>(static_cast<double>(rows) / share_done * margin);
  }
  capacities_[output] = rows + edge;
  const Item item = item_of(output);
  Buffer larger = place_.allocate_result(capacities_[output] * item.bytes());
  larger.size = values.size;
  if (values.size > 0)
    run_copies({{{larger.data, larger.size, item}, {values.data, values.size, item}, 0}});
  values = std::move(larger);
}

/// The first offset of a piece is the last of the one before it.
void Assembly::note_copies(const Piece& piece, std::vector<Copy>& copies) {
  for (std::size_t output = 0; output < plan_.outputs.size(); ++output) {
    if (!results_.values[output]) continue;
    Buffer& values = *results_.values[output];
    const int step = plan_.outputs[output].step;
    const Item item = item_of(output);
    Items from{piece.values[output].data, piece.values[output].size, item};
    if (plan_[step].action.form == Form::offsets && values.size > 0)
      from = from.part(1, from.size - 1);
    const Items to = Items{values.data, 0, item}.part(values.size, from.size);
    const int target = plan_.target_of(step);
    if (to.data != from.data)
      copies.push_back({to, from, target == no_step ? 0 : results_.lengths[target]});
    values.size += from.size;
  }
  for (int step = 0; step < plan_.size(); ++step) results_.lengths[step] += piece.sizes[step];
}

void Assembly::run_copies(const std::vector<Copy>& copies) const {
  std::size_t bytes = 0;
  for (const Copy& copy : copies) bytes += copy.from.size * copy.from.item.bytes();
  // Each worker takes neighbours, so that few of them meet on a fresh page.
  const auto workers =
      static_cast<Index>(std::clamp<std::size_t>(bytes / thread_bytes, 1, place_.workers.size()));
  const auto run = [&](Index worker) {
    const Range own = chunk_of(std::ssize(copies), workers, worker);
    for (Index k = own.begin; k < own.end; ++k) {
      copy_shifted(*place_.workers[worker].engine, copies[k].to, copies[k].from, copies[k].shift);
    }
  };
  workers == 1 ? run(0)
               : place_.threads->run("serrate::plans/copy", static_cast<int>(workers), job_of(run));
}

Item Assembly::item_of(std::size_t output) const {
  return plans::item_of(plan_[plan_.outputs[output].step]);
}

}  // namespace serrate::detail::plans
