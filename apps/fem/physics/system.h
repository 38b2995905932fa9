/* A model's linear system, and its assembly. */
#ifndef FEM_PHYSICS_SYSTEM_H
#define FEM_PHYSICS_SYSTEM_H

#include "case/model.h"

/* Up to this contrast, results are off by at most this many times the solver's residual. */
#define FEM_MILD_CONTRAST 1e3

/* The system A d = r for a correction d to the solution, which is 0 where that is held. */
typedef struct {
    mtn_matrix *matrix;
    mtn_field *load, *correction;
    mtn_solver *solver;
    double capacity, tolerance;
    double time;           /* of the stage that is being solved, for messages */
    double contrast;       /* the stiffest element over the softest cell */
    bool well_conditioned; /* it has been found to be */
} fem_system;

/* Makes the vectors, which last through every assembly. These calls are all collective. */
fem_system fem_system_create(const fem_model *model);

/* A is the steady matrix plus `capacity` times that of the rate of change, and r the steady
 * residual. Refuses collapsed cells, and values out of range. */
void fem_assemble(const fem_model *model, double capacity, fem_system *system);
void fem_system_destroy(const fem_system *system);

/* Starts the free unknowns at a level that the case holds, so that no offset reaches the solver. */
void fem_guess_level(const fem_model *model);

/* Writes the steady A u = b, with the held values eliminated. */
void fem_export_system(const fem_model *model, const char *matrix_path, const char *load_path);

/* The cells' part of the steady matrix, or else the matrix of the rate of change. */
mtn_matrix *fem_cell_matrix(const fem_model *model, bool steady);

/* The stiffness and the mass of the motions that the supports allow, for mtn_eigen_solve. The first
 * is constrained, which tells that solver what is held. */
mtn_matrix *fem_held_stiffness(const fem_model *model);
mtn_matrix *fem_held_mass(const fem_model *model);

/* These add to a field the cells' part of b, and the diagonal of A. */
void fem_add_sources(const fem_model *model, mtn_field *load);
void fem_add_diagonal(const fem_model *model, double capacity, mtn_field *diagonal);

#endif
