// SPDX-License-Identifier: MIT
/* EP: Gaussian pairs. Workers take separate stretches of the stream, and meet only to sum. */
#include "npb.h"

#define SEED 271828183
#define TOLERANCE 1e-8
#define BATCH_PAIRS (1L << 16)
#define RINGS 10

static const struct problem {
	int log_pairs;
	double sum_x, sum_y;
} problems[] = {
	[CLASS_S] = { 24, -3.247834652034740e+3, -6.958407078382297e+3 },
	[CLASS_W] = { 25, -2.863319731645753e+3, -6.320053679109499e+3 },
	[CLASS_A] = { 28, -4.295875165629892e+3, -1.580732573678431e+4 },
};

/* One array, so that one reduction serves. The count in each square ring follows the sums. */
enum { SUM_X, SUM_Y, FIRST_RING, TOTALS = FIRST_RING + RINGS };

static void add_batch(long batch, double *totals)
{
	uint64_t state = random_after(SEED, 2 * BATCH_PAIRS * batch);

	for (long pair = 0; pair < BATCH_PAIRS; pair++) {
		double p = 2 * random_next(&state) - 1;
		double q = 2 * random_next(&state) - 1;
		double t = p * p + q * q, scale, larger;

		if (t > 1)
			continue;
		scale = sqrt(-2 * log(t) / t);
		larger = fabs(p) > fabs(q) ? fabs(p) : fabs(q);
		totals[SUM_X] += p * scale;
		totals[SUM_Y] += q * scale;
		totals[FIRST_RING + (int)(larger * scale)]++;
	}
}

struct result run_ep(enum class class)
{
	const struct problem *problem = &problems[class];
	long pairs = 1L << problem->log_pairs, batches = pairs / BATCH_PAIRS;
	long first = first_of_share(batches), end = first + size_of_share(batches);
	struct result result = {
		.size = { 2 * pairs },
		.operations = 2 * pairs,
		.operation_type = "Random numbers generated",
	};
	double totals[TOTALS] = { 0 }, accepted = 0, started = start_together();

	OMP(parallel for reduction(+: totals))
	for (long batch = first; batch < end; batch++)
		add_batch(batch, totals);
	team_sum(totals, TOTALS);
	result.seconds = slowest_since(started);

	for (int ring = 0; ring < RINGS; ring++) {
		SAY(" Pairs in ring %d   %20.0f\n", ring, totals[FIRST_RING + ring]);
		accepted += totals[FIRST_RING + ring];
	}
	SAY(" Gaussian pairs    %20.0f\n", accepted);
	result.verified = agrees("Sum of X", totals[SUM_X], problem->sum_x, TOLERANCE);
	result.verified &= agrees("Sum of Y", totals[SUM_Y], problem->sum_y, TOLERANCE);
	return result;
}
