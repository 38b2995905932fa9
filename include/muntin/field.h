/* A layout says which global ids a rank owns, and which it holds as ghosts. A field is named, typed
 * values on a layout. Containers make layouts; a program may make its own. */
#ifndef MUNTIN_FIELD_H
#define MUNTIN_FIELD_H

#include <muntin/tally.h>

/* Slots hold the owned ids and then the ghosts, in the order given. Ids are not negative, each has
 * one owner, and a rank holds fewer than 2^31; anything else is refused. Writing a field needs ids
 * without gaps from 0. Collective. */
MTN_API mtn_layout *mtn_layout_create(mtn_context *ctx, int64_t owned, const int64_t *owned_ids,
                                      int64_t ghosts, const int64_t *ghost_ids);

/* Destroys a layout made by mtn_layout_create, with its fields. Collective. */
MTN_API void mtn_layout_destroy(mtn_layout *layout);

MTN_API int64_t mtn_layout_owned(const mtn_layout *layout); /* ids that this rank owns */
MTN_API int64_t mtn_layout_slots(const mtn_layout *layout); /* entries of an array on this rank */
MTN_API int64_t mtn_layout_total(const mtn_layout *layout); /* ids on all ranks */

/* The id in a slot. It is -1 for a grid's ghosts and a dense matrix's padding, which lie among the
 * owned slots. */
MTN_API int64_t mtn_layout_id(const mtn_layout *layout, int64_t slot);

/* Consecutive owned slots, few enough to stay in cache. A layout's spans cover what it owns. */
typedef struct {
    int64_t slot, count;
    const int64_t *ids; /* NULL if they count up from `first_id` */
    int64_t first_id;
} mtn_span;

MTN_API int64_t mtn_layout_span_count(const mtn_layout *layout);
MTN_API mtn_span mtn_layout_span(const mtn_layout *layout, int64_t index);

/* A `for` over the owned slots of any layout. On a grid they are not the first slots. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): `at` is declared here */
#define MTN_FOR_OWNED(layout, at)                                                                  \
    for (int64_t at = 0, at##_end = 0, at##_span = 0;                                              \
         at < at##_end || (at##_span < mtn_layout_span_count(layout) &&                            \
                           (at = mtn_layout_span(layout, at##_span).slot,                          \
                            at##_end = at + mtn_layout_span(layout, at##_span++).count));          \
         at++)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* Moves the layout's container, so that rank owners[i] gets what is in owned slot i. It is
 * mtn_mesh_move for a mesh's cells, and mtn_particles_move for particles, for code that serves
 * both. A layout that cannot move is refused. Collective. */
MTN_API void mtn_layout_migrate(mtn_layout *layout, const int *owners);

/* The plan from owners to ghosts, which the layout owns. Collective. */
MTN_API mtn_plan *mtn_layout_plan(mtn_layout *layout);

/* A field of zeros, which follows its ids when the layout's container moves. Collective. */
MTN_API mtn_field *mtn_field_create(mtn_layout *layout, const char *name, mtn_type type,
                                    int components);
MTN_API void mtn_field_destroy(mtn_field *field);

/* Names a field's components in files, as in "xx,yy,xy": one name for each, and no two alike. */
MTN_API void mtn_field_name_components(mtn_field *field, const char *names);

/* These five may come from any thread. */
MTN_API mtn_layout *mtn_field_layout(const mtn_field *field);
MTN_API const char *mtn_field_name(const mtn_field *field);
MTN_API mtn_type mtn_field_type(const mtn_field *field);
MTN_API int mtn_field_components(const mtn_field *field);
MTN_API const char *mtn_field_component_names(const mtn_field *field); /* or NULL */

/* The values, for reading: component k of a slot is at slot * components + k. The pointer lasts
 * until the container moves, or a loop updates the field. Any thread may call it. */
MTN_API const void *mtn_field_view(const mtn_field *field);

/* The values, for writing owned ones until the next call that uses the field. The ghosts count as
 * stale, so the next loop that needs them fetches them. Collective, but it sends nothing. */
MTN_API void *mtn_field_edit(mtn_field *field);

/* The values, for any use and from any thread. Muntin cannot tell when they are written, so call
 * mtn_field_update_ghosts after that. The pointer lasts as a view does. */
MTN_API void *mtn_field_data(mtn_field *field);

/* Copies owned values to their ghosts. Collective. */
MTN_API void mtn_field_update_ghosts(mtn_field *field);

/* Over every component of every owned entry, with the same bits on any layout. Collective. */
MTN_API double mtn_field_sum(const mtn_field *field);
MTN_API double mtn_field_min(const mtn_field *field);
MTN_API double mtn_field_max(const mtn_field *field);
MTN_API double mtn_field_dot(const mtn_field *x, const mtn_field *y);

/* Adds this rank's part of such a result to a tally, so that several can share one
 * mtn_tally_reduce. The terms are x's values, times y's unless y is NULL. */
MTN_API void mtn_field_tally(const mtn_field *x, const mtn_field *y, mtn_tally *tally);

/* A hash of every owned value with its id and its field's name. Collective. */
MTN_API uint64_t mtn_field_digest(int count, mtn_field *const *fields);

#endif
