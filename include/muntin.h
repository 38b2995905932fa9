/* Muntin: domain decomposition on MPI ranks and OpenMP threads, with the same bits on any layout.
 *
 * A call is named mtn_THING_ACTION and takes its thing first; mtn_CONTAINER_THING makes a thing on
 * a container, and mtn_option_NAME declares options. These rules hold in every header:
 *  - A collective call is made by every rank of the context, in the same order. Other calls are
 *    local. All calls come from the main thread unless their contract says otherwise.
 *  - The context owns every handle and frees it in mtn_finish; a destroy call frees it sooner,
 *    and is collective if the call that made the handle was. Descriptors, strings and arrays that
 * are passed in are copied unless the contract says not.
 *  - The first error is latched in the context. Later calls return at once and accept NULL handles:
 *    handles come back NULL, counts 0 and reals NaN, and no kernel runs.
 *  - A descriptor is filled by its macro, and a member left at zero takes its default.
 *  - Later releases may add members at the end of a descriptor, and of a struct that Muntin makes
 *    and hands to a kernel by pointer. They may add values at the end of an enum.
 *
 * <muntin/interop.h> adds the calls that take or return MPI's own types. */
#ifndef MUNTIN_H
#define MUNTIN_H

#include <muntin/adaptive.h>
#include <muntin/algebra.h>
#include <muntin/assembly.h>
#include <muntin/cells.h>
#include <muntin/collectives.h>
#include <muntin/context.h>
#include <muntin/dense.h>
#include <muntin/eigen.h>
#include <muntin/element.h>
#include <muntin/exchange.h>
#include <muntin/farm.h>
#include <muntin/fft.h>
#include <muntin/field.h>
#include <muntin/files.h>
#include <muntin/grid.h>
#include <muntin/integrator.h>
#include <muntin/loop.h>
#include <muntin/lu.h>
#include <muntin/mesh.h>
#include <muntin/newton.h>
#include <muntin/operator.h>
#include <muntin/options.h>
#include <muntin/pairs.h>
#include <muntin/particles.h>
#include <muntin/partition.h>
#include <muntin/pic.h>
#include <muntin/probes.h>
#include <muntin/random.h>
#include <muntin/raster.h>
#include <muntin/recovery.h>
#include <muntin/reference.h>
#include <muntin/report.h>
#include <muntin/roster.h>
#include <muntin/run.h>
#include <muntin/sparse.h>
#include <muntin/stream.h>
#include <muntin/tally.h>
#include <muntin/team.h>
#include <muntin/transfer.h>
#include <muntin/tree.h>
#include <muntin/yaml.h>

#endif
