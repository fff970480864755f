// SPDX-License-Identifier: MIT
/*
 * MG: multigrid on a periodic cube. A rank holds a slab of planes, inside a
 * halo that copies its neighbours' points. A level with under two planes for
 * each rank is too small to split, so every rank holds all of it.
 */
#include "npb.h"

#define ITERATIONS 4
#define TOLERANCE 1e-8
#define CHARGES 10
#define MOST_LEVELS 8
#define WIDEST_ROW ((1 << MOST_LEVELS) + 2)

static const struct problem {
	int levels;
	double norm;
} problems[] = {
	[CLASS_S] = { 5, 0.5307707005734e-04 },
	[CLASS_W] = { 7, 0.6467329375339e-05 },
	[CLASS_A] = { 8, 0.2433365309069e-05 },
};

/* The weights of a point, and of its neighbours across a face, an edge and a corner. */
static const double minus_operator[] = { 8.0 / 3, 0, -1.0 / 6, -1.0 / 12 };
static const double smoother[] = { -3.0 / 8, 1.0 / 32, -1.0 / 64, 0 };
static const double restriction[] = { 1.0 / 2, 1.0 / 4, 1.0 / 8, 1.0 / 16 };

struct level {
	int n, first, end;	/* Of the @n planes, this rank has those from @first up to @end. */
	bool is_split;
	double *u, *residual;	/* Below the finest level, @u is a correction. */
};

static long plane_size(const struct level *level)
{
	return (level->n + 2L) * (level->n + 2);
}

static long grid_size(const struct level *level)
{
	return plane_size(level) * (level->end - level->first + 2);
}

/* The index of the point (0, j, k). The halo is one step beyond each end of each range. */
static long row_at(const struct level *level, int j, int k)
{
	return (k - level->first + 1) * plane_size(level) + (j + 1L) * (level->n + 2) + 1;
}

static double *plane_at(const struct level *level, double *grid, int k)
{
	return &grid[row_at(level, -1, k) - 1];
}

static struct level make_level(int n)
{
	struct level level = { .n = n, .end = n, .is_split = n >= 2 * team.ranks };

	if (level.is_split) {
		level.first = first_of_share(n);
		level.end = level.first + size_of_share(n);
	}
	level.u = zeroed(grid_size(&level), sizeof(double));
	level.residual = zeroed(grid_size(&level), sizeof(double));
	return level;
}

/* Fills the part of the halo that lies in the plane @k. */
static void wrap_plane(const struct level *level, double *grid, int k)
{
	int n = level->n;
	size_t size = (n + 2) * sizeof(*grid);

	for (int j = 0; j < n; j++) {
		double *row = &grid[row_at(level, j, k)];

		row[-1] = row[n - 1];
		row[n] = row[0];
	}
	memcpy(&grid[row_at(level, -1, k) - 1], &grid[row_at(level, n - 1, k) - 1], size);
	memcpy(&grid[row_at(level, n, k) - 1], &grid[row_at(level, 0, k) - 1], size);
}

/* Fills the halo's planes below and above the slab. */
static void wrap_slab(const struct level *level, double *grid)
{
	double *bottom = plane_at(level, grid, level->first);
	double *top = plane_at(level, grid, level->end - 1);
	long size = plane_size(level);

	if (level->is_split) {
		team_shift(top, bottom - size, size, 1);
		team_shift(bottom, top + size, size, -1);
	} else {
		memcpy(bottom - size, top, size * sizeof(*grid));
		memcpy(top + size, bottom, size * sizeof(*grid));
	}
}

/* For each point of a row, the sums of its four nearest and four diagonal neighbours off it. */
struct surround {
	double nearest[WIDEST_ROW], diagonal[WIDEST_ROW];
};

static void sum_surround(const struct level *level, const double *row, struct surround *sums)
{
	long dj = level->n + 2, dk = plane_size(level);

	for (int i = 0; i < level->n + 2; i++) {
		const double *at = &row[i - 1];

		sums->nearest[i] = at[-dj] + at[dj] + at[-dk] + at[dk];
		sums->diagonal[i] = at[-dj - dk] + at[dj - dk] + at[dk - dj] + at[dj + dk];
	}
}

static inline double stencil_at(const double *weights, const double *row,
				const struct surround *sums, int i)
{
	const double *nearest = &sums->nearest[i + 1], *diagonal = &sums->diagonal[i + 1];

	return weights[0] * row[i] +
	       weights[1] * (row[i - 1] + row[i + 1] + nearest[0]) +
	       weights[2] * (nearest[-1] + nearest[1] + diagonal[0]) +
	       weights[3] * (diagonal[-1] + diagonal[1]);
}

/* Sets @out to @base, which may be the same grid, plus the stencil of @in. */
static void add_stencil(const struct level *level, double *out, const double *base,
			const double *weights, const double *in)
{
	OMP(parallel for)
	for (int k = level->first; k < level->end; k++) {
		struct surround sums;

		for (int j = 0; j < level->n; j++) {
			long row = row_at(level, j, k);

			sum_surround(level, &in[row], &sums);
			for (int i = 0; i < level->n; i++)
				out[row + i] = base[row + i] + stencil_at(weights, &in[row], &sums, i);
		}
		wrap_plane(level, out, k);
	}
	wrap_slab(level, out);
}

static void restrict_residual(const struct level *fine, const struct level *coarse)
{
	OMP(parallel for)
	for (int k = fine->first / 2; k < fine->end / 2; k++) {
		struct surround sums;

		for (int j = 0; j < coarse->n; j++) {
			const double *in = &fine->residual[row_at(fine, 2 * j + 1, 2 * k + 1)];
			double *out = &coarse->residual[row_at(coarse, j, k)];

			sum_surround(fine, in, &sums);
			for (int i = 0; i < coarse->n; i++)
				out[i] = stencil_at(restriction, in, &sums, 2 * i + 1);
		}
		wrap_plane(coarse, coarse->residual, k);
	}
	if (fine->is_split && !coarse->is_split)
		team_gather(plane_at(coarse, coarse->residual, 0), coarse->n,
			    plane_size(coarse) * sizeof(double));
	wrap_slab(coarse, coarse->residual);
}

/* The fine index i lies between the coarse ones lower(i) and i / 2, which for an odd i are equal. */
static int lower(int i)
{
	return (i + 1) / 2 - 1;
}

static void add_correction(const struct level *fine, const struct level *coarse)
{
	OMP(parallel for)
	for (int k = fine->first; k < fine->end; k++) {
		for (int j = 0; j < fine->n; j++) {
			const double *a = &coarse->u[row_at(coarse, lower(j), lower(k))];
			const double *b = &coarse->u[row_at(coarse, j / 2, lower(k))];
			const double *c = &coarse->u[row_at(coarse, lower(j), k / 2)];
			const double *d = &coarse->u[row_at(coarse, j / 2, k / 2)];
			double *out = &fine->u[row_at(fine, j, k)];
			double before = (a[-1] + b[-1] + c[-1] + d[-1]) / 4;

			for (int i = 0; i < coarse->n; i++) {
				double here = (a[i] + b[i] + c[i] + d[i]) / 4;

				out[2 * i] += (before + here) / 2;
				out[2 * i + 1] += here;
				before = here;
			}
		}
		wrap_plane(fine, fine->u, k);
	}
	wrap_slab(fine, fine->u);
}

static void clear_solution(const struct level *level)
{
	OMP(parallel for)
	for (int k = level->first - 1; k <= level->end; k++)
		memset(plane_at(level, level->u, k), 0, plane_size(level) * sizeof(double));
}

static void update_residual(const struct level *level, const double *source)
{
	add_stencil(level, level->residual, source, minus_operator, level->u);
}

/* Improves u, given its residual against @source. Each level follows the coarser one in memory. */
static void v_cycle(const struct level *level, const double *source)
{
	if (level->n > 2) {
		const struct level *coarse = level - 1;

		restrict_residual(level, coarse);
		clear_solution(coarse);
		v_cycle(coarse, coarse->residual);
		add_correction(level, coarse);
		update_residual(level, source);
	}
	add_stencil(level, level->u, level->u, smoother, level->residual);
}

static double residual_norm(const struct level *level)
{
	double sum = 0, n = level->n;

	OMP(parallel for reduction(+: sum))
	for (int k = level->first; k < level->end; k++) {
		for (int j = 0; j < level->n; j++) {
			const double *row = &level->residual[row_at(level, j, k)];

			for (int i = 0; i < level->n; i++)
				sum += row[i] * row[i];
		}
	}
	team_sum(&sum, 1);
	return sqrt(sum / (n * n * n));
}

/* @largest holds the largest values so far, the least of them first. */
static inline void keep_if_large(double *largest, double value)
{
	int i = 0;

	if (value <= largest[0])
		return;
	for (; i + 1 < CHARGES && largest[i + 1] < value; i++)
		largest[i] = largest[i + 1];
	largest[i] = value;
}

/* The least of the largest values on all ranks, given this rank's. */
static double threshold(const double *own)
{
	double all[team.ranks * CHARGES], largest[CHARGES] = { 0 };

	memcpy(&all[team.rank * CHARGES], own, sizeof(largest));
	team_gather(all, team.ranks, sizeof(largest));
	for (int i = 0; i < team.ranks * CHARGES; i++)
		keep_if_large(largest, all[i]);
	return largest[0];
}

/* No number comes twice in the stream, so a threshold picks exactly the extreme points. */
static double *make_source(const struct level *level)
{
	double *source = zeroed(grid_size(level), sizeof(*source));
	double highest[CHARGES] = { 0 }, lowest[CHARGES] = { 0 }, high, low;
	long n = level->n, first = level->first * n, end = level->end * n;
	uint64_t state = random_after(USUAL_SEED, first * n);

	for (long line = first; line < end; line++) {
		double *row = &source[row_at(level, line % n, line / n)];

		for (int i = 0; i < n; i++) {
			row[i] = random_next(&state);
			keep_if_large(highest, row[i]);
			keep_if_large(lowest, 1 - row[i]);
		}
	}
	high = threshold(highest);
	low = 1 - threshold(lowest);
	for (long line = first; line < end; line++) {
		double *row = &source[row_at(level, line % n, line / n)];

		for (int i = 0; i < n; i++)
			row[i] = (row[i] >= high) - (row[i] <= low);
	}
	return source;
}

/* From u = 0. Returns the last norm of the residual. */
static double solve(const struct level *finest, const double *source, int iterations,
		    double *first_norm)
{
	update_residual(finest, source);
	*first_norm = residual_norm(finest);
	for (int i = 0; i < iterations; i++) {
		v_cycle(finest, source);
		update_residual(finest, source);
	}
	return residual_norm(finest);
}

struct result run_mg(enum class class)
{
	const struct problem *problem = &problems[class];
	long n = 1 << problem->levels;
	struct level levels[MOST_LEVELS], *finest = &levels[problem->levels - 1];
	struct result result = {
		.size = { n, n, n },
		.iterations = ITERATIONS,
		.operations = 58.0 * ITERATIONS * n * n * n,
		.operation_type = "floating point",
	};
	double *source, first_norm, norm, started;

	require_ranks_divide(n / 2, "MG");
	for (int i = 0; i < problem->levels; i++)
		levels[i] = make_level(2 << i);
	source = make_source(finest);
	solve(finest, source, 1, &first_norm);
	clear_solution(finest);
	started = start_together();
	norm = solve(finest, source, ITERATIONS, &first_norm);
	result.seconds = slowest_since(started);

	SAY(" First norm        %20.13e\n", first_norm);
	result.verified = agrees("Last norm", norm, problem->norm, TOLERANCE);
	return result;
}
