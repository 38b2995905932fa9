/* A stream along x carries a solute into a filter, by upwind finite volumes on a Gmsh mesh. The
 * filter binds it in a narrow front, where the reaction takes many small steps. So the cost moves
 * with the front, and the cells change their ranks to follow it. */
#include <math.h>
#include <muntin.h>

typedef struct {
    double dt, rate, accuracy;
    mtn_field *solute, *bound; /* concentrations, from 0 to 1 */
    mtn_field *entered;        /* the mass that a cell has taken in through the boundary */
    mtn_field *work, *scratch;
} filter;

/* The volume that the stream, of speed 1, takes out through a face in unit time. */
static double outflow(const mtn_face *face) {
    return face->area * face->normal[0];
}

static void prepare(const mtn_cells *cells, void *user) {
    const filter *model = user;
    double *emptying = mtn_field_data(model->scratch), *work = mtn_field_data(model->work);
    for (int64_t c = cells->first; c < cells->end; c++) {
        MTN_FOR_FACES(cells, c, face)
            emptying[c] += fmax(outflow(face), 0) / cells->volumes[c];
        work[c] = 1;
    }
}

static void find_gains(const mtn_cells *cells, void *user) {
    const filter *model = user;
    const double *solute = mtn_field_data(model->solute);
    double *gain = mtn_field_data(model->scratch), *entered = mtn_field_data(model->entered);
    for (int64_t c = cells->first; c < cells->end; c++) {
        gain[c] = 0;
        MTN_FOR_FACES(cells, c, face) {
            const double beyond = face->neighbor < 0 ? 1 : solute[face->neighbor];
            const double lost =
                model->dt * outflow(face) * (outflow(face) > 0 ? solute[c] : beyond);
            gain[c] -= lost;
            entered[c] -= face->neighbor < 0 ? lost : 0;
        }
    }
}

/* Binding goes at rate * solute * (1 - bound), in steps that each bind at most `accuracy`. */
static void gain_and_react(const mtn_cells *cells, void *user) {
    const filter *model = user;
    const double *gain = mtn_field_data(model->scratch);
    double *solute = mtn_field_data(model->solute), *bound = mtn_field_data(model->bound);
    double *work = mtn_field_data(model->work);
    for (int64_t c = cells->first; c < cells->end; c++) {
        solute[c] += gain[c] / cells->volumes[c];
        work[c] = (double)(cells->start[c + 1] - cells->start[c]);
        for (double left = model->dt; left > 0; work[c]++) {
            const double speed = model->rate * solute[c] * (1 - bound[c]);
            const double h = speed * left > model->accuracy ? model->accuracy / speed : left;
            const double taken = fmin(h * speed, fmin(solute[c], 1 - bound[c]));
            solute[c] -= taken;
            bound[c] += taken;
            left -= h;
        }
    }
}

static void weigh(const mtn_cells *cells, void *user) {
    const filter *model = user;
    const double *solute = mtn_field_data(model->solute), *bound = mtn_field_data(model->bound);
    double *mass = mtn_field_data(model->scratch);
    for (int64_t c = cells->first; c < cells->end; c++)
        mass[c] = cells->volumes[c] * (solute[c] + bound[c]);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t steps = mtn_option_steps(ctx, 100);
    filter model = {.rate = mtn_option_real(ctx, "rate", 100, "of the binding"),
                    .accuracy = mtn_option_real(ctx, "accuracy", 5e-4, "of the binding")};
    if (model.rate < 0)
        mtn_option_refuse(ctx, "rate", "must not be negative");
    if (model.accuracy < 1e-8)
        mtn_option_refuse(ctx, "accuracy", "must be at least 1e-8");
    mtn_option_rebalance(ctx);

    mtn_mesh *mesh = mtn_mesh_read(ctx, mtn_argument(ctx, "MESH", "a Gmsh file"));
    mtn_mesh_add_faces(mesh, 1);
    mtn_layout *cells = mtn_mesh_elements(mesh, mtn_mesh_dimension(mesh));
    model.solute = mtn_field_create(cells, "solute", MTN_DOUBLE, 1);
    model.bound = mtn_field_create(cells, "bound", MTN_DOUBLE, 1);
    model.entered = mtn_field_create(cells, "entered", MTN_DOUBLE, 1);
    model.work = mtn_field_create(cells, "work", MTN_DOUBLE, 1);
    model.scratch = mtn_field_create(cells, "scratch", MTN_DOUBLE, 1);
    mtn_mesh_for_cells(mesh, prepare, &model, 0, NULL);
    model.dt = 0.9 / mtn_field_max(model.scratch); /* no cell loses more than it has */
    if (isinf(model.dt))
        mtn_fail(ctx, MTN_BAD_INPUT, "the stream runs along x, where the mesh has no extent");
    mtn_mesh_rebalance(mesh, model.work); /* the first partition */

    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_track(run, model.solute);
    mtn_run_track(run, model.bound);
    mtn_run_track(run, model.work);
    mtn_run_keep(run, model.entered);
    int64_t repartitions = 0;
    double most_moved = 0, regained = 1; /* the worst that any repartition did */
    while (mtn_run_step(run)) {
        mtn_mesh_for_cells(mesh, find_gains, &model, 1, &model.solute);
        mtn_mesh_for_cells(mesh, gain_and_react, &model, 0, NULL);
        const int64_t moved = mtn_mesh_rebalance(mesh, model.work);
        if (moved > 0) {
            repartitions++;
            most_moved = fmax(most_moved, (double)moved / (double)mtn_layout_total(cells));
            regained = fmax(regained, mtn_mesh_imbalance(mesh, mtn_field_data(model.work)));
        }
    }

    mtn_mesh_for_cells(mesh, weigh, &model, 0, NULL);
    mtn_report(ctx, "time", (double)mtn_run_current_step(run) * model.dt);
    mtn_report(ctx, "mass", mtn_field_sum(model.scratch));
    mtn_report(ctx, "mass_entered", mtn_field_sum(model.entered));
    mtn_report_int(ctx, "repartitions", repartitions);
    mtn_report(ctx, "most_moved", most_moved);
    mtn_report(ctx, "imbalance_regained", regained);
    mtn_mesh_report_partition(mesh, mtn_field_data(model.work));
    return mtn_finish(ctx);
}
