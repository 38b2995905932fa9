# Generated from the public headers by scripts/bindings.
# flake8: noqa
"""The public headers as cffi reads them, and what it does not keep."""

C = """
typedef struct mtn_context mtn_context;
typedef struct mtn_plan mtn_plan;
typedef struct mtn_layout mtn_layout;
typedef struct mtn_field mtn_field;
typedef struct mtn_matrix mtn_matrix;
typedef struct mtn_grid mtn_grid;
typedef struct mtn_mesh mtn_mesh;
typedef struct mtn_particles mtn_particles;
typedef enum 
{
  MTN_DOUBLE,
  MTN_FLOAT,
  MTN_INT32,
  MTN_INT64,
  MTN_BYTE
} mtn_type;
typedef enum 
{
  MTN_SUM,
  MTN_MIN,
  MTN_MAX
} mtn_op;
typedef struct 
{
  int64_t first[3];
  int64_t size[3];
  ptrdiff_t slot;
  ptrdiff_t stride[3];
  const double * const *in;
  double * const *out;
  double * const *terms;
  int64_t step;
  int64_t cells[3];
  double lower[3];
  double spacing[3];
  int side;
  int thread;
  ptrdiff_t array_slot;
  int64_t array_size[3];
  int level;
  int axis;
} mtn_box;
ptrdiff_t mtn_box_extents(const mtn_box *box, int64_t first[3], int64_t size[3]);
typedef void mtn_box_kernel(const mtn_box *box, void *user);
typedef enum 
{
  MTN_DEFAULT_BOUNDARY,
  MTN_FIXED,
  MTN_PERIODIC,
  MTN_EVEN,
  MTN_ODD,
  MTN_CALLBACK,
  MTN_SLIP
} mtn_boundary_kind;
typedef struct 
{
  mtn_boundary_kind kind;
  double value;
  mtn_box_kernel *kernel;
  void *user;
} mtn_boundary;
typedef struct 
{
  size_t struct_size;
  int64_t size[3];
  double lower[3];
  double upper[3];
  int halo;
  bool diagonals;
  mtn_boundary_kind boundary;
  const mtn_boundary *sides;
  int process_grid[3];
} mtn_grid_desc;
mtn_grid *mtn_grid_create(mtn_context *ctx, const mtn_grid_desc *desc);
void mtn_grid_destroy(mtn_grid *grid);
typedef enum 
{
  MTN_CENTERS = 0,
  MTN_X_FACES = 1,
  MTN_Y_FACES = 2,
  MTN_Z_FACES = 4,
  MTN_CORNERS = 7
} mtn_location;
typedef struct 
{
  size_t struct_size;
  const char *name;
  mtn_type type;
  int components;
  mtn_location location;
  mtn_boundary_kind boundary;
  const mtn_boundary *sides;
  const mtn_boundary *component_sides;
} mtn_grid_field_desc;
mtn_field *mtn_grid_field(mtn_grid *grid, const char *name);
mtn_field *mtn_grid_field_at(mtn_grid *grid, const char *name, mtn_location location, const mtn_boundary *sides);
mtn_field *mtn_grid_field_create(mtn_grid *grid, const mtn_grid_field_desc *desc);
void mtn_grid_fill(mtn_grid *grid, mtn_field *field, double (*value)(const double x[3], void *user), void *user);
void mtn_grid_fill_components(mtn_grid *grid, mtn_field *field, void (*values)(const double x[3], double *values, void *user), void *user);
const mtn_box *mtn_grid_owned(const mtn_field *field);
typedef struct mtn_operator mtn_operator;
typedef void mtn_operator_callback(mtn_field *x, mtn_field *y, void *user);
typedef struct 
{
  size_t struct_size;
  mtn_operator_callback *apply;
  void *user;
  int components;
  bool pointwise;
  const mtn_field *diagonal;
} mtn_operator_desc;
mtn_operator *mtn_operator_create(mtn_layout *layout, const mtn_operator_desc *desc);
void mtn_operator_destroy(mtn_operator *op);
void mtn_operator_apply(mtn_operator *op, mtn_field *x, mtn_field *y);
typedef enum 
{
  MTN_MULTIGRID,
  MTN_JACOBI,
  MTN_DIRECT,
  MTN_MULTIGRID_ONLY
} mtn_preconditioner;
typedef struct 
{
  size_t struct_size;
  double tolerance;
  int64_t max_iterations;
  bool constant_null_space;
  mtn_preconditioner preconditioner;
  const mtn_field *coordinates;
  bool unsymmetric;
  const char *name;
  bool monitor;
} mtn_solver_desc;
void mtn_option_solver(mtn_context *ctx, const char *name, mtn_solver_desc *desc);
typedef struct mtn_solver mtn_solver;
mtn_solver *mtn_operator_solver(mtn_operator *system, mtn_operator *preconditioner, const mtn_solver_desc *desc);
void mtn_solver_destroy(mtn_solver *solver);
void mtn_solver_set_tolerance(mtn_solver *solver, double tolerance);
bool mtn_solver_solve(mtn_solver *solver, const mtn_field *b, mtn_field *x);
typedef enum 
{
  MTN_SOLVE_UNFINISHED,
  MTN_SOLVE_CONVERGED,
  MTN_SOLVE_AT_ROUNDING,
  MTN_SOLVE_STALLED,
  MTN_SOLVE_ILL_CONDITIONED,
  MTN_SOLVE_OUT_OF_ITERATIONS,
  MTN_SOLVE_BAD_DIAGONAL,
  MTN_SOLVE_NEGATIVE,
  MTN_SOLVE_NO_NULL_SPACE,
  MTN_SOLVE_INCOMPATIBLE,
  MTN_SOLVE_NOT_DEFINITE,
  MTN_SOLVE_NOT_SYMMETRIC,
  MTN_SOLVE_BAD_PRECONDITIONER,
  MTN_SOLVE_STAGNANT,
  MTN_SOLVE_OUT_OF_MEMORY,
  MTN_SOLVE_NOT_FINITE
} mtn_solver_status;
int64_t mtn_solver_iterations(const mtn_solver *solver);
double mtn_solver_residual(const mtn_solver *solver);
mtn_solver_status mtn_solver_outcome_code(const mtn_solver *solver);
const char *mtn_solver_outcome(const mtn_solver *solver);
const char *mtn_solver_method(const mtn_solver *solver);
typedef struct 
{
  size_t struct_size;
  int components;
  const int64_t *offsets;
  const int64_t *columns;
  const double *values;
} mtn_matrix_desc;
mtn_matrix *mtn_matrix_create(mtn_layout *layout, const mtn_matrix_desc *desc);
void mtn_matrix_destroy(mtn_matrix *matrix);
void mtn_matrix_apply(mtn_matrix *matrix, mtn_field *x, mtn_field *y);
void mtn_matrix_zero(mtn_matrix *matrix);
void mtn_matrix_scale(mtn_matrix *matrix, double a);
void mtn_matrix_add(mtn_matrix *matrix, double a, const mtn_matrix *other);
void mtn_matrix_add_diagonal(mtn_matrix *matrix, double a, const mtn_field *diagonal);
void mtn_matrix_add_by_slot(mtn_matrix *matrix, int64_t count, const int64_t *rows, const int64_t *columns, const double *values);
void mtn_matrix_add_by_id(mtn_matrix *matrix, int64_t count, const int64_t *rows, const int64_t *columns, const double *values);
void mtn_matrix_constrain(mtn_matrix *matrix, mtn_field *fixed, mtn_field *x, mtn_field *b);
void mtn_matrix_confine(mtn_matrix *matrix, mtn_field *projectors, double weight);
mtn_operator *mtn_matrix_operator(mtn_matrix *matrix);
mtn_operator *mtn_matrix_preconditioner(mtn_matrix *matrix, const mtn_solver_desc *desc);
mtn_solver *mtn_solver_create(mtn_matrix *matrix, const mtn_solver_desc *desc);
typedef struct mtn_loop mtn_loop;
mtn_loop *mtn_grid_loop(mtn_grid *grid, mtn_box_kernel *kernel, void *user);
typedef struct 
{
  int64_t first;
  int64_t end;
  int thread;
  const double * const *in;
  double * const *out;
  double * const *terms;
  int64_t step;
} mtn_range;
typedef void mtn_slot_kernel(const mtn_range *range, void *user);
mtn_loop *mtn_layout_loop(mtn_layout *layout, mtn_slot_kernel *kernel, void *user);
void mtn_loop_destroy(mtn_loop *loop);
void mtn_loop_reads(mtn_loop *loop, mtn_field *field);
void mtn_loop_reads_pointwise(mtn_loop *loop, mtn_field *field);
void mtn_loop_writes(mtn_loop *loop, mtn_field *field);
void mtn_loop_updates(mtn_loop *loop, mtn_field *field);
void mtn_loop_updates_pointwise(mtn_loop *loop, mtn_field *field);
void mtn_loop_rotates(mtn_loop *loop, mtn_field *field, mtn_field *old);
typedef enum 
{
  MTN_READ_ACCESS,
  MTN_POINTWISE_READ_ACCESS,
  MTN_WRITE_ACCESS,
  MTN_UPDATE_ACCESS,
  MTN_POINTWISE_UPDATE_ACCESS,
  MTN_ROTATE_ACCESS
} mtn_access_mode;
typedef struct 
{
  mtn_access_mode access;
  int count;
  mtn_field * const *fields;
} mtn_declaration;
mtn_loop *mtn_loop_uses(mtn_loop *loop, int count, const mtn_declaration *declarations);
int mtn_loop_reduces(mtn_loop *loop, mtn_op op);
int mtn_loop_integrates(mtn_loop *loop);
void mtn_loop_only(mtn_loop *loop, mtn_field *mask);
void mtn_loop_iterate(mtn_loop *loop, int64_t steps);
double mtn_loop_result(const mtn_loop *loop, int reduction);
double mtn_loop_evaluate(mtn_loop *loop, mtn_op op);
mtn_operator *mtn_loop_operator(mtn_loop *loop);
mtn_matrix *mtn_loop_matrix(mtn_loop *loop);
mtn_solver *mtn_loop_solver(mtn_loop *loop, const mtn_solver_desc *desc);
typedef struct mtn_adaptive mtn_adaptive;
typedef void mtn_balancer(mtn_adaptive *grid, const double *work, int *owners);
typedef struct 
{
  size_t struct_size;
  int levels;
  int block[3];
  int margin;
  bool timed;
  mtn_balancer *balancer;
  bool subcycling;
} mtn_adaptive_desc;
mtn_adaptive *mtn_adaptive_create(mtn_context *ctx, const mtn_grid_desc *coarsest, const mtn_adaptive_desc *desc);
void mtn_adaptive_destroy(mtn_adaptive *grid);
mtn_field *mtn_adaptive_field(mtn_adaptive *grid, const char *name);
mtn_field *mtn_adaptive_field_create(mtn_adaptive *grid, const mtn_grid_field_desc *desc);
void mtn_adaptive_fill(mtn_adaptive *grid, mtn_field *field, double (*value)(const double x[3], void *user), void *user);
void mtn_adaptive_fill_components(mtn_adaptive *grid, mtn_field *field, void (*values)(const double x[3], double *values, void *user), void *user);
double mtn_adaptive_integral(mtn_adaptive *grid, mtn_field *field, int component);
void mtn_adaptive_sample(mtn_field *to, mtn_field *from);
mtn_loop *mtn_adaptive_loop(mtn_adaptive *grid, mtn_box_kernel *kernel, void *user);
mtn_loop *mtn_adaptive_flux_loop(mtn_adaptive *grid, mtn_box_kernel *kernel, void *user);
bool mtn_adaptive_regrid(mtn_adaptive *grid, mtn_loop *tags);
bool mtn_adaptive_refine(mtn_adaptive *grid, mtn_loop *tags);
mtn_loop *mtn_adaptive_gradient_tags(mtn_adaptive *grid, mtn_field *field, int component, double absolute, double relative);
int64_t mtn_adaptive_cells(const mtn_adaptive *grid);
int64_t mtn_adaptive_block_count(const mtn_adaptive *grid);
mtn_box mtn_adaptive_block(const mtn_adaptive *grid, int64_t block);
void mtn_adaptive_move(mtn_adaptive *grid, const int *owners);
double mtn_adaptive_imbalance(mtn_adaptive *grid);
void mtn_adaptive_report(mtn_adaptive *grid);
typedef struct 
{
  int64_t op;
  int64_t state[11];
} mtn_tally;
void mtn_tally_start(mtn_tally *tally, mtn_op op);
void mtn_tally_add(mtn_tally *tally, int64_t count, const double *terms);
void mtn_tally_add_products(mtn_tally *tally, int64_t count, const double *x, const double *y);
void mtn_tally_merge(mtn_tally *tally, const mtn_tally *other);
double mtn_tally_value(const mtn_tally *tally);
void mtn_tally_reduce(mtn_context *ctx, int count, const mtn_tally *tallies, double *values);
typedef struct mtn_tallies mtn_tallies;
mtn_tallies *mtn_tallies_create(mtn_context *ctx, int count, mtn_op op);
void mtn_tallies_destroy(mtn_tallies *set);
mtn_tally *mtn_tallies_of(mtn_tallies *set, int thread);
void mtn_tallies_reduce(mtn_tallies *set, double *values);
mtn_layout *mtn_layout_create(mtn_context *ctx, int64_t owned, const int64_t *owned_ids, int64_t ghosts, const int64_t *ghost_ids);
void mtn_layout_destroy(mtn_layout *layout);
int64_t mtn_layout_owned(const mtn_layout *layout);
int64_t mtn_layout_slots(const mtn_layout *layout);
int64_t mtn_layout_total(const mtn_layout *layout);
int64_t mtn_layout_id(const mtn_layout *layout, int64_t slot);
typedef struct 
{
  int64_t slot;
  int64_t count;
  const int64_t *ids;
  int64_t first_id;
} mtn_span;
int64_t mtn_layout_span_count(const mtn_layout *layout);
mtn_span mtn_layout_span(const mtn_layout *layout, int64_t index);
void mtn_layout_migrate(mtn_layout *layout, const int *owners);
mtn_plan *mtn_layout_plan(mtn_layout *layout);
mtn_field *mtn_field_create(mtn_layout *layout, const char *name, mtn_type type, int components);
void mtn_field_destroy(mtn_field *field);
void mtn_field_name_components(mtn_field *field, const char *names);
mtn_layout *mtn_field_layout(const mtn_field *field);
const char *mtn_field_name(const mtn_field *field);
mtn_type mtn_field_type(const mtn_field *field);
int mtn_field_components(const mtn_field *field);
const char *mtn_field_component_names(const mtn_field *field);
const void *mtn_field_view(const mtn_field *field);
void *mtn_field_edit(mtn_field *field);
void *mtn_field_data(mtn_field *field);
void mtn_field_update_ghosts(mtn_field *field);
double mtn_field_sum(const mtn_field *field);
double mtn_field_min(const mtn_field *field);
double mtn_field_max(const mtn_field *field);
double mtn_field_dot(const mtn_field *x, const mtn_field *y);
void mtn_field_tally(const mtn_field *x, const mtn_field *y, mtn_tally *tally);
uint64_t mtn_field_digest(int count, mtn_field * const *fields);
void mtn_field_fill(mtn_field *x, double value);
void mtn_field_copy(mtn_field *to, const mtn_field *from);
void mtn_field_scale(mtn_field *x, double a);
void mtn_field_axpby(mtn_field *y, double a, const mtn_field *x, double b);
void mtn_field_multiply(mtn_field *z, const mtn_field *x, const mtn_field *y);
void mtn_field_divide(mtn_field *z, const mtn_field *x, const mtn_field *y);
typedef enum 
{
  MTN_NORM_1,
  MTN_NORM_2,
  MTN_NORM_MAX
} mtn_norm_kind;
double mtn_field_norm(const mtn_field *x, mtn_norm_kind kind);
void mtn_field_bounds(const mtn_field *x, double *low, double *high);
typedef struct 
{
  double value;
  int64_t id;
  double position[3];
} mtn_extremum;
enum 
{
  MTN_LENGTH = -1
};
void mtn_field_extrema(const mtn_field *x, int component, mtn_extremum *least, mtn_extremum *greatest);
typedef enum 
{
  MTN_POINT1,
  MTN_LINE2,
  MTN_LINE3,
  MTN_TRI3,
  MTN_TRI6,
  MTN_QUAD4,
  MTN_QUAD8,
  MTN_QUAD9,
  MTN_TET4,
  MTN_TET10,
  MTN_HEX8,
  MTN_HEX20,
  MTN_HEX27,
  MTN_PRISM6,
  MTN_PRISM15,
  MTN_PRISM18,
  MTN_PYRAMID5,
  MTN_PYRAMID13,
  MTN_PYRAMID14
} mtn_shape;
enum 
{
  MTN_MOST_ELEMENT_NODES = 27
};
int mtn_shape_nodes(mtn_shape shape);
int mtn_shape_dimension(mtn_shape shape);
const char *mtn_shape_name(mtn_shape shape);
typedef struct 
{
  const char *name;
  int dimension;
  int64_t tag;
} mtn_group;
typedef struct 
{
  mtn_shape shape;
  int64_t count;
  const int64_t *tags;
  const int64_t *nodes;
  int group_count;
  const int *groups;
} mtn_element_block;
typedef struct 
{
  size_t struct_size;
  const char *name;
  int64_t node_count;
  const int64_t *node_tags;
  const double *coordinates;
  int64_t block_count;
  const mtn_element_block *blocks;
  int group_count;
  const mtn_group *groups;
} mtn_mesh_desc;
mtn_mesh *mtn_mesh_create(mtn_context *ctx, const mtn_mesh_desc *desc);
void mtn_mesh_destroy(mtn_mesh *mesh);
mtn_mesh *mtn_mesh_refine(mtn_mesh *mesh, int64_t times);
mtn_mesh *mtn_mesh_raise_order(mtn_mesh *mesh);
int mtn_mesh_order(const mtn_mesh *mesh);
void mtn_mesh_move(mtn_mesh *mesh, const int *owners);
int mtn_mesh_dimension(const mtn_mesh *mesh);
mtn_layout *mtn_mesh_nodes(const mtn_mesh *mesh);
mtn_layout *mtn_mesh_elements(const mtn_mesh *mesh, int dimension);
mtn_field *mtn_mesh_coordinates(const mtn_mesh *mesh);
mtn_shape mtn_mesh_element(const mtn_mesh *mesh, int dimension, int64_t slot, int64_t *nodes);
int64_t mtn_mesh_element_tag(const mtn_mesh *mesh, int dimension, int64_t slot);
int64_t mtn_mesh_node_tag(const mtn_mesh *mesh, int64_t slot);
int mtn_mesh_group_count(const mtn_mesh *mesh);
mtn_group mtn_mesh_group(const mtn_mesh *mesh, int group);
int mtn_mesh_element_group(const mtn_mesh *mesh, int dimension, int64_t slot, int which);
bool mtn_mesh_in_group(const mtn_mesh *mesh, int group, int64_t slot);
int mtn_mesh_outer_boundary(mtn_mesh *mesh);
int64_t mtn_mesh_bodies(mtn_mesh *mesh, mtn_field *body);
int64_t mtn_mesh_parts(mtn_mesh *mesh, mtn_field *part);
void mtn_connected_components(int32_t count, int64_t edges, const int32_t *ends, int32_t *labels);
typedef struct 
{
  int64_t cell;
  int64_t other_id;
  double center[3];
} mtn_contact;
mtn_contact *mtn_mesh_touching(mtn_mesh *mesh, const mtn_field *labels, int64_t *count);
enum 
{
  MTN_BATCH_ELEMENTS = 64
};
typedef struct 
{
  mtn_shape shape;
  int thread;
  int64_t count;
  const int64_t *elements;
  const int64_t *nodes;
  const double *coordinates;
  double *matrices;
  double *vectors;
  const double * const *in;
  double * const *out;
  double * const *terms;
  int64_t step;
  const mtn_loop *loop;
} mtn_element_batch;
typedef void mtn_element_kernel(const mtn_element_batch *batch, void *user);
mtn_matrix *mtn_mesh_matrix(mtn_mesh *mesh, int components);
mtn_loop *mtn_mesh_element_loop(mtn_mesh *mesh, int dimension, mtn_element_kernel *kernel, void *user);
void mtn_loop_assembles(mtn_loop *loop, mtn_matrix *matrix, mtn_field *vector);
void mtn_mesh_assemble(mtn_mesh *mesh, int dimension, mtn_element_kernel *kernel, void *user, int count, mtn_field * const *reads, mtn_matrix *matrix, mtn_field *vector);
typedef struct 
{
  int32_t neighbor;
  int32_t element;
  double area;
  double normal[3];
  double center[3];
} mtn_face;
typedef struct 
{
  int64_t first;
  int64_t end;
  int thread;
  const int64_t *start;
  const mtn_face *faces;
  const double *volumes;
  const double (*centers)[3];
  const double * const *in;
  double * const *out;
  double * const *terms;
  int64_t step;
} mtn_cells;
void mtn_mesh_add_faces(mtn_mesh *mesh, int layers);
typedef void mtn_cell_kernel(const mtn_cells *cells, void *user);
mtn_loop *mtn_mesh_cell_loop(mtn_mesh *mesh, mtn_cell_kernel *kernel, void *user);
void mtn_mesh_for_cells(mtn_mesh *mesh, mtn_cell_kernel *kernel, void *user, int count, mtn_field * const *reads);
bool mtn_team_broadcast(mtn_context *team, void *data, int64_t count, mtn_type type, int root);
bool mtn_team_reduce(mtn_context *team, const void *mine, void *result, int64_t count, mtn_type type, mtn_op op, int root);
bool mtn_team_allreduce(mtn_context *team, const void *mine, void *result, int64_t count, mtn_type type, mtn_op op);
bool mtn_team_gather(mtn_context *team, const void *mine, int64_t count, void *all, const int64_t *counts, mtn_type type, int root);
bool mtn_team_allgather(mtn_context *team, const void *mine, int64_t count, void *all, const int64_t *counts, mtn_type type);
bool mtn_team_scatter(mtn_context *team, const void *all, const int64_t *counts, void *mine, int64_t count, mtn_type type, int root);
bool mtn_team_alltoall(mtn_context *team, const void *sent, const int64_t *sent_counts, void *received, const int64_t *received_counts, mtn_type type);
typedef enum 
{
  MTN_DONE = 0,
  MTN_FAILED = 1,
  MTN_BAD_INPUT = 2,
  MTN_STOPPED = 75
} mtn_status;
typedef struct 
{
  size_t struct_size;
  const char *purpose;
  const char *output_suffix;
  int threads;
  const char *other_suffix;
} mtn_program_desc;
mtn_context *mtn_start(int *argc, char ***argv);
mtn_context *mtn_start_program(int *argc, char ***argv, const mtn_program_desc *program);
int mtn_finish(mtn_context *ctx);
const char *mtn_version(void);
int mtn_rank(const mtn_context *ctx);
int mtn_ranks(const mtn_context *ctx);
int mtn_threads(const mtn_context *ctx);
int mtn_vector_bits(mtn_context *ctx);
void mtn_fail_text(mtn_context *ctx, mtn_status status, const char *text);
void mtn_kernel_fail(const char *text);
bool mtn_ok(const mtn_context *ctx);
bool mtn_agree(mtn_context *ctx);
const char *mtn_error_message(const mtn_context *ctx);
bool mtn_error_clear(mtn_context *ctx);
void mtn_note_text(const mtn_context *ctx, const char *text);
void mtn_warn_text(const mtn_context *ctx, const char *text);
void *mtn_alloc(mtn_context *ctx, int64_t count, size_t size);
void mtn_free(mtn_context *ctx, void *memory);
typedef void mtn_range_kernel(int64_t first, int64_t end, int thread, void *user);
void mtn_parallel_for(mtn_context *ctx, int64_t count, int64_t grain, mtn_range_kernel *kernel, void *user);
typedef struct mtn_dense mtn_dense;
typedef struct 
{
  size_t struct_size;
  const char *name;
  int64_t rows;
  int64_t columns;
  int64_t block;
  int process_grid[2];
} mtn_dense_desc;
mtn_dense *mtn_dense_create(mtn_context *ctx, const mtn_dense_desc *desc);
void mtn_dense_destroy(mtn_dense *matrix);
int64_t mtn_dense_rows(const mtn_dense *matrix);
int64_t mtn_dense_columns(const mtn_dense *matrix);
mtn_field *mtn_dense_field(const mtn_dense *matrix);
typedef struct 
{
  int64_t first_row;
  int64_t first_column;
  int64_t rows;
  int64_t columns;
  int64_t stride;
  double *values;
} mtn_dense_tile;
typedef void mtn_dense_kernel(const mtn_dense_tile *tile, void *user);
void mtn_dense_for_tiles(mtn_dense *matrix, mtn_dense_kernel *kernel, void *user);
typedef enum 
{
  MTN_DENSE_SUMMA,
  MTN_DENSE_HSUMMA,
  MTN_DENSE_SCATTER
} mtn_dense_algorithm;
typedef struct 
{
  size_t struct_size;
  bool transpose_a;
  bool transpose_b;
  mtn_dense_algorithm algorithm;
  int groups;
} mtn_product_desc;
void mtn_dense_multiply(mtn_dense *c, const mtn_dense *a, const mtn_dense *b, const mtn_product_desc *desc);
int64_t mtn_dense_check_memory(mtn_context *ctx, const mtn_dense_desc *c, int64_t inner, const mtn_product_desc *desc);
void mtn_dense_apply(const mtn_dense *matrix, bool transpose, const double *x, double *y);
typedef struct 
{
  size_t struct_size;
  double tolerance;
  const mtn_field *held;
  const mtn_field *coordinates;
  mtn_operator *preconditioner;
  int64_t *iterations;
  bool monitor;
  double *roundings;
} mtn_eigen_desc;
int mtn_eigen_solve(mtn_operator *a, mtn_operator *b, int count, double *values, mtn_field * const *vectors, const mtn_eigen_desc *desc);
typedef struct 
{
  double weight;
  double at[3];
  double value[27];
  double slope[27][3];
} mtn_sample;
typedef struct 
{
  int count;
  const mtn_sample *samples;
} mtn_rule;
typedef enum 
{
  MTN_CENTRE_RULE,
  MTN_STRAIGHT_RULE,
  MTN_STANDARD_RULE,
  MTN_NODAL_RULE
} mtn_rule_kind;
typedef struct 
{
  mtn_shape shape;
  int dimension;
  int nodes;
  int corners;
  int order;
  bool simplex;
  double positions[27][3];
  unsigned between[27];
  int side_count;
  unsigned sides[6];
  mtn_rule rules[4];
} mtn_reference;
const mtn_reference *mtn_shape_reference(mtn_shape shape);
enum 
{
  MTN_MOST_DEGREE = 63
};
mtn_rule mtn_mesh_rule(mtn_mesh *mesh, mtn_shape shape, int degree);
void mtn_reference_sample(const mtn_reference *reference, mtn_sample *sample);
typedef struct 
{
  const mtn_reference *reference;
  int64_t slot;
  const int64_t *nodes;
  const double *coordinates;
  int thread;
} mtn_element;
mtn_element mtn_batch_element(const mtn_element_batch *batch, int64_t position);
typedef struct 
{
  int64_t nodes[27];
  double coordinates[81];
} mtn_element_room;
mtn_element mtn_mesh_element_at(const mtn_mesh *mesh, int dimension, int64_t slot, mtn_element_room *room);
typedef struct 
{
  double tangents[3][3];
  double orientation[3];
  double measure;
} mtn_frame;
mtn_frame mtn_element_frame(const mtn_element *element, const mtn_sample *sample);
void mtn_element_position(const mtn_element *element, const mtn_sample *sample, double position[3]);
void mtn_element_gradients(const mtn_element *element, const mtn_rule *rule, double *weights, double *gradients);
void mtn_element_interpolate(const mtn_element *element, const mtn_sample *sample, const double *field, int components, double *values);
void mtn_element_slopes(const mtn_element *element, const mtn_rule *rule, const double *field, int components, double slopes[][3][3]);
enum 
{
  MTN_MOST_POLYNOMIALS = 4
};
typedef struct 
{
  int count;
  double coefficients[4][4];
} mtn_polynomials;
mtn_polynomials mtn_element_polynomials(const mtn_element *element, int degree, const mtn_rule *rule, const double *weights);
void mtn_polynomials_at(const mtn_polynomials *polynomials, const mtn_element *element, const mtn_sample *sample, double values[4]);
enum 
{
  MTN_ELEMENT_LANES = 8
};
typedef double mtn_reals[8];
typedef mtn_reals mtn_triple[3];
typedef struct 
{
  mtn_reals weight;
  const double *value;
  mtn_reals *vector;
  mtn_reals *matrix;
  int nodes;
  int count;
  int point;
  int points;
  int index[8];
  const mtn_reference *reference;
  const mtn_sample *sample;
} mtn_quadrature;
enum 
{
  MTN_DEFAULT_DEGREE = 0,
  MTN_CONSTANT_COEFFICIENTS = -1
};
mtn_quadrature *mtn_quadrature_first(const mtn_element_batch *batch, int degree);
mtn_quadrature *mtn_quadrature_next(mtn_quadrature *at);
typedef struct 
{
  size_t struct_size;
  int degree;
  int count;
  const int *index;
  int components;
  double *matrices;
  double *vectors;
  bool axisymmetric;
} mtn_quadrature_desc;
mtn_quadrature *mtn_quadrature_first_of(const mtn_element_batch *batch, const mtn_quadrature_desc *desc);
const mtn_triple *mtn_shape_gradients(mtn_quadrature *at);
const double *mtn_value_at(mtn_quadrature *at, int input, int component);
const mtn_reals *mtn_gradient_at(mtn_quadrature *at, int input, int component);
mtn_quadrature *mtn_corners_at(mtn_quadrature *at);
const mtn_reals *mtn_position_at(mtn_quadrature *at);
const mtn_reals *mtn_normal_at(mtn_quadrature *at);
const mtn_triple *mtn_inverse_jacobian_at(mtn_quadrature *at);
double *mtn_integral_at(mtn_quadrature *at, int reduction);
mtn_loop *mtn_mesh_group_loop(mtn_mesh *mesh, const char *group, mtn_element_kernel *kernel, void *user);
double mtn_mesh_measure(mtn_mesh *mesh, const char *group);
double mtn_mesh_integral(mtn_mesh *mesh, const char *group, mtn_field *field, int component);
typedef void mtn_position_function(const double position[3], double *values, void *user);
typedef struct 
{
  size_t struct_size;
  unsigned components;
  double value;
  mtn_position_function *function;
  void *user;
  mtn_field *fixed;
  bool between_corners;
} mtn_hold_desc;
mtn_field *mtn_mesh_hold(mtn_mesh *mesh, const char *group, mtn_field *x, const mtn_hold_desc *desc);
int64_t mtn_mesh_side_cell(mtn_mesh *mesh, int64_t side);
typedef struct mtn_exchange mtn_exchange;
mtn_plan *mtn_plan_create(mtn_context *ctx, int64_t ghosts, const int64_t *slots, const int *owners, const int64_t *owner_slots);
void mtn_plan_destroy(mtn_plan *plan);
typedef enum 
{
  MTN_TRANSPORT_AUTO,
  MTN_TRANSPORT_P2P,
  MTN_TRANSPORT_NEIGHBOR,
  MTN_TRANSPORT_SHARED
} mtn_transport;
typedef struct 
{
  mtn_type type;
  int components;
} mtn_entry;
typedef struct 
{
  size_t struct_size;
  int arrays;
  const mtn_entry *entries;
  bool reverse;
  mtn_op op;
  mtn_transport transport;
} mtn_exchange_desc;
mtn_exchange *mtn_exchange_create(mtn_plan *plan, const mtn_exchange_desc *desc);
void mtn_exchange_destroy(mtn_exchange *exchange);
void mtn_exchange_begin(mtn_exchange *exchange, void * const *arrays);
bool mtn_exchange_test(mtn_exchange *exchange);
void mtn_exchange_end(mtn_exchange *exchange);
void *mtn_route(mtn_context *ctx, int64_t count, size_t record_size, const void *records, const int *destinations, int64_t *received);
typedef struct mtn_run mtn_run;
typedef struct mtn_series mtn_series;
typedef struct mtn_log mtn_log;
void mtn_option_run_controls(mtn_context *ctx);
int64_t mtn_option_steps(mtn_context *ctx, int64_t fallback);
double mtn_option_time(mtn_context *ctx, double fallback);
mtn_run *mtn_run_open(mtn_context *ctx, int64_t steps);
mtn_run *mtn_run_open_timed(mtn_context *ctx, double end);
double mtn_run_default_real(mtn_run *run, const char *option, double value);
int mtn_run_default_choice(mtn_run *run, const char *option, const char *choices, int value);
void mtn_run_track(mtn_run *run, mtn_field *field);
void mtn_run_track_fields(mtn_run *run, int count, mtn_field * const *fields);
void mtn_run_track_derived(mtn_run *run, mtn_field *field);
void mtn_run_keep(mtn_run *run, mtn_field *field);
void mtn_run_keep_real(mtn_run *run, const char *name, double *value);
void mtn_run_keep_int(mtn_run *run, const char *name, int64_t *value);
void mtn_run_keep_optional(mtn_run *run, mtn_field *field);
void mtn_run_until(mtn_run *run, const char *name, double *value, double end);
void mtn_run_equal_steps(mtn_run *run, double dt);
typedef void mtn_run_hook(void *user);
void mtn_run_before_write(mtn_run *run, mtn_run_hook *hook, void *user);
mtn_series *mtn_run_series(mtn_run *run, const char *stem, const char *suffix);
mtn_log *mtn_run_log(mtn_run *run, const char *path, const char *columns);
int64_t mtn_run_next(mtn_run *run);
bool mtn_run_step(mtn_run *run);
double mtn_run_advance(mtn_run *run, double dt);
double mtn_run_fit_step(mtn_run *run, double dt);
double mtn_run_time(const mtn_run *run);
void mtn_run_end(mtn_run *run);
bool mtn_run_restarted(const mtn_run *run);
int64_t mtn_run_current_step(const mtn_run *run);
const char *mtn_series_path(mtn_series *series);
void mtn_log_row(mtn_log *log, int count, const double *values);
typedef struct mtn_farm mtn_farm;
typedef struct 
{
  int64_t number;
  int thread;
  double *terms;
} mtn_task;
typedef void mtn_task_kernel(mtn_task *task, void *user);
void *mtn_task_result(mtn_task *task, int64_t bytes);
void *mtn_task_entry(mtn_task *task, const mtn_field *field);
void mtn_task_fail_text(mtn_task *task, const char *text);
void mtn_task_serve(mtn_task *task);
typedef enum 
{
  MTN_SCHEDULE_AUTO,
  MTN_SCHEDULE_STATIC,
  MTN_SCHEDULE_CYCLIC,
  MTN_SCHEDULE_DYNAMIC,
  MTN_SCHEDULE_GUIDED
} mtn_schedule;
typedef struct 
{
  size_t struct_size;
  int64_t tasks;
  mtn_task_kernel *kernel;
  void *user;
  double (*cost)(int64_t task, void *user);
  void (*collect)(int64_t task, const void *result, int64_t bytes, void *user);
  int64_t window;
  int sums;
  mtn_schedule schedule;
  int64_t chunk;
  bool dedicated_master;
} mtn_farm_desc;
mtn_farm *mtn_farm_create(mtn_context *ctx, const mtn_farm_desc *desc);
void mtn_farm_destroy(mtn_farm *farm);
mtn_field *mtn_farm_field(mtn_farm *farm, const char *name, mtn_type type, int components);
void mtn_farm_run(mtn_farm *farm);
void mtn_run_farm(mtn_run *run, mtn_farm *farm);
double mtn_farm_sum(const mtn_farm *farm, int index);
typedef struct mtn_fft mtn_fft;
typedef struct 
{
  size_t struct_size;
  bool complex_values;
  int pencils[2];
} mtn_fft_desc;
mtn_fft *mtn_fft_create(mtn_field *model, const mtn_fft_desc *desc);
void mtn_fft_destroy(mtn_fft *fft);
mtn_layout *mtn_fft_layout(const mtn_fft *fft);
mtn_field *mtn_fft_field(mtn_fft *fft, const char *name);
void mtn_fft_forward(mtn_fft *fft, mtn_field *spectrum, const mtn_field *field);
void mtn_fft_backward(mtn_fft *fft, mtn_field *field, const mtn_field *spectrum);
typedef struct 
{
  int64_t first;
  int64_t end;
  const double *k[3];
  const double *weight;
  const double * const *in;
  double * const *out;
  double * const *terms;
  int64_t step;
  int thread;
} mtn_modes;
typedef void mtn_mode_kernel(const mtn_modes *modes, void *user);
mtn_loop *mtn_fft_loop(mtn_fft *fft, mtn_mode_kernel *kernel, void *user);
typedef struct 
{
  size_t struct_size;
  bool spectral;
  bool remove_mean;
} mtn_poisson_desc;
void mtn_fft_poisson(mtn_fft *fft, const mtn_field *f, mtn_field *u, const mtn_poisson_desc *desc);
mtn_mesh *mtn_mesh_read(mtn_context *ctx, const char *path);
void mtn_field_read(const char *name, mtn_field *field);
mtn_mesh *mtn_mesh_read_result(mtn_context *ctx, const char *path);
void mtn_field_read_result(const char *path, const char *name, mtn_field *field);
void mtn_output_check(mtn_context *ctx, const char *path);
void mtn_field_write(const char *path, int count, mtn_field * const *fields);
void mtn_field_write_result(int count, mtn_field * const *fields);
void mtn_matrix_write(const char *path, mtn_matrix *matrix);
void mtn_field_write_column(const char *path, const mtn_field *vector);
typedef struct mtn_particle_file mtn_particle_file;
mtn_particle_file *mtn_particle_file_open(mtn_context *ctx, const char *path, const char *columns);
void mtn_particle_file_close(mtn_particle_file *file);
int64_t mtn_particle_file_count(const mtn_particle_file *file);
enum 
{
  MTN_PARTICLE_TYPES = 64
};
typedef struct 
{
  int64_t counts[64];
  bool is_snapshot;
  bool comoving;
  double time;
  double G;
  double box[3];
  double softenings[64];
} mtn_particle_info;
const mtn_particle_info *mtn_particle_file_info(const mtn_particle_file *file);
void mtn_particle_file_read_types(mtn_particle_file *file, mtn_field *types);
void mtn_particle_file_carry(mtn_particle_file *file, mtn_particles *particles);
void mtn_particle_file_read(mtn_particle_file *file, mtn_field *positions, mtn_field *velocities, mtn_field *masses, mtn_field *labels);
void mtn_particle_file_columns(mtn_particle_file *file, const char *names, mtn_field *field);
typedef struct mtn_dense_file mtn_dense_file;
mtn_dense_file *mtn_dense_file_open(mtn_context *ctx, const char *name, bool transpose);
void mtn_dense_file_close(mtn_dense_file *file);
int64_t mtn_dense_file_rows(const mtn_dense_file *file);
int64_t mtn_dense_file_columns(const mtn_dense_file *file);
void mtn_dense_file_read(mtn_dense_file *file, mtn_dense *matrix);
typedef struct mtn_dense_result mtn_dense_result;
mtn_dense_result *mtn_dense_result_open(int count, mtn_dense * const *matrices);
void mtn_dense_result_write(mtn_dense_result *result);
typedef struct mtn_newton mtn_newton;
typedef void mtn_jacobian_callback(mtn_field *u, mtn_matrix *matrix, void *user);
typedef struct 
{
  size_t struct_size;
  mtn_loop *loop;
  mtn_operator_callback *residual;
  mtn_jacobian_callback *jacobian;
  mtn_matrix *matrix;
  void *user;
  mtn_field *held;
  mtn_operator *preconditioner;
  const mtn_field *coordinates;
  double tolerance;
  double scale;
  int64_t max_steps;
  const char *name;
  bool monitor;
  bool check;
} mtn_newton_desc;
void mtn_option_newton(mtn_context *ctx, const char *name, mtn_newton_desc *desc);
mtn_newton *mtn_newton_create(mtn_field *u, const mtn_newton_desc *desc);
void mtn_newton_destroy(mtn_newton *newton);
void mtn_newton_add_loop(mtn_newton *newton, mtn_loop *loop);
void mtn_newton_shift(mtn_newton *newton, double weight, mtn_matrix *mass, const mtn_field *lumped, const mtn_field *origin);
bool mtn_newton_evaluate(mtn_newton *newton, mtn_field *r);
void mtn_kernel_out_of_range(const char *text);
typedef enum 
{
  MTN_NEWTON_UNFINISHED,
  MTN_NEWTON_CONVERGED,
  MTN_NEWTON_AT_ROUNDING,
  MTN_NEWTON_STALLED,
  MTN_NEWTON_OUT_OF_STEPS,
  MTN_NEWTON_SINGULAR,
  MTN_NEWTON_NOT_FINITE,
  MTN_NEWTON_OUT_OF_RANGE,
  MTN_NEWTON_WRONG_JACOBIAN
} mtn_newton_status;
bool mtn_newton_solve(mtn_newton *newton);
mtn_newton_status mtn_newton_step(mtn_newton *newton);
int64_t mtn_newton_steps(const mtn_newton *newton);
int64_t mtn_newton_iterations(const mtn_newton *newton);
const char *mtn_newton_method(const mtn_newton *newton);
mtn_newton_status mtn_newton_outcome_code(const mtn_newton *newton);
const char *mtn_newton_outcome(const mtn_newton *newton);
typedef struct mtn_integrator mtn_integrator;
typedef enum 
{
  MTN_DEFAULT_METHOD,
  MTN_FORWARD_EULER,
  MTN_SSP_RK2,
  MTN_SSP_RK3,
  MTN_RK4,
  MTN_BOGACKI_SHAMPINE,
  MTN_DORMAND_PRINCE,
  MTN_BACKWARD_EULER,
  MTN_SDIRK2,
  MTN_SDIRK4
} mtn_time_method;
typedef void mtn_time_callback(double time, void *user);
typedef bool mtn_stage_solver(double time, double span, void *user);
typedef struct 
{
  size_t struct_size;
  mtn_time_method method;
  mtn_time_callback *rate;
  mtn_loop *loop;
  void *user;
  double *time;
  double tolerance;
  double absolute_tolerance;
  mtn_field * const *held;
  mtn_time_callback *hold;
  mtn_matrix *mass;
  const mtn_field *lumped_mass;
  mtn_matrix *stiffness;
  mtn_newton *newton;
  mtn_field *origin;
  double *span;
  mtn_stage_solver *solve_stage;
  mtn_field * const *remainders;
  const double *level;
} mtn_integrator_desc;
mtn_integrator *mtn_integrator_create(int count, mtn_field * const *fields, mtn_field * const *rates, const mtn_integrator_desc *desc);
mtn_integrator *mtn_loop_integrator(mtn_loop *loop, const mtn_integrator_desc *desc);
void mtn_integrator_destroy(mtn_integrator *integrator);
double mtn_run_integrate(mtn_run *run, mtn_integrator *integrator, double dt);
void mtn_integrator_advance(mtn_integrator *integrator, double from, double to, double dt);
int64_t mtn_integrator_steps(const mtn_integrator *integrator);
int64_t mtn_integrator_rejections(const mtn_integrator *integrator);
int64_t mtn_integrator_stages(const mtn_integrator *integrator);
int64_t mtn_lu_factor(int64_t size, double *matrix, double least_pivot);
void mtn_lu_solve(int64_t size, const double *factors, double *vector);
int64_t mtn_option_int(mtn_context *ctx, const char *name, int64_t fallback, const char *help);
double mtn_option_real(mtn_context *ctx, const char *name, double fallback, const char *help);
bool mtn_option_flag(mtn_context *ctx, const char *name, const char *help);
void mtn_option_sizes(mtn_context *ctx, const char *name, int count, int64_t *sizes, const char *help);
void mtn_option_reals(mtn_context *ctx, const char *name, int count, double *values, const char *help);
void mtn_option_reals_by_kind(mtn_context *ctx, const char *name, double fallback, int count, double *values, const char *help);
const char *mtn_option_file(mtn_context *ctx, const char *name, const char *fallback, const char *help);
const char *mtn_option_text(mtn_context *ctx, const char *name, const char *fallback, const char *help);
int mtn_option_choice(mtn_context *ctx, const char *name, const char *choices, int fallback, const char *help);
bool mtn_option_given(const mtn_context *ctx, const char *name);
void mtn_option_mark_control(mtn_context *ctx, const char *name);
void mtn_option_refuse_text(mtn_context *ctx, const char *name, const char *text);
const char *mtn_argument(mtn_context *ctx, const char *name, const char *help);
bool mtn_options_close(mtn_context *ctx);
void mtn_options_allow_late(mtn_context *ctx);
typedef enum 
{
  MTN_BY_PLACE,
  MTN_BY_ID
} mtn_decomposition;
typedef struct 
{
  size_t struct_size;
  int64_t count;
  mtn_decomposition decomposition;
  double lower[3];
  double upper[3];
  double cutoff;
  double skin;
  double move_cost;
} mtn_particles_desc;
mtn_particles *mtn_particles_create(mtn_context *ctx, const mtn_particles_desc *desc);
void mtn_option_rebalance(mtn_context *ctx);
void mtn_particles_destroy(mtn_particles *particles);
mtn_layout *mtn_particles_layout(const mtn_particles *particles);
mtn_field *mtn_particles_positions(const mtn_particles *particles);
mtn_field *mtn_particles_work(const mtn_particles *particles);
void mtn_particles_update(mtn_particles *particles);
void mtn_particles_for_each(mtn_particles *particles, mtn_range_kernel *kernel, void *user);
typedef struct 
{
  int64_t first;
  int64_t end;
  const int64_t *start;
  const int32_t *other;
  const double *offset[3];
  const double *distance_squared;
  int thread;
  const double * const *in;
  double * const *out;
  double * const *terms;
  int64_t step;
} mtn_pairs;
typedef void mtn_pair_kernel(const mtn_pairs *pairs, void *user);
mtn_loop *mtn_particles_pair_loop(mtn_particles *particles, mtn_pair_kernel *kernel, void *user);
void mtn_particles_for_pairs(mtn_particles *particles, mtn_pair_kernel *kernel, void *user, int count, mtn_field * const *reads);
void mtn_particles_move(mtn_particles *particles, const int *owners);
int64_t mtn_particles_add(mtn_particles *particles, int64_t count);
int64_t mtn_particles_copy(mtn_particles *particles, const int64_t *copies);
void mtn_particles_remove(mtn_particles *particles, const bool *gone);
double mtn_particles_imbalance(mtn_particles *particles);
int64_t mtn_particles_rebalances(const mtn_particles *particles);
void mtn_particles_gather(mtn_particles *particles, const mtn_field *field, void *all);
typedef struct 
{
  int64_t slot;
  int64_t other;
  double offset[3];
  double distance_squared;
  const double * const *in;
  int64_t step;
} mtn_pair;
typedef void mtn_pair_function(const mtn_pair *pair, double *terms, void *user);
enum 
{
  MTN_PAIR_LANES = 8,
  MTN_MOST_PAIR_SUMS = 32
};
typedef struct 
{
  double offset[3][8];
  int64_t other[8];
} mtn_pair_row;
typedef struct 
{
  int64_t slot[8];
  int64_t row_count;
  const mtn_pair_row *rows;
  double cutoff_squared;
  int sum_count;
  double *sums;
  const double * const *in;
  int64_t step;
  mtn_context *ctx;
} mtn_pair_lanes;
typedef void mtn_pair_sums_kernel(const mtn_pair_lanes *lanes, void *user);
mtn_loop *mtn_particles_sum_loop(mtn_particles *particles, mtn_pair_sums_kernel *kernel, void *user);
typedef struct 
{
  size_t struct_size;
  int64_t vertex_count;
  const int64_t *ids;
  const int64_t *offsets;
  const int64_t *neighbors;
  const double *weights;
  const double *edge_weights;
  int parts;
} mtn_graph_desc;
void mtn_graph_partition(mtn_context *ctx, const mtn_graph_desc *graph, int *owners);
void mtn_graph_balancer(mtn_adaptive *grid, const double *work, int *owners);
void mtn_option_balancer(mtn_context *ctx, mtn_adaptive_desc *desc);
void mtn_mesh_partition(mtn_mesh *mesh, const double *weights);
int64_t mtn_mesh_repartition(mtn_mesh *mesh, const double *weights);
int64_t mtn_mesh_rebalance(mtn_mesh *mesh, const mtn_field *work);
double mtn_mesh_imbalance(mtn_mesh *mesh, const double *weights);
void mtn_mesh_cut(mtn_mesh *mesh, int64_t *between_nodes, int64_t *within_nodes);
void mtn_mesh_report_partition(mtn_mesh *mesh, const double *weights);
mtn_particles *mtn_grid_particles(mtn_grid *grid, int64_t count);
typedef enum 
{
  MTN_NEAREST_POINT = 1,
  MTN_CLOUD_IN_CELL,
  MTN_TRIANGULAR_CLOUD
} mtn_cloud;
void mtn_particles_deposit(mtn_particles *particles, mtn_cloud cloud, mtn_field *onto, double factor, const mtn_field *amounts, int first);
void mtn_particles_sample(mtn_particles *particles, mtn_cloud cloud, mtn_field *from, mtn_field *values, int first);
typedef struct mtn_probes mtn_probes;
mtn_probes *mtn_probes_create(mtn_mesh *mesh, int64_t count, const double *points);
void mtn_probes_destroy(mtn_probes *probes);
int64_t mtn_probes_cell(const mtn_probes *probes, int64_t point);
void mtn_probes_evaluate(mtn_probes *probes, mtn_field *field, double *values);
void mtn_mesh_nearest_node(const mtn_mesh *mesh, const double point[3], double nearest[3]);
void mtn_field_interpolate(mtn_field *to, mtn_field *from);
void mtn_random_uniform(uint64_t seed, int64_t id, int64_t stream, int64_t count, double *values);
void mtn_random_normal(uint64_t seed, int64_t id, int64_t stream, int64_t count, double *values);
typedef struct mtn_raster mtn_raster;
mtn_raster *mtn_raster_result(mtn_context *ctx, const char *name, mtn_type type, int64_t width, int64_t height);
mtn_raster *mtn_raster_png(mtn_context *ctx, const char *path, int64_t width, int64_t height);
void mtn_raster_put(mtn_raster *raster, int64_t first_row, int64_t rows, const void *values);
void mtn_raster_close(mtn_raster *raster);
void mtn_field_gradient(mtn_field *gradient, mtn_field *field);
typedef struct mtn_recovery mtn_recovery;
enum 
{
  MTN_MOST_RECOVERED = 9
};
typedef void mtn_sampler(const mtn_element *cell, const mtn_rule *rule, double *values, void *user);
typedef struct 
{
  size_t struct_size;
  int components;
  mtn_sampler *sampler;
  void *user;
  int read_count;
  mtn_field * const *reads;
  mtn_field *regions;
} mtn_recovery_desc;
mtn_recovery *mtn_recovery_create(mtn_mesh *mesh, const mtn_recovery_desc *desc);
void mtn_recovery_destroy(mtn_recovery *recovery);
typedef double mtn_magnitude(const double *values);
void mtn_recovery_at_nodes(const mtn_recovery *recovery, mtn_magnitude *magnitude, mtn_field *field);
void mtn_recovery_in_cell(const mtn_recovery *recovery, const mtn_element *cell, double *values);
void mtn_recovery_at_probes(const mtn_recovery *recovery, mtn_probes *probes, double *values);
void mtn_report(mtn_context *ctx, const char *key, double value);
void mtn_report_int(mtn_context *ctx, const char *key, int64_t value);
void mtn_report_text(mtn_context *ctx, const char *key, const char *value);
void mtn_report_json(mtn_context *ctx, const char *key, const char *json);
void mtn_report_name_components(mtn_context *ctx, const char *key, const char *member, const char *names);
void mtn_region_begin(mtn_context *ctx, const char *name);
double mtn_region_end(mtn_context *ctx);
typedef struct mtn_roster mtn_roster;
mtn_roster *mtn_roster_range(mtn_context *ctx, int first, int count, int stride);
mtn_roster *mtn_roster_create(mtn_context *ctx, int count, const int *ranks);
void mtn_roster_destroy(mtn_roster *roster);
int mtn_roster_size(const mtn_roster *roster);
int mtn_roster_member(const mtn_roster *roster, int position);
int mtn_roster_position(const mtn_roster *roster, int rank);
int mtn_roster_translate(const mtn_roster *from, int position, const mtn_roster *to);
mtn_roster *mtn_roster_union(const mtn_roster *a, const mtn_roster *b);
mtn_roster *mtn_roster_intersection(const mtn_roster *a, const mtn_roster *b);
mtn_roster *mtn_roster_difference(const mtn_roster *a, const mtn_roster *b);
mtn_roster *mtn_roster_include(const mtn_roster *roster, const mtn_roster *positions);
typedef struct mtn_stream mtn_stream;
typedef struct 
{
  size_t struct_size;
  mtn_context *from;
  mtn_context *to;
  int64_t depth;
} mtn_stream_desc;
mtn_stream *mtn_stream_create(mtn_context *ctx, const mtn_stream_desc *desc);
void mtn_stream_send(mtn_stream *stream, int64_t count, size_t record_size, const void *records);
void mtn_stream_send_field(mtn_stream *stream, const mtn_field *field);
void mtn_stream_serve(mtn_stream *stream);
void mtn_stream_end(mtn_stream *stream);
const void *mtn_stream_receive(mtn_stream *stream, size_t record_size, int64_t *count);
bool mtn_stream_receive_field(mtn_stream *stream, mtn_field *field);
void mtn_stream_destroy(mtn_stream *stream);
mtn_context *mtn_team_by_color(mtn_context *ctx, int color);
mtn_context *mtn_team_by_node(mtn_context *ctx);
mtn_context *mtn_team_by_row(mtn_context *ctx, int columns);
mtn_context *mtn_team_by_column(mtn_context *ctx, int columns);
mtn_context *mtn_team_by_program(mtn_context *ctx);
mtn_context *mtn_team_from_roster(mtn_context *ctx, const mtn_roster *roster);
const mtn_roster *mtn_team_roster(const mtn_context *team);
void mtn_team_destroy(mtn_context *team);
typedef struct mtn_transfer mtn_transfer;
typedef struct 
{
  size_t struct_size;
  const mtn_layout *source;
  const mtn_layout *target;
  int fields;
  const mtn_entry *entries;
  const int64_t *source_ids;
} mtn_transfer_desc;
mtn_transfer *mtn_transfer_create(mtn_context *ctx, const mtn_transfer_desc *desc);
void mtn_transfer_destroy(mtn_transfer *transfer);
void mtn_transfer_forward(mtn_transfer *transfer, mtn_field * const *to, mtn_field * const *from);
void mtn_transfer_backward(mtn_transfer *transfer, mtn_field * const *to, mtn_field * const *from);
typedef struct mtn_accumulator mtn_accumulator;
mtn_accumulator *mtn_accumulator_create(const mtn_layout *layout, int components);
void mtn_accumulator_destroy(mtn_accumulator *accumulator);
void mtn_accumulator_add(mtn_accumulator *accumulator, int thread, int64_t count, const int64_t *ids, const double *terms);
void mtn_accumulator_flush(mtn_accumulator *accumulator, mtn_field *field);
typedef struct mtn_tree mtn_tree;
typedef struct 
{
  double lower[3];
  double upper[3];
  double center[3];
  double reach;
  void *moments;
} mtn_tree_cell;
typedef struct 
{
  int64_t count;
  const double *bodies;
  double *results;
  double lower[3];
  double upper[3];
} mtn_tree_group;
typedef void mtn_tree_bodies_kernel(mtn_tree_cell *leaf, int64_t count, const double *bodies, void *user);
typedef void mtn_tree_merge_kernel(mtn_tree_cell *parent, int64_t count, const void * const *children_moments, void *user);
typedef void mtn_tree_far_kernel(const mtn_tree_group *targets, int64_t count, const void * const *moments, void *user);
typedef void mtn_tree_near_kernel(const mtn_tree_group *targets, int64_t count, const double *sources, void *user);
typedef struct 
{
  size_t struct_size;
  int source_count;
  int result_count;
  mtn_field * const *sources;
  mtn_field * const *results;
  size_t moments_size;
  mtn_tree_bodies_kernel *summarize;
  mtn_tree_merge_kernel *merge;
  mtn_tree_near_kernel *near;
  mtn_tree_far_kernel *far;
  double theta;
  void *user;
} mtn_tree_desc;
mtn_tree *mtn_tree_create(mtn_particles *particles, const mtn_tree_desc *desc);
void mtn_tree_destroy(mtn_tree *tree);
void mtn_tree_only(mtn_tree *tree, mtn_field *mask);
void mtn_tree_evaluate(mtn_tree *tree);
int64_t mtn_tree_interactions(const mtn_tree *tree);
typedef enum 
{
  MTN_YAML_TEXT,
  MTN_YAML_LIST,
  MTN_YAML_MAP
} mtn_yaml_kind;
typedef struct mtn_yaml
{
  mtn_yaml_kind kind;
  int line;
  const char *file;
  const char *key;
  const char *text;
  int64_t count;
  const struct mtn_yaml * const *items;
} mtn_yaml;
const mtn_yaml *mtn_yaml_read(mtn_context *ctx, const char *path);
const mtn_yaml *mtn_yaml_find(const mtn_yaml *map, const char *key);
bool mtn_yaml_check_keys(mtn_context *ctx, const mtn_yaml *map, const char *keys);
double mtn_yaml_real(mtn_context *ctx, const mtn_yaml *node, double fallback);
int mtn_yaml_choice(mtn_context *ctx, const mtn_yaml *node, const char *choices, int fallback);
void mtn_yaml_refuse_text(mtn_context *ctx, const mtn_yaml *node, const char *text);
mtn_context *mtn_start_on_fortran(int comm, int argc, char **argv, const mtn_program_desc *program);
int mtn_comm_fortran(const mtn_context *ctx);
int mtn_grid_comm_fortran(mtn_grid *grid);
"""

SIGNATURES: dict[str, tuple[str, list[tuple[str, str, bool]]]] = {
    'mtn_box_extents': ('ptrdiff_t', [('box', 'mtn_box', False), ('first', 'int64_t', True), ('size', 'int64_t', True)]),
    'mtn_grid_create': ('mtn_grid', [('ctx', 'mtn_context', True), ('desc', 'mtn_grid_desc', False)]),
    'mtn_grid_destroy': ('void', [('grid', 'mtn_grid', True)]),
    'mtn_grid_field': ('mtn_field', [('grid', 'mtn_grid', True), ('name', 'char', False)]),
    'mtn_grid_field_at': ('mtn_field', [('grid', 'mtn_grid', True), ('name', 'char', False), ('location', 'mtn_location', True), ('sides', 'mtn_boundary', False)]),
    'mtn_grid_field_create': ('mtn_field', [('grid', 'mtn_grid', True), ('desc', 'mtn_grid_field_desc', False)]),
    'mtn_grid_fill': ('void', [('grid', 'mtn_grid', True), ('field', 'mtn_field', True), ('value', 'mtn_grid_fill_value', True), ('user', 'void', True)]),
    'mtn_grid_fill_components': ('void', [('grid', 'mtn_grid', True), ('field', 'mtn_field', True), ('values', 'mtn_grid_fill_components_values', True), ('user', 'void', True)]),
    'mtn_grid_owned': ('mtn_box', [('field', 'mtn_field', False)]),
    'mtn_operator_create': ('mtn_operator', [('layout', 'mtn_layout', True), ('desc', 'mtn_operator_desc', False)]),
    'mtn_operator_destroy': ('void', [('op', 'mtn_operator', True)]),
    'mtn_operator_apply': ('void', [('op', 'mtn_operator', True), ('x', 'mtn_field', True), ('y', 'mtn_field', True)]),
    'mtn_option_solver': ('void', [('ctx', 'mtn_context', True), ('name', 'char', False), ('desc', 'mtn_solver_desc', True)]),
    'mtn_operator_solver': ('mtn_solver', [('system', 'mtn_operator', True), ('preconditioner', 'mtn_operator', True), ('desc', 'mtn_solver_desc', False)]),
    'mtn_solver_destroy': ('void', [('solver', 'mtn_solver', True)]),
    'mtn_solver_set_tolerance': ('void', [('solver', 'mtn_solver', True), ('tolerance', 'double', True)]),
    'mtn_solver_solve': ('bool', [('solver', 'mtn_solver', True), ('b', 'mtn_field', False), ('x', 'mtn_field', True)]),
    'mtn_solver_iterations': ('int64_t', [('solver', 'mtn_solver', False)]),
    'mtn_solver_residual': ('double', [('solver', 'mtn_solver', False)]),
    'mtn_solver_outcome_code': ('mtn_solver_status', [('solver', 'mtn_solver', False)]),
    'mtn_solver_outcome': ('char', [('solver', 'mtn_solver', False)]),
    'mtn_solver_method': ('char', [('solver', 'mtn_solver', False)]),
    'mtn_matrix_create': ('mtn_matrix', [('layout', 'mtn_layout', True), ('desc', 'mtn_matrix_desc', False)]),
    'mtn_matrix_destroy': ('void', [('matrix', 'mtn_matrix', True)]),
    'mtn_matrix_apply': ('void', [('matrix', 'mtn_matrix', True), ('x', 'mtn_field', True), ('y', 'mtn_field', True)]),
    'mtn_matrix_zero': ('void', [('matrix', 'mtn_matrix', True)]),
    'mtn_matrix_scale': ('void', [('matrix', 'mtn_matrix', True), ('a', 'double', True)]),
    'mtn_matrix_add': ('void', [('matrix', 'mtn_matrix', True), ('a', 'double', True), ('other', 'mtn_matrix', False)]),
    'mtn_matrix_add_diagonal': ('void', [('matrix', 'mtn_matrix', True), ('a', 'double', True), ('diagonal', 'mtn_field', False)]),
    'mtn_matrix_add_by_slot': ('void', [('matrix', 'mtn_matrix', True), ('count', 'int64_t', True), ('rows', 'int64_t', False), ('columns', 'int64_t', False), ('values', 'double', False)]),
    'mtn_matrix_add_by_id': ('void', [('matrix', 'mtn_matrix', True), ('count', 'int64_t', True), ('rows', 'int64_t', False), ('columns', 'int64_t', False), ('values', 'double', False)]),
    'mtn_matrix_constrain': ('void', [('matrix', 'mtn_matrix', True), ('fixed', 'mtn_field', True), ('x', 'mtn_field', True), ('b', 'mtn_field', True)]),
    'mtn_matrix_confine': ('void', [('matrix', 'mtn_matrix', True), ('projectors', 'mtn_field', True), ('weight', 'double', True)]),
    'mtn_matrix_operator': ('mtn_operator', [('matrix', 'mtn_matrix', True)]),
    'mtn_matrix_preconditioner': ('mtn_operator', [('matrix', 'mtn_matrix', True), ('desc', 'mtn_solver_desc', False)]),
    'mtn_solver_create': ('mtn_solver', [('matrix', 'mtn_matrix', True), ('desc', 'mtn_solver_desc', False)]),
    'mtn_grid_loop': ('mtn_loop', [('grid', 'mtn_grid', True), ('kernel', 'mtn_box_kernel', True), ('user', 'void', True)]),
    'mtn_layout_loop': ('mtn_loop', [('layout', 'mtn_layout', True), ('kernel', 'mtn_slot_kernel', True), ('user', 'void', True)]),
    'mtn_loop_destroy': ('void', [('loop', 'mtn_loop', True)]),
    'mtn_loop_reads': ('void', [('loop', 'mtn_loop', True), ('field', 'mtn_field', True)]),
    'mtn_loop_reads_pointwise': ('void', [('loop', 'mtn_loop', True), ('field', 'mtn_field', True)]),
    'mtn_loop_writes': ('void', [('loop', 'mtn_loop', True), ('field', 'mtn_field', True)]),
    'mtn_loop_updates': ('void', [('loop', 'mtn_loop', True), ('field', 'mtn_field', True)]),
    'mtn_loop_updates_pointwise': ('void', [('loop', 'mtn_loop', True), ('field', 'mtn_field', True)]),
    'mtn_loop_rotates': ('void', [('loop', 'mtn_loop', True), ('field', 'mtn_field', True), ('old', 'mtn_field', True)]),
    'mtn_loop_uses': ('mtn_loop', [('loop', 'mtn_loop', True), ('count', 'int', True), ('declarations', 'mtn_declaration', False)]),
    'mtn_loop_reduces': ('int', [('loop', 'mtn_loop', True), ('op', 'mtn_op', True)]),
    'mtn_loop_integrates': ('int', [('loop', 'mtn_loop', True)]),
    'mtn_loop_only': ('void', [('loop', 'mtn_loop', True), ('mask', 'mtn_field', True)]),
    'mtn_loop_iterate': ('void', [('loop', 'mtn_loop', True), ('steps', 'int64_t', True)]),
    'mtn_loop_result': ('double', [('loop', 'mtn_loop', False), ('reduction', 'int', True)]),
    'mtn_loop_evaluate': ('double', [('loop', 'mtn_loop', True), ('op', 'mtn_op', True)]),
    'mtn_loop_operator': ('mtn_operator', [('loop', 'mtn_loop', True)]),
    'mtn_loop_matrix': ('mtn_matrix', [('loop', 'mtn_loop', True)]),
    'mtn_loop_solver': ('mtn_solver', [('loop', 'mtn_loop', True), ('desc', 'mtn_solver_desc', False)]),
    'mtn_adaptive_create': ('mtn_adaptive', [('ctx', 'mtn_context', True), ('coarsest', 'mtn_grid_desc', False), ('desc', 'mtn_adaptive_desc', False)]),
    'mtn_adaptive_destroy': ('void', [('grid', 'mtn_adaptive', True)]),
    'mtn_adaptive_field': ('mtn_field', [('grid', 'mtn_adaptive', True), ('name', 'char', False)]),
    'mtn_adaptive_field_create': ('mtn_field', [('grid', 'mtn_adaptive', True), ('desc', 'mtn_grid_field_desc', False)]),
    'mtn_adaptive_fill': ('void', [('grid', 'mtn_adaptive', True), ('field', 'mtn_field', True), ('value', 'mtn_adaptive_fill_value', True), ('user', 'void', True)]),
    'mtn_adaptive_fill_components': ('void', [('grid', 'mtn_adaptive', True), ('field', 'mtn_field', True), ('values', 'mtn_adaptive_fill_components_values', True), ('user', 'void', True)]),
    'mtn_adaptive_integral': ('double', [('grid', 'mtn_adaptive', True), ('field', 'mtn_field', True), ('component', 'int', True)]),
    'mtn_adaptive_sample': ('void', [('to', 'mtn_field', True), ('from', 'mtn_field', True)]),
    'mtn_adaptive_loop': ('mtn_loop', [('grid', 'mtn_adaptive', True), ('kernel', 'mtn_box_kernel', True), ('user', 'void', True)]),
    'mtn_adaptive_flux_loop': ('mtn_loop', [('grid', 'mtn_adaptive', True), ('kernel', 'mtn_box_kernel', True), ('user', 'void', True)]),
    'mtn_adaptive_regrid': ('bool', [('grid', 'mtn_adaptive', True), ('tags', 'mtn_loop', True)]),
    'mtn_adaptive_refine': ('bool', [('grid', 'mtn_adaptive', True), ('tags', 'mtn_loop', True)]),
    'mtn_adaptive_gradient_tags': ('mtn_loop', [('grid', 'mtn_adaptive', True), ('field', 'mtn_field', True), ('component', 'int', True), ('absolute', 'double', True), ('relative', 'double', True)]),
    'mtn_adaptive_cells': ('int64_t', [('grid', 'mtn_adaptive', False)]),
    'mtn_adaptive_block_count': ('int64_t', [('grid', 'mtn_adaptive', False)]),
    'mtn_adaptive_block': ('mtn_box', [('grid', 'mtn_adaptive', False), ('block', 'int64_t', True)]),
    'mtn_adaptive_move': ('void', [('grid', 'mtn_adaptive', True), ('owners', 'int', False)]),
    'mtn_adaptive_imbalance': ('double', [('grid', 'mtn_adaptive', True)]),
    'mtn_adaptive_report': ('void', [('grid', 'mtn_adaptive', True)]),
    'mtn_tally_start': ('void', [('tally', 'mtn_tally', True), ('op', 'mtn_op', True)]),
    'mtn_tally_add': ('void', [('tally', 'mtn_tally', True), ('count', 'int64_t', True), ('terms', 'double', False)]),
    'mtn_tally_add_products': ('void', [('tally', 'mtn_tally', True), ('count', 'int64_t', True), ('x', 'double', False), ('y', 'double', False)]),
    'mtn_tally_merge': ('void', [('tally', 'mtn_tally', True), ('other', 'mtn_tally', False)]),
    'mtn_tally_value': ('double', [('tally', 'mtn_tally', False)]),
    'mtn_tally_reduce': ('void', [('ctx', 'mtn_context', True), ('count', 'int', True), ('tallies', 'mtn_tally', False), ('values', 'double', True)]),
    'mtn_tallies_create': ('mtn_tallies', [('ctx', 'mtn_context', True), ('count', 'int', True), ('op', 'mtn_op', True)]),
    'mtn_tallies_destroy': ('void', [('set', 'mtn_tallies', True)]),
    'mtn_tallies_of': ('mtn_tally', [('set', 'mtn_tallies', True), ('thread', 'int', True)]),
    'mtn_tallies_reduce': ('void', [('set', 'mtn_tallies', True), ('values', 'double', True)]),
    'mtn_layout_create': ('mtn_layout', [('ctx', 'mtn_context', True), ('owned', 'int64_t', True), ('owned_ids', 'int64_t', False), ('ghosts', 'int64_t', True), ('ghost_ids', 'int64_t', False)]),
    'mtn_layout_destroy': ('void', [('layout', 'mtn_layout', True)]),
    'mtn_layout_owned': ('int64_t', [('layout', 'mtn_layout', False)]),
    'mtn_layout_slots': ('int64_t', [('layout', 'mtn_layout', False)]),
    'mtn_layout_total': ('int64_t', [('layout', 'mtn_layout', False)]),
    'mtn_layout_id': ('int64_t', [('layout', 'mtn_layout', False), ('slot', 'int64_t', True)]),
    'mtn_layout_span_count': ('int64_t', [('layout', 'mtn_layout', False)]),
    'mtn_layout_span': ('mtn_span', [('layout', 'mtn_layout', False), ('index', 'int64_t', True)]),
    'mtn_layout_migrate': ('void', [('layout', 'mtn_layout', True), ('owners', 'int', False)]),
    'mtn_layout_plan': ('mtn_plan', [('layout', 'mtn_layout', True)]),
    'mtn_field_create': ('mtn_field', [('layout', 'mtn_layout', True), ('name', 'char', False), ('type', 'mtn_type', True), ('components', 'int', True)]),
    'mtn_field_destroy': ('void', [('field', 'mtn_field', True)]),
    'mtn_field_name_components': ('void', [('field', 'mtn_field', True), ('names', 'char', False)]),
    'mtn_field_layout': ('mtn_layout', [('field', 'mtn_field', False)]),
    'mtn_field_name': ('char', [('field', 'mtn_field', False)]),
    'mtn_field_type': ('mtn_type', [('field', 'mtn_field', False)]),
    'mtn_field_components': ('int', [('field', 'mtn_field', False)]),
    'mtn_field_component_names': ('char', [('field', 'mtn_field', False)]),
    'mtn_field_view': ('void', [('field', 'mtn_field', False)]),
    'mtn_field_edit': ('void', [('field', 'mtn_field', True)]),
    'mtn_field_data': ('void', [('field', 'mtn_field', True)]),
    'mtn_field_update_ghosts': ('void', [('field', 'mtn_field', True)]),
    'mtn_field_sum': ('double', [('field', 'mtn_field', False)]),
    'mtn_field_min': ('double', [('field', 'mtn_field', False)]),
    'mtn_field_max': ('double', [('field', 'mtn_field', False)]),
    'mtn_field_dot': ('double', [('x', 'mtn_field', False), ('y', 'mtn_field', False)]),
    'mtn_field_tally': ('void', [('x', 'mtn_field', False), ('y', 'mtn_field', False), ('tally', 'mtn_tally', True)]),
    'mtn_field_digest': ('uint64_t', [('count', 'int', True), ('fields', 'mtn_field', True)]),
    'mtn_field_fill': ('void', [('x', 'mtn_field', True), ('value', 'double', True)]),
    'mtn_field_copy': ('void', [('to', 'mtn_field', True), ('from', 'mtn_field', False)]),
    'mtn_field_scale': ('void', [('x', 'mtn_field', True), ('a', 'double', True)]),
    'mtn_field_axpby': ('void', [('y', 'mtn_field', True), ('a', 'double', True), ('x', 'mtn_field', False), ('b', 'double', True)]),
    'mtn_field_multiply': ('void', [('z', 'mtn_field', True), ('x', 'mtn_field', False), ('y', 'mtn_field', False)]),
    'mtn_field_divide': ('void', [('z', 'mtn_field', True), ('x', 'mtn_field', False), ('y', 'mtn_field', False)]),
    'mtn_field_norm': ('double', [('x', 'mtn_field', False), ('kind', 'mtn_norm_kind', True)]),
    'mtn_field_bounds': ('void', [('x', 'mtn_field', False), ('low', 'double', True), ('high', 'double', True)]),
    'mtn_field_extrema': ('void', [('x', 'mtn_field', False), ('component', 'int', True), ('least', 'mtn_extremum', True), ('greatest', 'mtn_extremum', True)]),
    'mtn_shape_nodes': ('int', [('shape', 'mtn_shape', True)]),
    'mtn_shape_dimension': ('int', [('shape', 'mtn_shape', True)]),
    'mtn_shape_name': ('char', [('shape', 'mtn_shape', True)]),
    'mtn_mesh_create': ('mtn_mesh', [('ctx', 'mtn_context', True), ('desc', 'mtn_mesh_desc', False)]),
    'mtn_mesh_destroy': ('void', [('mesh', 'mtn_mesh', True)]),
    'mtn_mesh_refine': ('mtn_mesh', [('mesh', 'mtn_mesh', True), ('times', 'int64_t', True)]),
    'mtn_mesh_raise_order': ('mtn_mesh', [('mesh', 'mtn_mesh', True)]),
    'mtn_mesh_order': ('int', [('mesh', 'mtn_mesh', False)]),
    'mtn_mesh_move': ('void', [('mesh', 'mtn_mesh', True), ('owners', 'int', False)]),
    'mtn_mesh_dimension': ('int', [('mesh', 'mtn_mesh', False)]),
    'mtn_mesh_nodes': ('mtn_layout', [('mesh', 'mtn_mesh', False)]),
    'mtn_mesh_elements': ('mtn_layout', [('mesh', 'mtn_mesh', False), ('dimension', 'int', True)]),
    'mtn_mesh_coordinates': ('mtn_field', [('mesh', 'mtn_mesh', False)]),
    'mtn_mesh_element': ('mtn_shape', [('mesh', 'mtn_mesh', False), ('dimension', 'int', True), ('slot', 'int64_t', True), ('nodes', 'int64_t', True)]),
    'mtn_mesh_element_tag': ('int64_t', [('mesh', 'mtn_mesh', False), ('dimension', 'int', True), ('slot', 'int64_t', True)]),
    'mtn_mesh_node_tag': ('int64_t', [('mesh', 'mtn_mesh', False), ('slot', 'int64_t', True)]),
    'mtn_mesh_group_count': ('int', [('mesh', 'mtn_mesh', False)]),
    'mtn_mesh_group': ('mtn_group', [('mesh', 'mtn_mesh', False), ('group', 'int', True)]),
    'mtn_mesh_element_group': ('int', [('mesh', 'mtn_mesh', False), ('dimension', 'int', True), ('slot', 'int64_t', True), ('which', 'int', True)]),
    'mtn_mesh_in_group': ('bool', [('mesh', 'mtn_mesh', False), ('group', 'int', True), ('slot', 'int64_t', True)]),
    'mtn_mesh_outer_boundary': ('int', [('mesh', 'mtn_mesh', True)]),
    'mtn_mesh_bodies': ('int64_t', [('mesh', 'mtn_mesh', True), ('body', 'mtn_field', True)]),
    'mtn_mesh_parts': ('int64_t', [('mesh', 'mtn_mesh', True), ('part', 'mtn_field', True)]),
    'mtn_connected_components': ('void', [('count', 'int32_t', True), ('edges', 'int64_t', True), ('ends', 'int32_t', False), ('labels', 'int32_t', True)]),
    'mtn_mesh_touching': ('mtn_contact', [('mesh', 'mtn_mesh', True), ('labels', 'mtn_field', False), ('count', 'int64_t', True)]),
    'mtn_mesh_matrix': ('mtn_matrix', [('mesh', 'mtn_mesh', True), ('components', 'int', True)]),
    'mtn_mesh_element_loop': ('mtn_loop', [('mesh', 'mtn_mesh', True), ('dimension', 'int', True), ('kernel', 'mtn_element_kernel', True), ('user', 'void', True)]),
    'mtn_loop_assembles': ('void', [('loop', 'mtn_loop', True), ('matrix', 'mtn_matrix', True), ('vector', 'mtn_field', True)]),
    'mtn_mesh_assemble': ('void', [('mesh', 'mtn_mesh', True), ('dimension', 'int', True), ('kernel', 'mtn_element_kernel', True), ('user', 'void', True), ('count', 'int', True), ('reads', 'mtn_field', True), ('matrix', 'mtn_matrix', True), ('vector', 'mtn_field', True)]),
    'mtn_mesh_add_faces': ('void', [('mesh', 'mtn_mesh', True), ('layers', 'int', True)]),
    'mtn_mesh_cell_loop': ('mtn_loop', [('mesh', 'mtn_mesh', True), ('kernel', 'mtn_cell_kernel', True), ('user', 'void', True)]),
    'mtn_mesh_for_cells': ('void', [('mesh', 'mtn_mesh', True), ('kernel', 'mtn_cell_kernel', True), ('user', 'void', True), ('count', 'int', True), ('reads', 'mtn_field', True)]),
    'mtn_team_broadcast': ('bool', [('team', 'mtn_context', True), ('data', 'void', True), ('count', 'int64_t', True), ('type', 'mtn_type', True), ('root', 'int', True)]),
    'mtn_team_reduce': ('bool', [('team', 'mtn_context', True), ('mine', 'void', False), ('result', 'void', True), ('count', 'int64_t', True), ('type', 'mtn_type', True), ('op', 'mtn_op', True), ('root', 'int', True)]),
    'mtn_team_allreduce': ('bool', [('team', 'mtn_context', True), ('mine', 'void', False), ('result', 'void', True), ('count', 'int64_t', True), ('type', 'mtn_type', True), ('op', 'mtn_op', True)]),
    'mtn_team_gather': ('bool', [('team', 'mtn_context', True), ('mine', 'void', False), ('count', 'int64_t', True), ('all', 'void', True), ('counts', 'int64_t', False), ('type', 'mtn_type', True), ('root', 'int', True)]),
    'mtn_team_allgather': ('bool', [('team', 'mtn_context', True), ('mine', 'void', False), ('count', 'int64_t', True), ('all', 'void', True), ('counts', 'int64_t', False), ('type', 'mtn_type', True)]),
    'mtn_team_scatter': ('bool', [('team', 'mtn_context', True), ('all', 'void', False), ('counts', 'int64_t', False), ('mine', 'void', True), ('count', 'int64_t', True), ('type', 'mtn_type', True), ('root', 'int', True)]),
    'mtn_team_alltoall': ('bool', [('team', 'mtn_context', True), ('sent', 'void', False), ('sent_counts', 'int64_t', False), ('received', 'void', True), ('received_counts', 'int64_t', False), ('type', 'mtn_type', True)]),
    'mtn_start': ('mtn_context', [('argc', 'int', True), ('argv', 'char', True)]),
    'mtn_start_program': ('mtn_context', [('argc', 'int', True), ('argv', 'char', True), ('program', 'mtn_program_desc', False)]),
    'mtn_finish': ('int', [('ctx', 'mtn_context', True)]),
    'mtn_version': ('char', []),
    'mtn_rank': ('int', [('ctx', 'mtn_context', False)]),
    'mtn_ranks': ('int', [('ctx', 'mtn_context', False)]),
    'mtn_threads': ('int', [('ctx', 'mtn_context', False)]),
    'mtn_vector_bits': ('int', [('ctx', 'mtn_context', True)]),
    'mtn_fail_text': ('void', [('ctx', 'mtn_context', True), ('status', 'mtn_status', True), ('text', 'char', False)]),
    'mtn_kernel_fail': ('void', [('text', 'char', False)]),
    'mtn_ok': ('bool', [('ctx', 'mtn_context', False)]),
    'mtn_agree': ('bool', [('ctx', 'mtn_context', True)]),
    'mtn_error_message': ('char', [('ctx', 'mtn_context', False)]),
    'mtn_error_clear': ('bool', [('ctx', 'mtn_context', True)]),
    'mtn_note_text': ('void', [('ctx', 'mtn_context', False), ('text', 'char', False)]),
    'mtn_warn_text': ('void', [('ctx', 'mtn_context', False), ('text', 'char', False)]),
    'mtn_alloc': ('void', [('ctx', 'mtn_context', True), ('count', 'int64_t', True), ('size', 'size_t', True)]),
    'mtn_free': ('void', [('ctx', 'mtn_context', True), ('memory', 'void', True)]),
    'mtn_parallel_for': ('void', [('ctx', 'mtn_context', True), ('count', 'int64_t', True), ('grain', 'int64_t', True), ('kernel', 'mtn_range_kernel', True), ('user', 'void', True)]),
    'mtn_dense_create': ('mtn_dense', [('ctx', 'mtn_context', True), ('desc', 'mtn_dense_desc', False)]),
    'mtn_dense_destroy': ('void', [('matrix', 'mtn_dense', True)]),
    'mtn_dense_rows': ('int64_t', [('matrix', 'mtn_dense', False)]),
    'mtn_dense_columns': ('int64_t', [('matrix', 'mtn_dense', False)]),
    'mtn_dense_field': ('mtn_field', [('matrix', 'mtn_dense', False)]),
    'mtn_dense_for_tiles': ('void', [('matrix', 'mtn_dense', True), ('kernel', 'mtn_dense_kernel', True), ('user', 'void', True)]),
    'mtn_dense_multiply': ('void', [('c', 'mtn_dense', True), ('a', 'mtn_dense', False), ('b', 'mtn_dense', False), ('desc', 'mtn_product_desc', False)]),
    'mtn_dense_check_memory': ('int64_t', [('ctx', 'mtn_context', True), ('c', 'mtn_dense_desc', False), ('inner', 'int64_t', True), ('desc', 'mtn_product_desc', False)]),
    'mtn_dense_apply': ('void', [('matrix', 'mtn_dense', False), ('transpose', 'bool', True), ('x', 'double', False), ('y', 'double', True)]),
    'mtn_eigen_solve': ('int', [('a', 'mtn_operator', True), ('b', 'mtn_operator', True), ('count', 'int', True), ('values', 'double', True), ('vectors', 'mtn_field', True), ('desc', 'mtn_eigen_desc', False)]),
    'mtn_shape_reference': ('mtn_reference', [('shape', 'mtn_shape', True)]),
    'mtn_mesh_rule': ('mtn_rule', [('mesh', 'mtn_mesh', True), ('shape', 'mtn_shape', True), ('degree', 'int', True)]),
    'mtn_reference_sample': ('void', [('reference', 'mtn_reference', False), ('sample', 'mtn_sample', True)]),
    'mtn_batch_element': ('mtn_element', [('batch', 'mtn_element_batch', False), ('position', 'int64_t', True)]),
    'mtn_mesh_element_at': ('mtn_element', [('mesh', 'mtn_mesh', False), ('dimension', 'int', True), ('slot', 'int64_t', True), ('room', 'mtn_element_room', True)]),
    'mtn_element_frame': ('mtn_frame', [('element', 'mtn_element', False), ('sample', 'mtn_sample', False)]),
    'mtn_element_position': ('void', [('element', 'mtn_element', False), ('sample', 'mtn_sample', False), ('position', 'double', True)]),
    'mtn_element_gradients': ('void', [('element', 'mtn_element', False), ('rule', 'mtn_rule', False), ('weights', 'double', True), ('gradients', 'double', True)]),
    'mtn_element_interpolate': ('void', [('element', 'mtn_element', False), ('sample', 'mtn_sample', False), ('field', 'double', False), ('components', 'int', True), ('values', 'double', True)]),
    'mtn_element_slopes': ('void', [('element', 'mtn_element', False), ('rule', 'mtn_rule', False), ('field', 'double', False), ('components', 'int', True), ('slopes', 'double', True)]),
    'mtn_element_polynomials': ('mtn_polynomials', [('element', 'mtn_element', False), ('degree', 'int', True), ('rule', 'mtn_rule', False), ('weights', 'double', False)]),
    'mtn_polynomials_at': ('void', [('polynomials', 'mtn_polynomials', False), ('element', 'mtn_element', False), ('sample', 'mtn_sample', False), ('values', 'double', True)]),
    'mtn_quadrature_first': ('mtn_quadrature', [('batch', 'mtn_element_batch', False), ('degree', 'int', True)]),
    'mtn_quadrature_next': ('mtn_quadrature', [('at', 'mtn_quadrature', True)]),
    'mtn_quadrature_first_of': ('mtn_quadrature', [('batch', 'mtn_element_batch', False), ('desc', 'mtn_quadrature_desc', False)]),
    'mtn_shape_gradients': ('double', [('at', 'mtn_quadrature', True)]),
    'mtn_value_at': ('double', [('at', 'mtn_quadrature', True), ('input', 'int', True), ('component', 'int', True)]),
    'mtn_gradient_at': ('double', [('at', 'mtn_quadrature', True), ('input', 'int', True), ('component', 'int', True)]),
    'mtn_corners_at': ('mtn_quadrature', [('at', 'mtn_quadrature', True)]),
    'mtn_position_at': ('double', [('at', 'mtn_quadrature', True)]),
    'mtn_normal_at': ('double', [('at', 'mtn_quadrature', True)]),
    'mtn_inverse_jacobian_at': ('double', [('at', 'mtn_quadrature', True)]),
    'mtn_integral_at': ('double', [('at', 'mtn_quadrature', True), ('reduction', 'int', True)]),
    'mtn_mesh_group_loop': ('mtn_loop', [('mesh', 'mtn_mesh', True), ('group', 'char', False), ('kernel', 'mtn_element_kernel', True), ('user', 'void', True)]),
    'mtn_mesh_measure': ('double', [('mesh', 'mtn_mesh', True), ('group', 'char', False)]),
    'mtn_mesh_integral': ('double', [('mesh', 'mtn_mesh', True), ('group', 'char', False), ('field', 'mtn_field', True), ('component', 'int', True)]),
    'mtn_mesh_hold': ('mtn_field', [('mesh', 'mtn_mesh', True), ('group', 'char', False), ('x', 'mtn_field', True), ('desc', 'mtn_hold_desc', False)]),
    'mtn_mesh_side_cell': ('int64_t', [('mesh', 'mtn_mesh', True), ('side', 'int64_t', True)]),
    'mtn_plan_create': ('mtn_plan', [('ctx', 'mtn_context', True), ('ghosts', 'int64_t', True), ('slots', 'int64_t', False), ('owners', 'int', False), ('owner_slots', 'int64_t', False)]),
    'mtn_plan_destroy': ('void', [('plan', 'mtn_plan', True)]),
    'mtn_exchange_create': ('mtn_exchange', [('plan', 'mtn_plan', True), ('desc', 'mtn_exchange_desc', False)]),
    'mtn_exchange_destroy': ('void', [('exchange', 'mtn_exchange', True)]),
    'mtn_exchange_begin': ('void', [('exchange', 'mtn_exchange', True), ('arrays', 'void', True)]),
    'mtn_exchange_test': ('bool', [('exchange', 'mtn_exchange', True)]),
    'mtn_exchange_end': ('void', [('exchange', 'mtn_exchange', True)]),
    'mtn_route': ('void', [('ctx', 'mtn_context', True), ('count', 'int64_t', True), ('record_size', 'size_t', True), ('records', 'void', False), ('destinations', 'int', False), ('received', 'int64_t', True)]),
    'mtn_option_run_controls': ('void', [('ctx', 'mtn_context', True)]),
    'mtn_option_steps': ('int64_t', [('ctx', 'mtn_context', True), ('fallback', 'int64_t', True)]),
    'mtn_option_time': ('double', [('ctx', 'mtn_context', True), ('fallback', 'double', True)]),
    'mtn_run_open': ('mtn_run', [('ctx', 'mtn_context', True), ('steps', 'int64_t', True)]),
    'mtn_run_open_timed': ('mtn_run', [('ctx', 'mtn_context', True), ('end', 'double', True)]),
    'mtn_run_default_real': ('double', [('run', 'mtn_run', True), ('option', 'char', False), ('value', 'double', True)]),
    'mtn_run_default_choice': ('int', [('run', 'mtn_run', True), ('option', 'char', False), ('choices', 'char', False), ('value', 'int', True)]),
    'mtn_run_track': ('void', [('run', 'mtn_run', True), ('field', 'mtn_field', True)]),
    'mtn_run_track_fields': ('void', [('run', 'mtn_run', True), ('count', 'int', True), ('fields', 'mtn_field', True)]),
    'mtn_run_track_derived': ('void', [('run', 'mtn_run', True), ('field', 'mtn_field', True)]),
    'mtn_run_keep': ('void', [('run', 'mtn_run', True), ('field', 'mtn_field', True)]),
    'mtn_run_keep_real': ('void', [('run', 'mtn_run', True), ('name', 'char', False), ('value', 'double', True)]),
    'mtn_run_keep_int': ('void', [('run', 'mtn_run', True), ('name', 'char', False), ('value', 'int64_t', True)]),
    'mtn_run_keep_optional': ('void', [('run', 'mtn_run', True), ('field', 'mtn_field', True)]),
    'mtn_run_until': ('void', [('run', 'mtn_run', True), ('name', 'char', False), ('value', 'double', True), ('end', 'double', True)]),
    'mtn_run_equal_steps': ('void', [('run', 'mtn_run', True), ('dt', 'double', True)]),
    'mtn_run_before_write': ('void', [('run', 'mtn_run', True), ('hook', 'mtn_run_hook', True), ('user', 'void', True)]),
    'mtn_run_series': ('mtn_series', [('run', 'mtn_run', True), ('stem', 'char', False), ('suffix', 'char', False)]),
    'mtn_run_log': ('mtn_log', [('run', 'mtn_run', True), ('path', 'char', False), ('columns', 'char', False)]),
    'mtn_run_next': ('int64_t', [('run', 'mtn_run', True)]),
    'mtn_run_step': ('bool', [('run', 'mtn_run', True)]),
    'mtn_run_advance': ('double', [('run', 'mtn_run', True), ('dt', 'double', True)]),
    'mtn_run_fit_step': ('double', [('run', 'mtn_run', True), ('dt', 'double', True)]),
    'mtn_run_time': ('double', [('run', 'mtn_run', False)]),
    'mtn_run_end': ('void', [('run', 'mtn_run', True)]),
    'mtn_run_restarted': ('bool', [('run', 'mtn_run', False)]),
    'mtn_run_current_step': ('int64_t', [('run', 'mtn_run', False)]),
    'mtn_series_path': ('char', [('series', 'mtn_series', True)]),
    'mtn_log_row': ('void', [('log', 'mtn_log', True), ('count', 'int', True), ('values', 'double', False)]),
    'mtn_task_result': ('void', [('task', 'mtn_task', True), ('bytes', 'int64_t', True)]),
    'mtn_task_entry': ('void', [('task', 'mtn_task', True), ('field', 'mtn_field', False)]),
    'mtn_task_fail_text': ('void', [('task', 'mtn_task', True), ('text', 'char', False)]),
    'mtn_task_serve': ('void', [('task', 'mtn_task', True)]),
    'mtn_farm_create': ('mtn_farm', [('ctx', 'mtn_context', True), ('desc', 'mtn_farm_desc', False)]),
    'mtn_farm_destroy': ('void', [('farm', 'mtn_farm', True)]),
    'mtn_farm_field': ('mtn_field', [('farm', 'mtn_farm', True), ('name', 'char', False), ('type', 'mtn_type', True), ('components', 'int', True)]),
    'mtn_farm_run': ('void', [('farm', 'mtn_farm', True)]),
    'mtn_run_farm': ('void', [('run', 'mtn_run', True), ('farm', 'mtn_farm', True)]),
    'mtn_farm_sum': ('double', [('farm', 'mtn_farm', False), ('index', 'int', True)]),
    'mtn_fft_create': ('mtn_fft', [('model', 'mtn_field', True), ('desc', 'mtn_fft_desc', False)]),
    'mtn_fft_destroy': ('void', [('fft', 'mtn_fft', True)]),
    'mtn_fft_layout': ('mtn_layout', [('fft', 'mtn_fft', False)]),
    'mtn_fft_field': ('mtn_field', [('fft', 'mtn_fft', True), ('name', 'char', False)]),
    'mtn_fft_forward': ('void', [('fft', 'mtn_fft', True), ('spectrum', 'mtn_field', True), ('field', 'mtn_field', False)]),
    'mtn_fft_backward': ('void', [('fft', 'mtn_fft', True), ('field', 'mtn_field', True), ('spectrum', 'mtn_field', False)]),
    'mtn_fft_loop': ('mtn_loop', [('fft', 'mtn_fft', True), ('kernel', 'mtn_mode_kernel', True), ('user', 'void', True)]),
    'mtn_fft_poisson': ('void', [('fft', 'mtn_fft', True), ('f', 'mtn_field', False), ('u', 'mtn_field', True), ('desc', 'mtn_poisson_desc', False)]),
    'mtn_mesh_read': ('mtn_mesh', [('ctx', 'mtn_context', True), ('path', 'char', False)]),
    'mtn_field_read': ('void', [('name', 'char', False), ('field', 'mtn_field', True)]),
    'mtn_mesh_read_result': ('mtn_mesh', [('ctx', 'mtn_context', True), ('path', 'char', False)]),
    'mtn_field_read_result': ('void', [('path', 'char', False), ('name', 'char', False), ('field', 'mtn_field', True)]),
    'mtn_output_check': ('void', [('ctx', 'mtn_context', True), ('path', 'char', False)]),
    'mtn_field_write': ('void', [('path', 'char', False), ('count', 'int', True), ('fields', 'mtn_field', True)]),
    'mtn_field_write_result': ('void', [('count', 'int', True), ('fields', 'mtn_field', True)]),
    'mtn_matrix_write': ('void', [('path', 'char', False), ('matrix', 'mtn_matrix', True)]),
    'mtn_field_write_column': ('void', [('path', 'char', False), ('vector', 'mtn_field', False)]),
    'mtn_particle_file_open': ('mtn_particle_file', [('ctx', 'mtn_context', True), ('path', 'char', False), ('columns', 'char', False)]),
    'mtn_particle_file_close': ('void', [('file', 'mtn_particle_file', True)]),
    'mtn_particle_file_count': ('int64_t', [('file', 'mtn_particle_file', False)]),
    'mtn_particle_file_info': ('mtn_particle_info', [('file', 'mtn_particle_file', False)]),
    'mtn_particle_file_read_types': ('void', [('file', 'mtn_particle_file', True), ('types', 'mtn_field', True)]),
    'mtn_particle_file_carry': ('void', [('file', 'mtn_particle_file', True), ('particles', 'mtn_particles', True)]),
    'mtn_particle_file_read': ('void', [('file', 'mtn_particle_file', True), ('positions', 'mtn_field', True), ('velocities', 'mtn_field', True), ('masses', 'mtn_field', True), ('labels', 'mtn_field', True)]),
    'mtn_particle_file_columns': ('void', [('file', 'mtn_particle_file', True), ('names', 'char', False), ('field', 'mtn_field', True)]),
    'mtn_dense_file_open': ('mtn_dense_file', [('ctx', 'mtn_context', True), ('name', 'char', False), ('transpose', 'bool', True)]),
    'mtn_dense_file_close': ('void', [('file', 'mtn_dense_file', True)]),
    'mtn_dense_file_rows': ('int64_t', [('file', 'mtn_dense_file', False)]),
    'mtn_dense_file_columns': ('int64_t', [('file', 'mtn_dense_file', False)]),
    'mtn_dense_file_read': ('void', [('file', 'mtn_dense_file', True), ('matrix', 'mtn_dense', True)]),
    'mtn_dense_result_open': ('mtn_dense_result', [('count', 'int', True), ('matrices', 'mtn_dense', True)]),
    'mtn_dense_result_write': ('void', [('result', 'mtn_dense_result', True)]),
    'mtn_option_newton': ('void', [('ctx', 'mtn_context', True), ('name', 'char', False), ('desc', 'mtn_newton_desc', True)]),
    'mtn_newton_create': ('mtn_newton', [('u', 'mtn_field', True), ('desc', 'mtn_newton_desc', False)]),
    'mtn_newton_destroy': ('void', [('newton', 'mtn_newton', True)]),
    'mtn_newton_add_loop': ('void', [('newton', 'mtn_newton', True), ('loop', 'mtn_loop', True)]),
    'mtn_newton_shift': ('void', [('newton', 'mtn_newton', True), ('weight', 'double', True), ('mass', 'mtn_matrix', True), ('lumped', 'mtn_field', False), ('origin', 'mtn_field', False)]),
    'mtn_newton_evaluate': ('bool', [('newton', 'mtn_newton', True), ('r', 'mtn_field', True)]),
    'mtn_kernel_out_of_range': ('void', [('text', 'char', False)]),
    'mtn_newton_solve': ('bool', [('newton', 'mtn_newton', True)]),
    'mtn_newton_step': ('mtn_newton_status', [('newton', 'mtn_newton', True)]),
    'mtn_newton_steps': ('int64_t', [('newton', 'mtn_newton', False)]),
    'mtn_newton_iterations': ('int64_t', [('newton', 'mtn_newton', False)]),
    'mtn_newton_method': ('char', [('newton', 'mtn_newton', False)]),
    'mtn_newton_outcome_code': ('mtn_newton_status', [('newton', 'mtn_newton', False)]),
    'mtn_newton_outcome': ('char', [('newton', 'mtn_newton', False)]),
    'mtn_integrator_create': ('mtn_integrator', [('count', 'int', True), ('fields', 'mtn_field', True), ('rates', 'mtn_field', True), ('desc', 'mtn_integrator_desc', False)]),
    'mtn_loop_integrator': ('mtn_integrator', [('loop', 'mtn_loop', True), ('desc', 'mtn_integrator_desc', False)]),
    'mtn_integrator_destroy': ('void', [('integrator', 'mtn_integrator', True)]),
    'mtn_run_integrate': ('double', [('run', 'mtn_run', True), ('integrator', 'mtn_integrator', True), ('dt', 'double', True)]),
    'mtn_integrator_advance': ('void', [('integrator', 'mtn_integrator', True), ('from', 'double', True), ('to', 'double', True), ('dt', 'double', True)]),
    'mtn_integrator_steps': ('int64_t', [('integrator', 'mtn_integrator', False)]),
    'mtn_integrator_rejections': ('int64_t', [('integrator', 'mtn_integrator', False)]),
    'mtn_integrator_stages': ('int64_t', [('integrator', 'mtn_integrator', False)]),
    'mtn_lu_factor': ('int64_t', [('size', 'int64_t', True), ('matrix', 'double', True), ('least_pivot', 'double', True)]),
    'mtn_lu_solve': ('void', [('size', 'int64_t', True), ('factors', 'double', False), ('vector', 'double', True)]),
    'mtn_option_int': ('int64_t', [('ctx', 'mtn_context', True), ('name', 'char', False), ('fallback', 'int64_t', True), ('help', 'char', False)]),
    'mtn_option_real': ('double', [('ctx', 'mtn_context', True), ('name', 'char', False), ('fallback', 'double', True), ('help', 'char', False)]),
    'mtn_option_flag': ('bool', [('ctx', 'mtn_context', True), ('name', 'char', False), ('help', 'char', False)]),
    'mtn_option_sizes': ('void', [('ctx', 'mtn_context', True), ('name', 'char', False), ('count', 'int', True), ('sizes', 'int64_t', True), ('help', 'char', False)]),
    'mtn_option_reals': ('void', [('ctx', 'mtn_context', True), ('name', 'char', False), ('count', 'int', True), ('values', 'double', True), ('help', 'char', False)]),
    'mtn_option_reals_by_kind': ('void', [('ctx', 'mtn_context', True), ('name', 'char', False), ('fallback', 'double', True), ('count', 'int', True), ('values', 'double', True), ('help', 'char', False)]),
    'mtn_option_file': ('char', [('ctx', 'mtn_context', True), ('name', 'char', False), ('fallback', 'char', False), ('help', 'char', False)]),
    'mtn_option_text': ('char', [('ctx', 'mtn_context', True), ('name', 'char', False), ('fallback', 'char', False), ('help', 'char', False)]),
    'mtn_option_choice': ('int', [('ctx', 'mtn_context', True), ('name', 'char', False), ('choices', 'char', False), ('fallback', 'int', True), ('help', 'char', False)]),
    'mtn_option_given': ('bool', [('ctx', 'mtn_context', False), ('name', 'char', False)]),
    'mtn_option_mark_control': ('void', [('ctx', 'mtn_context', True), ('name', 'char', False)]),
    'mtn_option_refuse_text': ('void', [('ctx', 'mtn_context', True), ('name', 'char', False), ('text', 'char', False)]),
    'mtn_argument': ('char', [('ctx', 'mtn_context', True), ('name', 'char', False), ('help', 'char', False)]),
    'mtn_options_close': ('bool', [('ctx', 'mtn_context', True)]),
    'mtn_options_allow_late': ('void', [('ctx', 'mtn_context', True)]),
    'mtn_particles_create': ('mtn_particles', [('ctx', 'mtn_context', True), ('desc', 'mtn_particles_desc', False)]),
    'mtn_option_rebalance': ('void', [('ctx', 'mtn_context', True)]),
    'mtn_particles_destroy': ('void', [('particles', 'mtn_particles', True)]),
    'mtn_particles_layout': ('mtn_layout', [('particles', 'mtn_particles', False)]),
    'mtn_particles_positions': ('mtn_field', [('particles', 'mtn_particles', False)]),
    'mtn_particles_work': ('mtn_field', [('particles', 'mtn_particles', False)]),
    'mtn_particles_update': ('void', [('particles', 'mtn_particles', True)]),
    'mtn_particles_for_each': ('void', [('particles', 'mtn_particles', True), ('kernel', 'mtn_range_kernel', True), ('user', 'void', True)]),
    'mtn_particles_pair_loop': ('mtn_loop', [('particles', 'mtn_particles', True), ('kernel', 'mtn_pair_kernel', True), ('user', 'void', True)]),
    'mtn_particles_for_pairs': ('void', [('particles', 'mtn_particles', True), ('kernel', 'mtn_pair_kernel', True), ('user', 'void', True), ('count', 'int', True), ('reads', 'mtn_field', True)]),
    'mtn_particles_move': ('void', [('particles', 'mtn_particles', True), ('owners', 'int', False)]),
    'mtn_particles_add': ('int64_t', [('particles', 'mtn_particles', True), ('count', 'int64_t', True)]),
    'mtn_particles_copy': ('int64_t', [('particles', 'mtn_particles', True), ('copies', 'int64_t', False)]),
    'mtn_particles_remove': ('void', [('particles', 'mtn_particles', True), ('gone', 'bool', False)]),
    'mtn_particles_imbalance': ('double', [('particles', 'mtn_particles', True)]),
    'mtn_particles_rebalances': ('int64_t', [('particles', 'mtn_particles', False)]),
    'mtn_particles_gather': ('void', [('particles', 'mtn_particles', True), ('field', 'mtn_field', False), ('all', 'void', True)]),
    'mtn_particles_sum_loop': ('mtn_loop', [('particles', 'mtn_particles', True), ('kernel', 'mtn_pair_sums_kernel', True), ('user', 'void', True)]),
    'mtn_graph_partition': ('void', [('ctx', 'mtn_context', True), ('graph', 'mtn_graph_desc', False), ('owners', 'int', True)]),
    'mtn_graph_balancer': ('void', [('grid', 'mtn_adaptive', True), ('work', 'double', False), ('owners', 'int', True)]),
    'mtn_option_balancer': ('void', [('ctx', 'mtn_context', True), ('desc', 'mtn_adaptive_desc', True)]),
    'mtn_mesh_partition': ('void', [('mesh', 'mtn_mesh', True), ('weights', 'double', False)]),
    'mtn_mesh_repartition': ('int64_t', [('mesh', 'mtn_mesh', True), ('weights', 'double', False)]),
    'mtn_mesh_rebalance': ('int64_t', [('mesh', 'mtn_mesh', True), ('work', 'mtn_field', False)]),
    'mtn_mesh_imbalance': ('double', [('mesh', 'mtn_mesh', True), ('weights', 'double', False)]),
    'mtn_mesh_cut': ('void', [('mesh', 'mtn_mesh', True), ('between_nodes', 'int64_t', True), ('within_nodes', 'int64_t', True)]),
    'mtn_mesh_report_partition': ('void', [('mesh', 'mtn_mesh', True), ('weights', 'double', False)]),
    'mtn_grid_particles': ('mtn_particles', [('grid', 'mtn_grid', True), ('count', 'int64_t', True)]),
    'mtn_particles_deposit': ('void', [('particles', 'mtn_particles', True), ('cloud', 'mtn_cloud', True), ('onto', 'mtn_field', True), ('factor', 'double', True), ('amounts', 'mtn_field', False), ('first', 'int', True)]),
    'mtn_particles_sample': ('void', [('particles', 'mtn_particles', True), ('cloud', 'mtn_cloud', True), ('from', 'mtn_field', True), ('values', 'mtn_field', True), ('first', 'int', True)]),
    'mtn_probes_create': ('mtn_probes', [('mesh', 'mtn_mesh', True), ('count', 'int64_t', True), ('points', 'double', False)]),
    'mtn_probes_destroy': ('void', [('probes', 'mtn_probes', True)]),
    'mtn_probes_cell': ('int64_t', [('probes', 'mtn_probes', False), ('point', 'int64_t', True)]),
    'mtn_probes_evaluate': ('void', [('probes', 'mtn_probes', True), ('field', 'mtn_field', True), ('values', 'double', True)]),
    'mtn_mesh_nearest_node': ('void', [('mesh', 'mtn_mesh', False), ('point', 'double', False), ('nearest', 'double', True)]),
    'mtn_field_interpolate': ('void', [('to', 'mtn_field', True), ('from', 'mtn_field', True)]),
    'mtn_random_uniform': ('void', [('seed', 'uint64_t', True), ('id', 'int64_t', True), ('stream', 'int64_t', True), ('count', 'int64_t', True), ('values', 'double', True)]),
    'mtn_random_normal': ('void', [('seed', 'uint64_t', True), ('id', 'int64_t', True), ('stream', 'int64_t', True), ('count', 'int64_t', True), ('values', 'double', True)]),
    'mtn_raster_result': ('mtn_raster', [('ctx', 'mtn_context', True), ('name', 'char', False), ('type', 'mtn_type', True), ('width', 'int64_t', True), ('height', 'int64_t', True)]),
    'mtn_raster_png': ('mtn_raster', [('ctx', 'mtn_context', True), ('path', 'char', False), ('width', 'int64_t', True), ('height', 'int64_t', True)]),
    'mtn_raster_put': ('void', [('raster', 'mtn_raster', True), ('first_row', 'int64_t', True), ('rows', 'int64_t', True), ('values', 'void', False)]),
    'mtn_raster_close': ('void', [('raster', 'mtn_raster', True)]),
    'mtn_field_gradient': ('void', [('gradient', 'mtn_field', True), ('field', 'mtn_field', True)]),
    'mtn_recovery_create': ('mtn_recovery', [('mesh', 'mtn_mesh', True), ('desc', 'mtn_recovery_desc', False)]),
    'mtn_recovery_destroy': ('void', [('recovery', 'mtn_recovery', True)]),
    'mtn_recovery_at_nodes': ('void', [('recovery', 'mtn_recovery', False), ('magnitude', 'mtn_magnitude', True), ('field', 'mtn_field', True)]),
    'mtn_recovery_in_cell': ('void', [('recovery', 'mtn_recovery', False), ('cell', 'mtn_element', False), ('values', 'double', True)]),
    'mtn_recovery_at_probes': ('void', [('recovery', 'mtn_recovery', False), ('probes', 'mtn_probes', True), ('values', 'double', True)]),
    'mtn_report': ('void', [('ctx', 'mtn_context', True), ('key', 'char', False), ('value', 'double', True)]),
    'mtn_report_int': ('void', [('ctx', 'mtn_context', True), ('key', 'char', False), ('value', 'int64_t', True)]),
    'mtn_report_text': ('void', [('ctx', 'mtn_context', True), ('key', 'char', False), ('value', 'char', False)]),
    'mtn_report_json': ('void', [('ctx', 'mtn_context', True), ('key', 'char', False), ('json', 'char', False)]),
    'mtn_report_name_components': ('void', [('ctx', 'mtn_context', True), ('key', 'char', False), ('member', 'char', False), ('names', 'char', False)]),
    'mtn_region_begin': ('void', [('ctx', 'mtn_context', True), ('name', 'char', False)]),
    'mtn_region_end': ('double', [('ctx', 'mtn_context', True)]),
    'mtn_roster_range': ('mtn_roster', [('ctx', 'mtn_context', True), ('first', 'int', True), ('count', 'int', True), ('stride', 'int', True)]),
    'mtn_roster_create': ('mtn_roster', [('ctx', 'mtn_context', True), ('count', 'int', True), ('ranks', 'int', False)]),
    'mtn_roster_destroy': ('void', [('roster', 'mtn_roster', True)]),
    'mtn_roster_size': ('int', [('roster', 'mtn_roster', False)]),
    'mtn_roster_member': ('int', [('roster', 'mtn_roster', False), ('position', 'int', True)]),
    'mtn_roster_position': ('int', [('roster', 'mtn_roster', False), ('rank', 'int', True)]),
    'mtn_roster_translate': ('int', [('from', 'mtn_roster', False), ('position', 'int', True), ('to', 'mtn_roster', False)]),
    'mtn_roster_union': ('mtn_roster', [('a', 'mtn_roster', False), ('b', 'mtn_roster', False)]),
    'mtn_roster_intersection': ('mtn_roster', [('a', 'mtn_roster', False), ('b', 'mtn_roster', False)]),
    'mtn_roster_difference': ('mtn_roster', [('a', 'mtn_roster', False), ('b', 'mtn_roster', False)]),
    'mtn_roster_include': ('mtn_roster', [('roster', 'mtn_roster', False), ('positions', 'mtn_roster', False)]),
    'mtn_stream_create': ('mtn_stream', [('ctx', 'mtn_context', True), ('desc', 'mtn_stream_desc', False)]),
    'mtn_stream_send': ('void', [('stream', 'mtn_stream', True), ('count', 'int64_t', True), ('record_size', 'size_t', True), ('records', 'void', False)]),
    'mtn_stream_send_field': ('void', [('stream', 'mtn_stream', True), ('field', 'mtn_field', False)]),
    'mtn_stream_serve': ('void', [('stream', 'mtn_stream', True)]),
    'mtn_stream_end': ('void', [('stream', 'mtn_stream', True)]),
    'mtn_stream_receive': ('void', [('stream', 'mtn_stream', True), ('record_size', 'size_t', True), ('count', 'int64_t', True)]),
    'mtn_stream_receive_field': ('bool', [('stream', 'mtn_stream', True), ('field', 'mtn_field', True)]),
    'mtn_stream_destroy': ('void', [('stream', 'mtn_stream', True)]),
    'mtn_team_by_color': ('mtn_context', [('ctx', 'mtn_context', True), ('color', 'int', True)]),
    'mtn_team_by_node': ('mtn_context', [('ctx', 'mtn_context', True)]),
    'mtn_team_by_row': ('mtn_context', [('ctx', 'mtn_context', True), ('columns', 'int', True)]),
    'mtn_team_by_column': ('mtn_context', [('ctx', 'mtn_context', True), ('columns', 'int', True)]),
    'mtn_team_by_program': ('mtn_context', [('ctx', 'mtn_context', True)]),
    'mtn_team_from_roster': ('mtn_context', [('ctx', 'mtn_context', True), ('roster', 'mtn_roster', False)]),
    'mtn_team_roster': ('mtn_roster', [('team', 'mtn_context', False)]),
    'mtn_team_destroy': ('void', [('team', 'mtn_context', True)]),
    'mtn_transfer_create': ('mtn_transfer', [('ctx', 'mtn_context', True), ('desc', 'mtn_transfer_desc', False)]),
    'mtn_transfer_destroy': ('void', [('transfer', 'mtn_transfer', True)]),
    'mtn_transfer_forward': ('void', [('transfer', 'mtn_transfer', True), ('to', 'mtn_field', True), ('from', 'mtn_field', True)]),
    'mtn_transfer_backward': ('void', [('transfer', 'mtn_transfer', True), ('to', 'mtn_field', True), ('from', 'mtn_field', True)]),
    'mtn_accumulator_create': ('mtn_accumulator', [('layout', 'mtn_layout', False), ('components', 'int', True)]),
    'mtn_accumulator_destroy': ('void', [('accumulator', 'mtn_accumulator', True)]),
    'mtn_accumulator_add': ('void', [('accumulator', 'mtn_accumulator', True), ('thread', 'int', True), ('count', 'int64_t', True), ('ids', 'int64_t', False), ('terms', 'double', False)]),
    'mtn_accumulator_flush': ('void', [('accumulator', 'mtn_accumulator', True), ('field', 'mtn_field', True)]),
    'mtn_tree_create': ('mtn_tree', [('particles', 'mtn_particles', True), ('desc', 'mtn_tree_desc', False)]),
    'mtn_tree_destroy': ('void', [('tree', 'mtn_tree', True)]),
    'mtn_tree_only': ('void', [('tree', 'mtn_tree', True), ('mask', 'mtn_field', True)]),
    'mtn_tree_evaluate': ('void', [('tree', 'mtn_tree', True)]),
    'mtn_tree_interactions': ('int64_t', [('tree', 'mtn_tree', False)]),
    'mtn_yaml_read': ('mtn_yaml', [('ctx', 'mtn_context', True), ('path', 'char', False)]),
    'mtn_yaml_find': ('mtn_yaml', [('map', 'mtn_yaml', False), ('key', 'char', False)]),
    'mtn_yaml_check_keys': ('bool', [('ctx', 'mtn_context', True), ('map', 'mtn_yaml', False), ('keys', 'char', False)]),
    'mtn_yaml_real': ('double', [('ctx', 'mtn_context', True), ('node', 'mtn_yaml', False), ('fallback', 'double', True)]),
    'mtn_yaml_choice': ('int', [('ctx', 'mtn_context', True), ('node', 'mtn_yaml', False), ('choices', 'char', False), ('fallback', 'int', True)]),
    'mtn_yaml_refuse_text': ('void', [('ctx', 'mtn_context', True), ('node', 'mtn_yaml', False), ('text', 'char', False)]),
    'mtn_start_on_fortran': ('mtn_context', [('comm', 'int', True), ('argc', 'int', True), ('argv', 'char', True), ('program', 'mtn_program_desc', False)]),
    'mtn_comm_fortran': ('int', [('ctx', 'mtn_context', False)]),
    'mtn_grid_comm_fortran': ('int', [('grid', 'mtn_grid', True)]),
}
