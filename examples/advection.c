/* A stream along x carries a solute into a filter, by upwind finite volumes on a Gmsh mesh. The
 * filter binds it in a narrow front, where the reaction takes many small steps. So the cost moves
 * with the front, and the cells change their ranks to follow it. */
#include <math.h>
#include <muntin.h>

typedef struct {
    double dt, rate, accuracy;
} filter;

/* The volume that the stream, of speed 1, takes out through a face in unit time. */
static double outflow(const mtn_face *face) {
    return face->area * face->normal[0];
}

/* The part of its volume that a cell loses in unit time. */
static void find_emptying(const mtn_cells *cells, void *user) {
    (void)user;
    double *emptying = cells->terms[0];
    for (int64_t c = cells->first; c < cells->end; c++) {
        emptying[c] = 0;
        MTN_FOR_FACES(cells, c, face)
            emptying[c] += fmax(outflow(face), 0) / cells->volumes[c];
    }
}

/* Binding goes at rate * solute * (1 - bound), in steps that each bind at most `accuracy`. Returns
 * how many it took. */
static double react(const filter *model, double *solute, double *bound) {
    double steps = 0;
    for (double left = model->dt; left > 0; steps++) {
        const double speed = model->rate * *solute * (1 - *bound);
        const double h = speed * left > model->accuracy ? model->accuracy / speed : left;
        const double taken = fmin(h * speed, fmin(*solute, 1 - *bound));
        *solute -= taken;
        *bound += taken;
        left -= h;
    }
    return steps;
}

static void flow_and_react(const mtn_cells *cells, void *user) {
    const filter *model = user;
    const double *solute = cells->in[0], *bound = cells->in[1], *entered = cells->in[2];
    double *next_solute = cells->out[0], *next_bound = cells->out[1];
    double *next_entered = cells->out[2], *work = cells->out[3];
    for (int64_t c = cells->first; c < cells->end; c++) {
        double gain = 0;
        next_entered[c] = entered[c];
        MTN_FOR_FACES(cells, c, face) {
            const double beyond = face->neighbor < 0 ? 1 : solute[face->neighbor];
            const double lost =
                model->dt * outflow(face) * (outflow(face) > 0 ? solute[c] : beyond);
            gain -= lost;
            next_entered[c] -= face->neighbor < 0 ? lost : 0;
        }
        next_solute[c] = solute[c] + gain / cells->volumes[c];
        next_bound[c] = bound[c];
        const double faces = (double)(cells->start[c + 1] - cells->start[c]);
        work[c] = faces + react(model, &next_solute[c], &next_bound[c]);
    }
}

static void weigh(const mtn_cells *cells, void *user) {
    (void)user;
    const double *solute = cells->in[0], *bound = cells->in[1];
    for (int64_t c = cells->first; c < cells->end; c++)
        cells->terms[0][c] = cells->volumes[c] * (solute[c] + bound[c]);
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
    /* Two concentrations, from 0 to 1, and the mass that a cell has taken in from outside. */
    mtn_field *solute = mtn_field_create(cells, "solute", MTN_DOUBLE, 1);
    mtn_field *bound = mtn_field_create(cells, "bound", MTN_DOUBLE, 1);
    mtn_field *entered = mtn_field_create(cells, "entered", MTN_DOUBLE, 1);
    mtn_field *work = mtn_field_create(cells, "work", MTN_DOUBLE, 1);

    mtn_loop *emptying = mtn_mesh_cell_loop(mesh, find_emptying, NULL);
    const int fastest = mtn_loop_reduces(emptying, MTN_MAX);
    mtn_loop_iterate(emptying, 1);
    model.dt = 0.9 / mtn_loop_result(emptying, fastest); /* no cell loses more than it has */
    if (isinf(model.dt))
        mtn_fail(ctx, MTN_BAD_INPUT, "the stream runs along x, where the mesh has no extent");
    mtn_field_fill(work, 1);
    mtn_mesh_rebalance(mesh, work); /* the first partition */

    mtn_loop *step = mtn_mesh_cell_loop(mesh, flow_and_react, &model);
    mtn_loop_updates(step, solute); /* the only field that is read at neighbours */
    mtn_loop_updates_pointwise(step, bound);
    mtn_loop_updates_pointwise(step, entered);
    mtn_loop_writes(step, work);

    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_equal_steps(run, model.dt);
    mtn_run_track(run, solute);
    mtn_run_track(run, bound);
    mtn_run_track(run, work);
    mtn_run_keep(run, entered);
    int64_t repartitions = 0;
    double most_moved = 0, regained = 1; /* the worst that any repartition did */
    while (mtn_run_step(run)) {
        mtn_loop_iterate(step, 1);
        const int64_t moved = mtn_mesh_rebalance(mesh, work);
        if (moved > 0) {
            repartitions++;
            most_moved = fmax(most_moved, (double)moved / (double)mtn_layout_total(cells));
            regained = fmax(regained, mtn_mesh_imbalance(mesh, mtn_field_view(work)));
        }
    }

    mtn_loop *weighing = mtn_mesh_cell_loop(mesh, weigh, NULL);
    mtn_loop_reads_pointwise(weighing, solute);
    mtn_loop_reads_pointwise(weighing, bound);
    const int mass = mtn_loop_reduces(weighing, MTN_SUM);
    mtn_loop_iterate(weighing, 1);
    mtn_report(ctx, "time", mtn_run_time(run));
    mtn_report(ctx, "mass", mtn_loop_result(weighing, mass));
    mtn_report(ctx, "mass_entered", mtn_field_sum(entered));
    mtn_report_int(ctx, "repartitions", repartitions);
    mtn_report(ctx, "most_moved", most_moved);
    mtn_report(ctx, "imbalance_regained", regained);
    mtn_mesh_report_partition(mesh, mtn_field_view(work));
    return mtn_finish(ctx);
}
