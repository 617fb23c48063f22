#pragma once

#include "solvers/monitors/monitor.hpp"

// What a job's gradient needs, as far as that is known before a step is taken.

namespace undula {

bool varies_waveforms(const Scenario& scenario);
bool varies_a_material_model(const Scenario& scenario);
bool has_device_chain(const Context& context);

/// Whether any key goes by way of the derivatives by the coefficients, which are on the host.
bool needs_coefficient_slopes(const Context& context);

/// Whether the host need only read the medium where the adjoint is driven. A file could change meanwhile.
bool reads_few_coefficients(const Context& context);

bool needs_forward_fields(const Scenario& scenario, const Physics& physics);

/// Of a history that has a sample every `stride` steps.
Index rows_for(const Physics& physics, Index last_step, Index stride);

/// Those of a rank's own points that any key can change.
Box points_of_keys(const Scenario& scenario, const Box& owned);

/// What the histories of a job's shots take on a rank.
struct HistoryNeed {
  Index stride = 1;
  double bytes_of_a_shot = 0;
  double bytes_of_products = 0;  ///< They are shared by the shots that are stepped abreast.
};

HistoryNeed history_need(const Scenario& scenario, const Physics& physics, const Box& owned);

/// Whether a shot is stepped once before its fields are kept, just to see when it ends.
bool first_finds_its_length(const Scenario& scenario, const Physics& physics);

}  // namespace undula
