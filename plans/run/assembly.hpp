// Puts the pieces that morsels leave together, into whole columns.
#pragma once

#include <cstddef>
#include <vector>

#include <serrate/plans/planning.hpp>
#include <serrate/plans/run/morsel.hpp>

namespace serrate::detail::plans {

/// Pieces wait until those before them have come. A column's length is not known before the last,
/// so its memory is taken on an estimate, of which the part that is never written costs nothing.
class Assembly {
 public:
  explicit Assembly(const Program& program);

  void add(Piece piece);

  [[nodiscard]] std::size_t waiting_bytes() const { return waiting_bytes_; }

  /// Copies the pieces whose turn it is. False if the run should begin again without spare outputs.
  [[nodiscard]] bool flush();

  /// Once all pieces have been flushed.
  Results take_results();

 private:
  struct Copy {
    Items to;
    Items from;
    Index shift;
  };

  [[nodiscard]] bool are_spares_costly(const std::vector<Piece>& pieces, double share_done) const;
  void make_room(std::size_t output, const std::vector<Piece>& pieces, double share_done);
  void note_copies(const Piece& piece, std::vector<Copy>& copies);
  void run_copies(const std::vector<Copy>& copies) const;
  [[nodiscard]] Item item_of(std::size_t output) const;

  const Program& program_;
  const Plan& plan_;
  const Place& place_;
  std::vector<Piece> waiting_;
  std::size_t waiting_bytes_ = 0;
  Index rows_done_ = 0;
  Results results_;
  std::vector<Index> capacities_;
};

}  // namespace serrate::detail::plans
