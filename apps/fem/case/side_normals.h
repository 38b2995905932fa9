/* Which way the sides under pressure face. */
#ifndef FEM_CASE_SIDE_NORMALS_H
#define FEM_CASE_SIDE_NORMALS_H

#include "model.h"

/* Fills in model->outward, and refuses a pressure on anything but the body's outside. */
void fem_face_sides(fem_model *model);

#endif
