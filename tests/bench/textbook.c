/* The benchmark's baseline: first-order f-waves as a textbook gives them, on the cells of hump.cfg. It stores
 * the depth, has no shoreline, and leaves vectors to the compiler. Prints million cell updates a second. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIDE = 2000, CELLS = SIDE * SIDE, STEPS = 25 };
static const float GRAVITY = 9.81F;

/* Four arrays by edge: the fluctuations of water and of momentum that go left, and those that go right. */
typedef struct {
    float *left[2], *right[2];
} fluctuations;

typedef struct {
    float *bed, *h, *q[2];
    fluctuations edges[2];
} state;

/* Edge k lies between the cells k and k + next. Returns the fastest wave's speed. */
static float solve(const state *sea, int axis)
{
    const int next = axis ? SIDE : 1;
    const float *bed = sea->bed;
    const float *h = sea->h;
    const float *q = sea->q[axis];
    const fluctuations out = sea->edges[axis];
    float fastest = 0;
#pragma omp simd reduction(max : fastest)
    for (int k = 0; k < CELLS - SIDE; k++) {
        const int n = k + next;
        const float mean = 0.5F * (h[k] + h[n]);
        const float u = (q[k] / sqrtf(h[k]) + q[n] / sqrtf(h[n])) / (sqrtf(h[k]) + sqrtf(h[n]));
        const float c = sqrtf(GRAVITY * mean);
        const float mass = q[n] - q[k];
        const float momentum =
            q[n] * q[n] / h[n] - q[k] * q[k] / h[k] + GRAVITY * mean * (h[n] + bed[n] - h[k] - bed[k]);
        const float second = (momentum - (u - c) * mass) / (2 * c);
        const float first_right = u > c ? mass - second : 0;
        const float second_right = u > -c ? second : 0;
        out.right[0][k] = first_right + second_right;
        out.right[1][k] = first_right * (u - c) + second_right * (u + c);
        out.left[0][k] = mass - out.right[0][k];
        out.left[1][k] = momentum - out.right[1][k];
        fastest = fmaxf(fastest, fabsf(u) + c);
    }
    return fastest;
}

static void step(const state *sea)
{
    const float ratio = 0.45F / fmaxf(solve(sea, 0), solve(sea, 1));
    const fluctuations x = sea->edges[0];
    const fluctuations y = sea->edges[1];
#pragma omp simd
    for (int k = SIDE; k < CELLS - SIDE; k++) {
        sea->h[k] -= ratio * (x.right[0][k - 1] + x.left[0][k] + y.right[0][k - SIDE] + y.left[0][k]);
        sea->q[0][k] -= ratio * (x.right[1][k - 1] + x.left[1][k]);
        sea->q[1][k] -= ratio * (y.right[1][k - SIDE] + y.left[1][k]);
    }
}

int main(void)
{
    enum { ARRAYS = 12, PITCH = CELLS + 272 }; /* staggered, so that the arrays do not share cache sets */
    float(*all)[PITCH] = calloc(ARRAYS, sizeof *all);
    if (!all) {
        return EXIT_FAILURE;
    }
    const state sea = {all[0],
                       all[1],
                       {all[2], all[3]},
                       {{{all[4], all[5]}, {all[6], all[7]}}, {{all[8], all[9]}, {all[10], all[11]}}}};
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            const double bed = -4000 + 500 * sin(i / 100.0) * cos(j / 130.0);
            sea.bed[j * SIDE + i] = (float)bed;
            sea.h[j * SIDE + i] = (float)(10 * exp(-(pow(i - 1000, 2) + pow(j - 1000, 2)) / 1.8e5) - bed);
        }
    }
    step(&sea);
    const clock_t start = clock();
    for (int k = 0; k < STEPS; k++) {
        step(&sea);
    }
    printf("%.1f\n", 1e-6 * CELLS * STEPS * CLOCKS_PER_SEC / (double)(clock() - start));
    const int centre = CELLS / 2 + SIDE / 2;
    const float crest = sea.h[centre] + sea.bed[centre];
    free(all);
    return crest > 9 && crest < 10 ? EXIT_SUCCESS : EXIT_FAILURE;
}
