// SPDX-License-Identifier: MIT
/*
 * IS: ranking integers. Keys go into buckets by their high bits, each rank is
 * sent a range of buckets, and each bucket is then counted by itself. Here a
 * key's rank is called its position, to keep it apart from a worker's.
 */
#include "npb.h"

#define ITERATIONS 10
#define PROBES 5
#define LOG_BUCKETS 9
#define BUCKETS (1 << LOG_BUCKETS)

/* In iteration t, the key at @index belongs at @position + @sign * (t - @lag). */
struct probe {
	int index, position, sign, lag;
};

static const struct problem {
	int log_keys, log_values;
	struct probe probes[PROBES];
} problems[] = {
	[CLASS_S] = { 16, 11, {
		{ 48427, 0, 1, 0 }, { 17148, 18, 1, 0 }, { 23627, 346, 1, 0 },
		{ 62548, 64917, -1, 0 }, { 4431, 65463, -1, 0 },
	} },
	[CLASS_W] = { 20, 16, {
		{ 357773, 1249, 1, 2 }, { 934767, 11698, 1, 2 }, { 875723, 1039987, -1, 0 },
		{ 898999, 1043896, -1, 0 }, { 404505, 1048018, -1, 0 },
	} },
	[CLASS_A] = { 23, 19, {
		{ 2112377, 104, 1, 1 }, { 662041, 17523, 1, 1 }, { 5336171, 123928, 1, 1 },
		{ 3642833, 8288932, -1, 1 }, { 4250760, 8388264, -1, 1 },
	} },
};

struct ranking {
	const struct problem *problem;
	long total, first, count;	/* Of all the keys, this rank generates @count from @first. */
	int shift;			/* From a key to its bucket. */
	int *keys, *bucketed, *inbox;
	int (*cursors)[BUCKETS];	/* For each thread. */
	int (*sizes)[BUCKETS];		/* For each rank, as it generated them. */
	int below[BUCKETS + 1];		/* The keys in all lower buckets, on all ranks. */

	/* After the exchange, this rank has every key in the buckets from @low up to @high. */
	int low, high;
	const int *arrived;
	int (*starts)[BUCKETS];		/* In @arrived, for each sender. */
	int *positions;			/* For each value in those buckets. */
};

static void generate_keys(struct ranking *r)
{
	double scale = (1 << r->problem->log_values) / 4;

	OMP(parallel for)
	for (int part = 0; part < team.threads; part++) {
		long i = share_start(r->count, part, team.threads);
		long end = share_start(r->count, part + 1, team.threads);
		uint64_t state = random_after(USUAL_SEED, 4 * (r->first + i));

		for (; i < end; i++) {
			double sum = 0;

			for (int draw = 0; draw < 4; draw++)
				sum += random_next(&state);
			r->keys[i] = scale * sum;
		}
	}
}

/* NULL if another rank has it. */
static int *key_at(const struct ranking *r, long index)
{
	return index >= r->first && index < r->first + r->count ? &r->keys[index - r->first] : NULL;
}

static void overwrite_key(struct ranking *r, long index, int value)
{
	int *key = key_at(r, index);

	if (key)
		*key = value;
}

static void fill_buckets(struct ranking *r)
{
	const int *keys = r->keys, shift = r->shift;
	int *bucketed = r->bucketed;

	OMP(parallel for)
	for (int part = 0; part < team.threads; part++) {
		long end = share_start(r->count, part + 1, team.threads);
		int *sizes = memset(r->cursors[part], 0, sizeof(*r->cursors));

		for (long i = share_start(r->count, part, team.threads); i < end; i++)
			sizes[keys[i] >> shift]++;
	}
	for (int bucket = 0, next = 0; bucket < BUCKETS; bucket++) {
		for (int part = 0; part < team.threads; part++) {
			int size = r->cursors[part][bucket];

			r->cursors[part][bucket] = next;
			next += size;
		}
		r->sizes[team.rank][bucket] = next - r->cursors[0][bucket];
	}
	OMP(parallel for)
	for (int part = 0; part < team.threads; part++) {
		long end = share_start(r->count, part + 1, team.threads);
		int *cursors = r->cursors[part];

		for (long i = share_start(r->count, part, team.threads); i < end; i++)
			bucketed[cursors[keys[i] >> shift]++] = keys[i];
	}
}

/* Ranges are cut so that each has about as many keys. Most keys are near the middle value. */
static int first_bucket_of(const struct ranking *r, int rank, int at_least)
{
	int bucket = at_least;

	if (rank == team.ranks)
		return BUCKETS;
	while (r->below[bucket] < share_start(r->total, rank, team.ranks) && bucket < BUCKETS)
		bucket++;
	return bucket;
}

static void exchange_buckets(struct ranking *r)
{
	int out_counts[team.ranks], in_counts[team.ranks];

	team_gather(r->sizes, team.ranks, sizeof(*r->sizes));
	for (int bucket = 0; bucket < BUCKETS; bucket++) {
		r->below[bucket + 1] = r->below[bucket];
		for (int rank = 0; rank < team.ranks; rank++)
			r->below[bucket + 1] += r->sizes[rank][bucket];
	}
	for (int rank = 0, bucket = 0; rank < team.ranks; rank++) {
		int end = first_bucket_of(r, rank + 1, bucket);

		if (rank == team.rank) {
			r->low = bucket;
			r->high = end;
		}
		for (out_counts[rank] = 0; bucket < end; bucket++)
			out_counts[rank] += r->sizes[team.rank][bucket];
	}
	for (int rank = 0, next = 0; rank < team.ranks; next += in_counts[rank++]) {
		in_counts[rank] = 0;
		for (int bucket = r->low; bucket < r->high; bucket++) {
			r->starts[rank][bucket] = next + in_counts[rank];
			in_counts[rank] += r->sizes[rank][bucket];
		}
	}
	r->arrived = team_exchange(r->bucketed, out_counts, r->inbox, in_counts, sizeof(int));
}

static void position_bucket(struct ranking *r, int bucket)
{
	int width = 1 << r->shift, lowest = bucket * width, next = r->below[bucket];
	int *positions = r->positions;

	memset(&positions[lowest], 0, width * sizeof(*positions));
	for (int rank = 0; rank < team.ranks; rank++) {
		const int *keys = &r->arrived[r->starts[rank][bucket]];

		for (int i = 0, size = r->sizes[rank][bucket]; i < size; i++)
			positions[keys[i]]++;
	}
	for (int value = lowest; value < lowest + width; value++) {
		int copies = positions[value];

		positions[value] = next;
		next += copies;
	}
}

/* The probes whose values fall to this rank, and are where they belong. */
static int count_right_probes(const struct ranking *r, int t)
{
	const struct probe *probes = r->problem->probes;
	double values[PROBES];
	int right = 0;

	for (int i = 0; i < PROBES; i++) {
		const int *key = key_at(r, probes[i].index);

		values[i] = key ? *key : 0;
	}
	team_sum(values, PROBES);
	for (int i = 0; i < PROBES; i++) {
		int value = values[i], bucket = value >> r->shift;
		int wanted = probes[i].position + probes[i].sign * (t - probes[i].lag);

		right += bucket >= r->low && bucket < r->high && r->positions[value] == wanted;
	}
	return right;
}

static int iterate(struct ranking *r, int t)
{
	overwrite_key(r, t, t);
	overwrite_key(r, t + ITERATIONS, (1 << r->problem->log_values) - t);
	fill_buckets(r);
	exchange_buckets(r);
	OMP(parallel for schedule(static, 1))
	for (int bucket = r->low; bucket < r->high; bucket++)
		position_bucket(r, bucket);
	return count_right_probes(r, t);
}

/* Puts each key at its position, which it uses up. Returns the places left empty or out of order. */
static long count_misplaced(struct ranking *r)
{
	int first = r->below[r->low], count = r->below[r->high] - first, previous = 0;
	int *sorted = zeroed(count, sizeof(*sorted)), *last = zeroed(team.ranks, sizeof(*last));
	long misplaced = 0;

	memset(sorted, -1, count * sizeof(*sorted));
	for (int i = 0; i < count; i++) {
		int place = r->positions[r->arrived[i]]++ - first;

		if (place >= 0 && place < count)
			sorted[place] = r->arrived[i];
	}
	last[team.rank] = count ? sorted[count - 1] : 0;
	team_gather(last, team.ranks, sizeof(*last));
	for (int rank = 0; rank < team.rank; rank++)
		previous = last[rank] > previous ? last[rank] : previous;
	for (int i = 0; i < count; previous = sorted[i++])
		misplaced += sorted[i] < previous;
	return misplaced;
}

struct result run_is(enum class class)
{
	const struct problem *problem = &problems[class];
	long total = 1L << problem->log_keys, count = size_of_share(total);
	struct ranking ranking = {
		.problem = problem,
		.total = total,
		.first = first_of_share(total),
		.count = count,
		.shift = problem->log_values - LOG_BUCKETS,
		.keys = zeroed(count, sizeof(int)),
		.bucketed = zeroed(count, sizeof(int)),
		.cursors = zeroed(team.threads, sizeof(*ranking.cursors)),
		.sizes = zeroed(team.ranks, sizeof(*ranking.sizes)),
		.starts = zeroed(team.ranks, sizeof(*ranking.starts)),
		/* These two have room for any range. A rank touches only what its own needs. */
		.inbox = zeroed(total, sizeof(int)),
		.positions = zeroed(1 << problem->log_values, sizeof(int)),
	};
	struct result result = {
		.size = { total },
		.iterations = ITERATIONS,
		.operations = ITERATIONS * total,
		.operation_type = "keys ranked",
	};
	double right = 0, misplaced, started;

	generate_keys(&ranking);
	iterate(&ranking, 1);
	started = start_together();
	for (int t = 1; t <= ITERATIONS; t++)
		right += iterate(&ranking, t);
	result.seconds = slowest_since(started);

	misplaced = count_misplaced(&ranking);
	team_sum(&right, 1);
	team_sum(&misplaced, 1);
	SAY(" %.0f of %d ranks are NASA's, and %.0f keys are out of order\n", right,
	    ITERATIONS * PROBES, misplaced);
	result.verified = right == ITERATIONS * PROBES && !misplaced;
	return result;
}
