/* The coefficients of each method. SDIRK2 is Alexander's (1977), and SDIRK4 Hairer and Wanner's
 * (Solving Ordinary Differential Equations II, IV.6). */
#include "tableau.h"

#include <math.h>

#define GAMMA (1 - M_SQRT1_2)

static const mtn_tableau TABLES[] = {
    [MTN_FORWARD_EULER] = {"MTN_FORWARD_EULER", 1, {0}, .a = {{1}}},
    [MTN_SSP_RK2] = {"MTN_SSP_RK2", 2, {0, 1}, {{1}, {0.5, 0.5}}, .carry = {0, 0.5}},
    [MTN_SSP_RK3] = {"MTN_SSP_RK3",
                     3,
                     {0, 1, 0.5},
                     {{1}, {0.25, 0.25}, {1.0 / 6, 1.0 / 6, 2.0 / 3}},
                     .carry = {0, 0.25, 2.0 / 3}},
    [MTN_RK4] = {"MTN_RK4",
                 4,
                 {0, 0.5, 0.5, 1},
                 .a = {{0.5}, {0, 0.5}, {0, 0, 1}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}}},
    [MTN_BOGACKI_SHAMPINE] = {"MTN_BOGACKI_SHAMPINE",
                              3,
                              {0, 0.5, 0.75},
                              {{0.5}, {0, 0.75}, {2.0 / 9, 1.0 / 3, 4.0 / 9}},
                              .error_power = 3,
                              {-5.0 / 72, 1.0 / 12, 1.0 / 9, -1.0 / 8}},
    [MTN_DORMAND_PRINCE] = {"MTN_DORMAND_PRINCE",
                            6,
                            {0, 0.2, 0.3, 0.8, 8.0 / 9, 1},
                            {{0.2},
                             {3.0 / 40, 9.0 / 40},
                             {44.0 / 45, -56.0 / 15, 32.0 / 9},
                             {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
                             {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176,
                              -5103.0 / 18656},
                             {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84}},
                            .error_power = 5,
                            {71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200,
                             22.0 / 525, -1.0 / 40}},
    [MTN_BACKWARD_EULER] = {"MTN_BACKWARD_EULER", 1, {1}, {{1}}, .implicit = true},
    [MTN_SDIRK2] = {"MTN_SDIRK2",
                    2,
                    {GAMMA, 1},
                    {{GAMMA}, {1 - GAMMA, GAMMA}},
                    .error_power = 2,
                    {-GAMMA, GAMMA},
                    .implicit = true,
                    .damped_start = true},
    [MTN_SDIRK4] = {"MTN_SDIRK4",
                    5,
                    {0.25, 0.75, 0.55, 0.5, 1},
                    {{0.25},
                     {0.5, 0.25},
                     {17.0 / 50, -1.0 / 25, 0.25},
                     {371.0 / 1360, -137.0 / 2720, 15.0 / 544, 0.25},
                     {25.0 / 24, -49.0 / 48, 125.0 / 16, -85.0 / 12, 0.25}},
                    .error_power = 4,
                    {-3.0 / 16, -27.0 / 32, 25.0 / 32, 0, 0.25},
                    .implicit = true}};

const mtn_tableau *mtn_tableau_of(mtn_time_method method) {
    return (size_t)method < sizeof TABLES / sizeof *TABLES ? &TABLES[method] : NULL;
}
