/* Times PetscSFBcast, with one array as both roots and leaves: -budget SECONDS -sf_type TYPE. */
#include "halo.h"
#include <petscsf.h>

#define MUST(call) PetscCallAbort(PETSC_COMM_WORLD, call)

typedef struct {
    PetscSF forest;
    double *values;
} update;

static void update_ghosts(void *user) {
    const update *work = user;
    MUST(PetscSFBcastBegin(work->forest, MPI_DOUBLE, work->values, work->values, MPI_REPLACE));
    MUST(PetscSFBcastEnd(work->forest, MPI_DOUBLE, work->values, work->values, MPI_REPLACE));
}

static PetscSF star_forest(const halo_pattern *halo) {
    PetscInt *leaves;
    PetscSFNode *roots;
    MUST(PetscMalloc1(halo->ghosts, &leaves));
    MUST(PetscMalloc1(halo->ghosts, &roots));
    for (int64_t i = 0; i < halo->ghosts; i++) {
        leaves[i] = (PetscInt)halo->slots[i];
        roots[i] = (PetscSFNode){.rank = halo->other, .index = (PetscInt)halo->owner_slots[i]};
    }
    PetscSF forest;
    MUST(PetscSFCreate(PETSC_COMM_WORLD, &forest));
    MUST(PetscSFSetFromOptions(forest));
    MUST(PetscSFSetGraph(forest, (PetscInt)halo->length, (PetscInt)halo->ghosts, leaves,
                         PETSC_OWN_POINTER, roots, PETSC_OWN_POINTER));
    MUST(PetscSFSetUp(forest));
    return forest;
}

int main(int argc, char **argv) {
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscReal budget = 0.2;
    MUST(PetscOptionsGetReal(NULL, NULL, "-budget", &budget, NULL));
    for (int row = 0; row < HALO_ROWS; row++) {
        halo_pattern halo = halo_create(&halo_rows[row]);
        update work = {star_forest(&halo), halo.values};
        halo_measure(&halo, update_ghosts, &work, budget);
        MUST(PetscSFDestroy(&work.forest));
        halo_destroy(&halo);
    }
    return PetscFinalize();
}
