// SPDX-License-Identifier: MIT
/*
 * CG: an eigenvalue of a sparse matrix, by conjugate gradients. A rank holds a
 * share of the rows and works on that share of each vector. Before a product,
 * it gathers the other shares.
 */
#include "npb.h"

#define ITERATIONS 15
#define STEPS 25
#define GAMMA 0.1
#define TOLERANCE 1e-10
#define MOST_NONZEROS 12

static const struct problem {
	int order, nonzeros;
	double shift, zeta;
} problems[] = {
	[CLASS_S] = { 1400, 7, 10, 8.5971775078648 },
	[CLASS_W] = { 7000, 8, 12, 10.362595087124 },
	[CLASS_A] = { 14000, 11, 20, 17.130235054029 },
};

/* The matrix is a weighted sum of these vectors' outer products. */
struct term {
	double weight, values[MOST_NONZEROS];
	int count, places[MOST_NONZEROS];
};

/* A nonzero of a term, in a list of those that are at one place. */
struct use {
	const struct term *term;
	double value;
	const struct use *next;
};

struct solver {
	int order, first, end;	/* This rank's rows are from @first up to @end. */
	int *row_starts, *columns;
	double *entries;
	double *x, *z, *g, *p, *product;
};

/* The slot that has @place, or else the first free one. */
static int slot_of(const struct term *term, int place)
{
	int slot = 0;

	while (slot < term->count && term->places[slot] != place)
		slot++;
	return slot;
}

static void set_component(struct term *term, int place, double value)
{
	int slot = slot_of(term, place);

	term->places[slot] = place;
	term->values[slot] = value;
	term->count += slot == term->count;
}

/* Where a term starts in the stream depends on those before it, so every rank draws them all. */
static struct term *draw_terms(const struct problem *problem)
{
	struct term *terms = zeroed(problem->order, sizeof(*terms));
	uint64_t state = random_after(USUAL_SEED, 1);
	int span = 1;

	while (span < problem->order)
		span *= 2;
	for (int i = 0; i < problem->order; i++) {
		struct term *term = &terms[i];

		while (term->count < problem->nonzeros) {
			double value = random_next(&state);
			int place = span * random_next(&state);

			if (place < problem->order && slot_of(term, place) == term->count)
				set_component(term, place, value);
		}
		set_component(term, i, 0.5);
		term->weight = pow(GAMMA, (double)i / problem->order);
	}
	return terms;
}

/* Returns a list for each of this rank's rows. @room gets a bound on their entries. */
static const struct use **list_uses(const struct solver *s, const struct term *terms, long *room)
{
	const struct use **lists = zeroed(s->order, sizeof(*lists));
	struct use *use = zeroed(s->order * MOST_NONZEROS, sizeof(*use));

	*room = 0;
	for (const struct term *term = terms; term < terms + s->order; term++) {
		for (int slot = 0; slot < term->count; slot++) {
			int row = term->places[slot];

			if (row < s->first || row >= s->end)
				continue;
			*use = (struct use){ term, term->values[slot], lists[row] };
			lists[row] = use++;
			*room += term->count;
		}
	}
	return lists;
}

static int ascending(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

/* @sums is a dense row of zeros, and is left so. All that is added to it is positive. */
static void build_row(struct solver *s, int row, const struct use *use, double diagonal,
		      double *sums)
{
	int start = s->row_starts[row], end = start;

	for (; use; use = use->next) {
		const struct term *term = use->term;

		for (int slot = 0; slot < term->count; slot++) {
			int column = term->places[slot];

			if (!sums[column])
				s->columns[end++] = column;
			sums[column] += term->weight * use->value * term->values[slot];
		}
	}
	sums[row] += diagonal;
	qsort(&s->columns[start], end - start, sizeof(*s->columns), ascending);
	for (int i = start; i < end; i++) {
		s->entries[i] = sums[s->columns[i]];
		sums[s->columns[i]] = 0;
	}
	s->row_starts[row + 1] = end;
}

static void build_matrix(struct solver *s, const struct problem *problem)
{
	long room;
	const struct use **lists = list_uses(s, draw_terms(problem), &room);
	double *sums = zeroed(s->order, sizeof(*sums));

	s->row_starts = zeroed(s->order + 1, sizeof(*s->row_starts));
	s->columns = zeroed(room, sizeof(*s->columns));
	s->entries = zeroed(room, sizeof(*s->entries));
	for (int row = s->first; row < s->end; row++)
		build_row(s, row, lists[row], GAMMA - problem->shift, sums);
}

static double summed(double value)
{
	team_sum(&value, 1);
	return value;
}

/* Sets the product to the matrix times @vector, and returns its dot product with @vector. */
static double multiply(struct solver *s, double *vector)
{
	double dot = 0;

	team_gather(vector, s->order, sizeof(*vector));
	OMP(parallel for reduction(+: dot))
	for (int row = s->first; row < s->end; row++) {
		double sum = 0;

		for (int i = s->row_starts[row]; i < s->row_starts[row + 1]; i++)
			sum += s->entries[i] * vector[s->columns[i]];
		s->product[row] = sum;
		dot += sum * vector[row];
	}
	return dot;
}

/* Makes z nearly solve Az = x. */
static void solve(struct solver *s)
{
	double gg = 0;

	OMP(parallel for reduction(+: gg))
	for (int i = s->first; i < s->end; i++) {
		s->z[i] = 0;
		s->g[i] = s->p[i] = s->x[i];
		gg += s->g[i] * s->g[i];
	}
	gg = summed(gg);
	for (int step = 0; step < STEPS; step++) {
		double alpha = gg / summed(multiply(s, s->p)), next_gg = 0, beta;

		OMP(parallel for reduction(+: next_gg))
		for (int i = s->first; i < s->end; i++) {
			s->z[i] += alpha * s->p[i];
			s->g[i] -= alpha * s->product[i];
			next_gg += s->g[i] * s->g[i];
		}
		next_gg = summed(next_gg);
		beta = next_gg / gg;
		gg = next_gg;
		OMP(parallel for)
		for (int i = s->first; i < s->end; i++)
			s->p[i] = s->g[i] + beta * s->p[i];
	}
}

/* Returns the estimate of the shifted eigenvalue. */
static double iterate(struct solver *s, double *residual)
{
	enum { ERROR_SQUARED, XZ, ZZ, DOTS };
	double dots[DOTS] = { 0 }, scale;

	solve(s);
	multiply(s, s->z);
	OMP(parallel for reduction(+: dots))
	for (int i = s->first; i < s->end; i++) {
		double error = s->x[i] - s->product[i];

		dots[ERROR_SQUARED] += error * error;
		dots[XZ] += s->x[i] * s->z[i];
		dots[ZZ] += s->z[i] * s->z[i];
	}
	team_sum(dots, DOTS);
	scale = 1 / sqrt(dots[ZZ]);
	OMP(parallel for)
	for (int i = s->first; i < s->end; i++)
		s->x[i] = scale * s->z[i];
	*residual = sqrt(dots[ERROR_SQUARED]);
	return 1 / dots[XZ];
}

static void start_from_ones(struct solver *s)
{
	for (int i = s->first; i < s->end; i++)
		s->x[i] = 1;
}

struct result run_cg(enum class class)
{
	const struct problem *problem = &problems[class];
	int n = problem->order, per_row = problem->nonzeros * (problem->nonzeros + 1);
	struct solver solver = {
		.order = n,
		.first = first_of_share(n),
		.end = first_of_share(n) + size_of_share(n),
		.x = zeroed(n, sizeof(double)),
		.z = zeroed(n, sizeof(double)),
		.g = zeroed(n, sizeof(double)),
		.p = zeroed(n, sizeof(double)),
		.product = zeroed(n, sizeof(double)),
	};
	struct result result = {
		.size = { n },
		.iterations = ITERATIONS,
		.operations = 2.0 * ITERATIONS * n * (3 + per_row + STEPS * (5 + per_row) + 3),
		.operation_type = "floating point",
	};
	double zeta = 0, residual, started;

	build_matrix(&solver, problem);
	start_from_ones(&solver);
	iterate(&solver, &residual);
	start_from_ones(&solver);
	started = start_together();
	for (int i = 0; i < ITERATIONS; i++)
		zeta = problem->shift + iterate(&solver, &residual);
	result.seconds = slowest_since(started);

	SAY(" Last residual     %20.13e\n", residual);
	result.verified = agrees("Zeta", zeta, problem->zeta, TOLERANCE);
	return result;
}
